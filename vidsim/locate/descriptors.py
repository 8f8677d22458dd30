"""Sixty-four numbers for a window of a frame, such that a copy's lie nearby.

They are the lowest frequencies of the window, faded towards its edges so that a slightly wrong
window gives nearly the same numbers, and flattened so that no single edge or grade decides them.
"""

from functools import lru_cache

import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.locate.geometry import ORIENTATIONS
from vidsim.video.info import SIDE

_ORDERS = 8
DIMENSIONS = _ORDERS**2

_FREQUENCY = np.hypot(*np.indices((_ORDERS, _ORDERS), np.float32))
# Evens out the spectrum of natural pictures. A higher power is more distinctive, less tolerant.
_EMPHASIS = _FREQUENCY**1.2
# The mean weighted coefficient, in grey levels, under which a window is blank and gets zeros.
_BLANK = 0.25


def describe(frames: Floats, windows: Doubles) -> Floats:
    """(n, w, DIMENSIONS) unit vectors for (n, SIDE, SIDE) frames and (w, 4) rectangles."""
    across = np.stack([_cosines(left, right) for left, _, right, _ in windows.tolist()])
    down = np.stack([_cosines(top, bottom) for _, top, _, bottom in windows.tolist()])
    rows = (down.reshape(-1, SIDE) @ frames).reshape(len(frames), -1, _ORDERS, SIDE)
    spectra = rows @ across.swapaxes(1, 2)
    flat = down.sum(axis=2)[:, :, None] * across.sum(axis=2)[:, None, :]
    spectra = (spectra - spectra[..., :1, :1] * flat) * _EMPHASIS
    spectra = spectra.reshape(len(frames), -1, DIMENSIONS)
    sizes = abs(spectra)
    totals = sizes.sum(axis=2, keepdims=True)
    scales = (totals > _BLANK * DIMENSIONS) / np.maximum(totals, _BLANK)
    vectors: Floats = np.copysign(np.sqrt(sizes * scales), spectra)
    return vectors


def turn(vectors: Floats, orientation: int) -> Floats:
    """The descriptors of the same windows, read along the axes of one of the `ORIENTATIONS`."""
    (xx, xy), (yx, yy) = ORIENTATIONS[orientation, :2, :2]
    powers = np.arange(_ORDERS)
    signs = np.outer((yx + yy) ** powers, (xx + xy) ** powers).astype(np.float32)
    spectra = vectors.reshape(-1, _ORDERS, _ORDERS) * signs
    return (spectra if xx else spectra.swapaxes(1, 2)).reshape(vectors.shape)


@lru_cache(maxsize=4096)
def _cosines(low: float, high: float) -> Floats:
    """(_ORDERS, SIDE) faded cosines over an interval. The first row takes its mean."""
    angles = np.pi * np.clip(((np.arange(SIDE) + 0.5) / SIDE - low) / (high - low), 0, 1)
    fade = np.sin(angles)
    cosines: Floats = np.cos(np.outer(np.arange(_ORDERS), angles)) * fade / fade.sum()
    return cosines.astype(np.float32)
