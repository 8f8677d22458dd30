"""Histograms of r = R / (R + G + B), which describe a shot in Zhou and Zhang's method."""

import numpy as np

from vidsim.arrays import Bytes, Floats
from vidsim.features.binning import blur, channels, count, shares

BINS = 256

BANDS = 8
"""Levels of light that get a histogram each. More tell more scenes apart, but mind clipping."""
BAND_WIDTH = 0.44
"""In mean deviations of the frame's light."""
STEP = 0.2
"""The width of a bin, in mean deviations of the frame's r. Finer bins mind a regrade more."""
LEAST_DEVIATIONS = (0.05, 0.02)
"""Added to those two deviations, so that noise in a flat or grey frame is not stretched."""
PEDESTAL = 16
"""Grey levels added to each channel, which steadies the r of dark pixels."""
DARK, LIT = 24, 120
"""A pixel's weight rises from next to nothing to 1 between these values of R + G + B."""

_STEPS = BINS // BANDS
_SMOOTHING = blur(_STEPS, sigma=1)


def literal(frames: Bytes) -> Floats:
    """The (n, 256) histograms of (n, h, w, 3) RGB frames, as published.

    The paper is silent on black pixels, which have no r. They are left out, and a frame with
    nothing else counts as grey.
    """
    red, green, blue = channels(frames)
    total = red + green + blue
    counts = count(np.minimum(BINS * red / np.maximum(total, 1), BINS - 1), BINS, total > 0)
    counts[~counts.any(axis=1), BINS // 3] = 1
    return shares(counts)


def balanced(frames: Bytes) -> Floats:
    """Our own (n, 256) histograms, which outlast a regrade: 32 bins of r for 8 bands of light.

    Each channel is divided by its mean, which undoes a tint. Light and r are then measured in the
    frame's own deviations, which undoes much of a change in gamma or saturation. A row sums to its
    pixels' weight, so black bars and the dark end of a fade add little to a shot's mean.
    """
    red, green, blue = channels(frames)
    weights: Floats = ((red + green + blue - DARK) / (LIT - DARK)).clip(0.001, 1)
    portions = shares(weights)
    for channel in (red, green, blue):
        channel += PEDESTAL
        channel /= np.vecdot(channel, portions)[:, None]
    light: Floats = red + green + blue
    band = _bins(light, portions, LEAST_DEVIATIONS[0], BAND_WIDTH, BANDS)
    step = _bins(red / light, portions, LEAST_DEVIATIONS[1], STEP, _STEPS)
    counts = count(band * np.uint8(_STEPS) + step, BINS, weights)
    return (counts.reshape(-1, _STEPS) @ _SMOOTHING).reshape(-1, BINS)


def _bins(values: Floats, portions: Floats, least: float, width: float, bins: int) -> Bytes:
    """Bin each row's values around their mean, in steps of `width` mean deviations."""
    offsets = values - np.vecdot(values, portions)[:, None]
    offsets /= width * (np.vecdot(abs(offsets), portions)[:, None] + least)
    offsets += bins / 2
    numbers: Bytes = offsets.clip(0, bins - 1, out=offsets).astype(np.uint8)
    return numbers
