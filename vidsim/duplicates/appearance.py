"""How good a file's picture really is, from a few of its frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray

from vidsim.arrays import Bytes

_FLAT = 12  # Grey levels within which a line of a bar stays, in every frame.
_GREY = 2.0  # Levels between the channels of a pixel, on average, below which there is no colour.

# Bands of the horizontal spectrum, as shares of the finest detail that the smaller file can hold.
_COARSE, _FINE = (0.05, 0.25), (0.6, 0.9)
_SOFTER = 0.93
"""Enlarging blunts fine detail, and so does shrinking: an enlargement has less than the smaller
file, and a true original more. Set low, since to discard an original is the worse mistake.
"""
_FAITHFUL = 0.7
"""The correlation of their fine detail. Below it, the smaller file's is noise of its own."""
_LINES = 90
_SAME_SHAPE = 0.03


@dataclass(frozen=True, eq=False)
class Appearance:
    """The picture within any bars."""

    width: int
    height: int
    in_colour: bool
    detail: NDArray[np.complex64]
    """(lines, cycles): the spectrum across each of `_LINES` strips of each frame."""

    @classmethod
    def of(cls, frames: Sequence[Bytes]) -> Self:
        """From RGB frames of one size."""
        greys = np.array([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames], np.uint8)
        pictures = greys[:, _lit(greys), _lit(greys.swapaxes(1, 2))].astype(np.float32)
        _, height, width = pictures.shape
        lines = np.concatenate(
            [cv2.resize(one, (width, _LINES), interpolation=cv2.INTER_AREA) for one in pictures]
        )
        detail = np.fft.rfft((lines - lines.mean(axis=1, keepdims=True)) * np.hanning(width))
        # Phases count from the picture's edge, and not from the middle of its first pixel.
        detail *= np.exp(-1j * np.pi * np.arange(detail.shape[1]) / width)
        colour = max(np.ptp(frame[::8, ::8], axis=2).mean() for frame in frames)
        return cls(width, height, bool(colour > _GREY), detail.astype(np.complex64))

    def is_enlarged(self, smaller: Self) -> bool:
        """Whether this has the fine detail of a smaller picture of the same moments, blunted."""
        if abs(self.width * smaller.height / (self.height * smaller.width) - 1) > _SAME_SHAPE:
            return False
        coarse, fine = (
            np.s_[:, round(low * smaller.width / 2) : round(high * smaller.width / 2)]
            for low, high in (_COARSE, _FINE)
        )
        ours, theirs = norm(self.detail[fine]), norm(smaller.detail[fine])
        softer = ours * norm(smaller.detail[coarse]) < _SOFTER * theirs * norm(self.detail[coarse])
        shared = np.vdot(self.detail[fine], smaller.detail[fine]).real
        return bool(softer and shared > _FAITHFUL * ours * theirs)


def _lit(greys: Bytes) -> slice:
    """The rows of (n, height, width) frames that lie between flat bars."""
    rows = np.flatnonzero(np.ptp(greys, axis=(0, 2)) > _FLAT)
    return slice(rows[0], rows[-1] + 1) if len(rows) else slice(None)
