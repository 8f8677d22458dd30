"""Colour histograms of batches of frames: Zhou and Zhang's, and Shan and Lee's."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidsim.arrays import Bytes, Floats

CHROMATICITY_BINS = 256
HSV_BINS = 78

_GREY_BIN = CHROMATICITY_BINS // 3
_COLOURLESS = 40
"""Below this saturation or value, out of 255, a pixel's hue is mostly noise."""
_GRID = 4
_REGIONAL_BINS = 16


def _blur(bins: int, sigma: float) -> Floats:
    """The matrix that smooths histograms with a Gaussian."""
    apart = np.subtract.outer(np.arange(bins), np.arange(bins)) / sigma
    return np.where(abs(apart) < 4, np.exp(-(apart**2) / 2), 0).astype(np.float32)


_REGIONAL_BLUR = _blur(_REGIONAL_BINS, 0.5)


def chromaticity(frames: Bytes) -> Floats:
    """The (n, 256) histograms of r = R / (R + G + B) in (n, h, w, 3) RGB frames, as published.

    The paper is silent on black pixels, which have no r. They are left out, and a frame with
    nothing else counts as grey.
    """
    red, green, blue = _channels(frames)
    total = red + green + blue
    bins = np.minimum(CHROMATICITY_BINS * red / np.maximum(total, 1), CHROMATICITY_BINS - 1)
    counts = _count(bins.astype(np.intp), CHROMATICITY_BINS, total > 0)
    counts[~counts.any(axis=1), _GREY_BIN] = 1
    return _shares(counts)


def balanced_chromaticity(frames: Bytes) -> Floats:
    """As `chromaticity`, after dividing each channel by its mean, which undoes a tint."""
    means = frames.mean(axis=(1, 2), keepdims=True) + 1
    return chromaticity((frames * (means.min(axis=3, keepdims=True) / means)).astype(np.uint8))


def hsv(frames: Bytes) -> Floats:
    """The (n, 78) HSV histograms of (n, h, w, 3) RGB frames.

    The paper gives only the number of bins. Here they are 8 hues by 3 saturations by 3 values,
    and then 6 greys.
    """
    pixels = cv2.cvtColor(frames.reshape(len(frames), -1, 3), cv2.COLOR_RGB2HSV_FULL)
    hue, saturation, value = cv2.split(pixels)
    third = (256 - _COLOURLESS) // 3
    colours = hue // 32 * 9 + (saturation - _COLOURLESS) // third * 3
    colours += (value - _COLOURLESS) // third
    bins = np.where(np.minimum(saturation, value) < _COLOURLESS, 72 + value // 43, colours)
    return _shares(_count(bins, HSV_BINS))


def regional(frames: Bytes) -> Floats:
    """Soft histograms of light and two colour differences in each cell of a 4 by 4 grid.

    Unlike chromaticity, these tell one black-and-white shot from another.
    """
    count, side = frames.shape[:2]
    red, green, blue = _channels(frames)
    light = (red + green + blue) / 3
    values = np.stack(
        [np.sqrt(255 * light), 128 + 1.5 * (red - green), 128 + 1.5 * (blue - light)], 1
    )
    band = np.arange(side) * _GRID // side
    cells = np.add.outer(np.arange(3) * _GRID**2, np.add.outer(band * _GRID, band).ravel())
    bins = cells * _REGIONAL_BINS + (values.clip(0, 255) * (_REGIONAL_BINS / 256)).astype(np.intp)
    counts = _count(bins.reshape(count, -1), 3 * _GRID**2 * _REGIONAL_BINS)
    return _shares((counts.reshape(-1, _REGIONAL_BINS) @ _REGIONAL_BLUR).reshape(count, -1))


def _channels(frames: Bytes) -> list[Floats]:
    """R, G and B, each (n, pixels)."""
    return [plane.astype(np.float32) for plane in cv2.split(frames.reshape(len(frames), -1, 3))]


def _count(
    bins: NDArray[np.integer], size: int, weights: NDArray[np.generic] | None = None
) -> Floats:
    """Count each row of (n, pixels) bin numbers into (n, size)."""
    slots = (bins + size * np.arange(len(bins))[:, None]).ravel()
    counts = np.bincount(slots, None if weights is None else weights.ravel(), len(bins) * size)
    return counts.reshape(-1, size).astype(np.float32)


def _shares(counts: Floats) -> Floats:
    return counts / counts.sum(axis=1, keepdims=True)
