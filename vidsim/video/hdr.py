"""Map HDR pictures to what their SDR versions look like (ITU-R BT.2100, BT.2408 and BT.2087)."""

from functools import cache

import numpy as np
from av.video.reformatter import ColorTrc
from numpy.typing import NDArray

from vidsim.arrays import Bytes, Floats

TRANSFERS = frozenset({ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67})

_WHITE_NITS = 203
_KNEE = 0.8
"""Brighter signals are squeezed to fit. A higher knee is truer to SDR but flattens highlights."""
_BITS = 12  # Of the signal that index the table of light.
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_map(picture: NDArray[np.uint16], transfer: int, *, wide_gamut: bool) -> Bytes:
    """Turn a (height, width, 3) RGB picture with one of `TRANSFERS` into 8-bit BT.709."""
    light = _light(transfer)[picture >> (16 - _BITS)]
    if transfer == ColorTrc.ARIB_STD_B67:  # Scene light, for a display of 1,000 nits.
        light *= (1000 / _WHITE_NITS * (light @ _LUMINANCE) ** 0.2)[..., None]
    if wide_gamut:
        light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    signal = light ** np.float32(1 / 2.4)
    excess = np.maximum(signal - _KNEE, 0)
    signal += (1 - _KNEE) * np.tanh(excess / (1 - _KNEE)) - excess
    mapped: Bytes = np.rint(255 * signal).astype(np.uint8)
    return mapped


@cache
def _light(transfer: int) -> Floats:
    """The linear light of each signal level: 1 is white for PQ, and the peak for HLG."""
    signal = np.linspace(0, 1, 1 << _BITS)
    if transfer == ColorTrc.SMPTE2084:
        power = signal ** (32 / 2523)
        ratio = np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)
        light = ratio ** (8192 / 1305) * 10_000 / _WHITE_NITS
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, bright)
    return np.asarray(light, np.float32)
