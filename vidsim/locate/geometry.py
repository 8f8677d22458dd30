"""Rectangles of a frame, and maps between frames.

Coordinates run from 0 to 1 across the frame, whatever its shape. A map is a 3x3 homography.
"""

from typing import NamedTuple

import numpy as np

from vidsim.arrays import Doubles


class Rect(NamedTuple):
    """A part of a frame."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def part(self, share: "Rect") -> "Rect":
        """The part of this rectangle that `share` is of a whole frame."""
        return Rect(
            self.left + share.left * self.width,
            self.top + share.top * self.height,
            self.left + share.right * self.width,
            self.top + share.bottom * self.height,
        )

    def shrunk(self, by: float) -> "Rect":
        """This rectangle with every side moved inwards."""
        return Rect(self.left + by, self.top + by, self.right - by, self.bottom - by)

    def meet(self, other: "Rect") -> "Rect":
        """What the two have in common."""
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def likeness(self, other: "Rect") -> float:
        """The common area as a share of the area of both."""
        common = self.meet(other).area
        return common / (self.area + other.area - common)

    def through(self, mapping: Doubles) -> "Rect":
        """The upright rectangle that fits inside this one's image under a map."""
        (a, b, c), (d, e, f), (g, h, i) = mapping.tolist()
        corners = [(x, y, g * x + h * y + i) for x in self[::2] for y in self[1::2]]
        _, left, right, _ = sorted((a * x + b * y + c) / w for x, y, w in corners)
        _, top, bottom, _ = sorted((d * x + e * y + f) / w for x, y, w in corners)
        return Rect(left, top, right, bottom)


WHOLE = Rect(0, 0, 1, 1)

ORIENTATIONS = np.array(
    [
        [[x, 0, 0], [0, y, 0], [0, 0, 1]] if upright else [[0, x, 0], [y, 0, 0], [0, 0, 1]]
        for upright in (True, False)
        for y in (1, -1)
        for x in (1, -1)
    ],
    float,
)
"""The eight ways to turn or flip a square about its centre: as it is, mirrored, and the rest."""


def placing(rects: Rect | Doubles) -> Doubles:
    """The (..., 3, 3) maps from the square between -1 and 1 onto (..., 4) rectangles."""
    sides = np.asarray(rects, float)
    low, high = sides[..., :2], sides[..., 2:]
    maps = np.zeros((*sides.shape[:-1], 3, 3))
    maps[..., [0, 1], [0, 1]] = (high - low) / 2
    maps[..., :2, 2] = (high + low) / 2
    maps[..., 2, 2] = 1
    return maps
