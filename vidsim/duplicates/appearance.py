"""How good a file's picture really is, from a few of its frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vidsim.arrays import Bytes, Doubles

_FLAT = 12  # Grey levels within which a line of a bar stays, in every frame.
_GREY = 2.0  # Levels between the channels of a pixel, on average, below which there is no colour.

# Bands of the horizontal spectrum, as shares of the finest detail that the smaller file can hold.
_COARSE, _FINE, _BEYOND = (0.05, 0.25), (0.6, 0.9), (1.05, 1.4)
_SOFTER = 0.95
"""Enlarging blunts fine detail (to 0.6 to 0.9 of it), and so does shrinking (so the true original
has 1.2 to 3 times as much). Set low: to take an original for an enlargement is the worse mistake.
"""
_EMPTY = 0.45  # An enlargement has little but coding noise beyond what the smaller file can hold.
_SAME_SHAPE = 0.03


@dataclass(frozen=True, eq=False)
class Appearance:
    """The picture within any bars."""

    width: int
    height: int
    in_colour: bool
    detail: Doubles
    """The power at each number of cycles across the picture."""

    @classmethod
    def of(cls, frames: Sequence[Bytes]) -> "Appearance":
        """From RGB frames of one size."""
        greys = np.array([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames], np.uint8)
        picture = greys[:, _lit(greys), _lit(greys.swapaxes(1, 2))]
        lines = picture[:, :: 1 + picture.shape[1] // 256].astype(np.float64)
        lines -= lines.mean(axis=2, keepdims=True)
        width = lines.shape[2]
        detail = (abs(np.fft.rfft(lines * np.hanning(width)) / width) ** 2).mean(axis=(0, 1))
        colour = max(np.ptp(frame[::8, ::8], axis=2).mean() for frame in frames)
        return cls(width, picture.shape[1], bool(colour > _GREY), detail)

    def is_enlarged(self, smaller: "Appearance") -> bool:
        """Whether this shows no more than a smaller picture of the same moments does."""
        if abs(self.width * smaller.height / (self.height * smaller.width) - 1) > _SAME_SHAPE:
            return False

        def power(picture: Appearance, band: tuple[float, float]) -> float:
            low, high = (round(share * len(smaller.detail)) for share in band)
            return float(picture.detail[low : high + 1].sum() / (high + 1 - low))

        ours, theirs = power(self, _FINE), power(smaller, _FINE)
        softer = ours * power(smaller, _COARSE) < _SOFTER * theirs * power(self, _COARSE)
        return softer and power(self, _BEYOND) < _EMPTY * ours


def _lit(greys: Bytes) -> slice:
    """The rows of (n, height, width) frames that lie between flat bars."""
    rows = np.flatnonzero(np.ptp(greys, axis=(0, 2)) > _FLAT)
    return slice(rows[0], rows[-1] + 1) if len(rows) else slice(None)
