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

_PIXELS = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE
_FREQUENCY = np.hypot(*np.indices((_ORDERS, _ORDERS), np.float32))
# Evens out the spectrum of natural pictures. A higher power is more distinctive, less tolerant.
_EMPHASIS = _FREQUENCY**1.2
# Reading an axis backwards changes the sign of its odd cosines.
_SIGNS = np.array(
    [np.outer(y ** np.arange(_ORDERS), x ** np.arange(_ORDERS)) for x, y, _ in ORIENTATIONS.sum(2)],
    np.float32,
)
# The mean weighted coefficient, in grey levels, under which a window is blank and gets zeros.
_BLANK = 0.25


def describe(frames: Floats, windows: Doubles) -> Floats:
    """(n, w, DIMENSIONS) unit vectors for (n, SIDE, SIDE) frames and (w, 4) rectangles."""
    down, across, flat = _transforms(np.asarray(windows, float).tobytes())
    spectra = (down @ frames).reshape(len(frames), -1, _ORDERS, SIDE) @ across
    spectra = (spectra - spectra[..., :1, :1] * flat) * _EMPHASIS
    spectra = spectra.reshape(len(frames), -1, DIMENSIONS)
    sizes = abs(spectra)
    totals = sizes.sum(axis=2, keepdims=True)
    scales = (totals > _BLANK * DIMENSIONS) / np.maximum(totals, _BLANK)
    vectors: Floats = np.copysign(np.sqrt(sizes * scales), spectra)
    return vectors


def turn(vectors: Floats, orientation: int) -> Floats:
    """The descriptors of the same windows, read along the axes of one of the `ORIENTATIONS`."""
    spectra = vectors.reshape(-1, _ORDERS, _ORDERS) * _SIGNS[orientation]
    upright = ORIENTATIONS[orientation, 0, 0]
    return np.reshape(spectra if upright else spectra.swapaxes(1, 2), vectors.shape)


@lru_cache(maxsize=64)
def _transforms(windows: bytes) -> tuple[Floats, Floats, Floats]:
    """Each window's faded cosines down and across, and its spectrum of a flat picture.

    The first cosine of each takes the mean.
    """
    low, high = np.frombuffer(windows).astype(np.float32).reshape(-1, 2, 2, 1).transpose(1, 2, 0, 3)
    angles = np.pi * np.clip((_PIXELS - low) / (high - low), 0, 1)[:, :, None]
    fade = np.sin(angles)
    orders = np.arange(_ORDERS, dtype=np.float32)[:, None]
    across, down = np.cos(orders * angles) * (fade / fade.sum(axis=-1, keepdims=True))
    flat = down.sum(axis=2)[:, :, None] * across.sum(axis=2)[:, None, :]
    return down.reshape(-1, SIDE), np.ascontiguousarray(across.swapaxes(1, 2)), flat
