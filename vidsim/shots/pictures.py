"""Measure how different two frames are, in ways that motion within a shot disturbs little."""

import cv2
import numpy as np

from vidsim.arrays import Bytes, Doubles, Floats, Ints
from vidsim.features.regional import regional

SIDE = 16
BLOCK = 4
"""Pixels each way that are taken to move together."""
REACH = 1
"""Pixels that a block may move. Further forgives faster motion, but also more cuts."""
COLOUR_WEIGHT = 2 / 3
"""How much of a difference is that of regional colours. The rest is that of patterns."""
CONTRAST_FLOOR = 3.0
"""Grey levels added to a picture's contrast, so that noise in a flat one is not magnified."""
GREY = 0.05
"""A frame is black and white if its channels differ by less than this share of its contrast."""
GREY_GAIN = 1.35
"""Makes up, between two such frames, for the two thirds of the histograms that cannot change."""
BAR_LEVEL = 24
"""An outer row or column that never gets brighter than this is a black bar."""


def shrink(frames: Bytes, side: int) -> Bytes:
    """Resize (n, h, w, 3) frames to (n, side, side, 3), all in one call."""
    strip = frames.reshape(-1, *frames.shape[2:])
    small = cv2.resize(strip, (side, side * len(frames)), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8).reshape(-1, side, side, 3)


class Pictures:
    """A window of n frames, tiny and without their bars."""

    def __init__(self, times: Doubles, frames: Bytes) -> None:
        self.times = times
        small = shrink(_without_bars(frames), SIDE)
        self.colours = np.sqrt(regional(small))
        """(n, f) unit vectors, between which the Euclidean distance is Hellinger's."""
        self.planes: Floats = np.ascontiguousarray(small.transpose(0, 3, 1, 2), np.float32)
        """(n, 3, SIDE, SIDE)"""
        centred = self.planes - self.planes.mean(axis=(2, 3), keepdims=True)
        self.contrast: Floats = abs(centred).mean(axis=(1, 2, 3))
        """(n,) the mean distance of a frame's pixels from their mean, in grey levels."""
        self._patterns = centred / (self.contrast + CONTRAST_FLOOR)[:, None, None, None]
        self._grey = abs(np.diff(centred, axis=1)).mean(axis=(1, 2, 3)) < GREY * self.contrast

    def nearest(self, seconds: Doubles) -> Ints:
        """The numbers of the frames nearest to some times."""
        return np.rint(np.interp(seconds, self.times, np.arange(len(self.times)))).astype(np.int64)

    def colour_difference(self, first: Ints, second: Ints) -> Floats:
        """The cheap part of `difference`."""
        change = self.colours[first] - self.colours[second]
        distance: Floats = np.sqrt(np.vecdot(change, change))
        distance[self._grey[first] & self._grey[second]] *= GREY_GAIN
        return distance

    def correlation(self, first: Ints, second: Ints) -> Floats:
        """How well pairs of frames' patterns agree where they stand, from -1 to 1."""
        flat = self._patterns.reshape(len(self._patterns), -1)
        lengths = np.sqrt(np.vecdot(flat, flat)) + 1e-6
        cosine: Floats = np.vecdot(flat[first], flat[second]) / (lengths[first] * lengths[second])
        return cosine

    def blend(self, start: Ints, frames: Ints, end: Ints) -> tuple[Floats, Floats]:
        """How far frames lie along the line from `start` to `end`, and off it, in its lengths."""
        flat = self.planes.reshape(len(self.planes), -1)
        whole, part = flat[end] - flat[start], flat[frames] - flat[start]
        length = np.vecdot(whole, whole) + 1
        share = np.vecdot(part, whole) / length
        return share, np.sqrt(np.maximum(np.vecdot(part, part) / length - share**2, 0))

    def detail(self, frames: Ints) -> Floats:
        """The mean squared step between neighbouring pixels, plus a grey level's worth of noise."""
        planes = self.planes[frames]
        across, down = ((np.diff(planes, axis=a) ** 2).mean(axis=(-3, -2, -1)) for a in (-1, -2))
        energy: Floats = across + down + 1
        return energy

    def difference(self, first: Ints, second: Ints) -> Floats:
        """For pairs of frame numbers, of any shape: about 0.1 within a shot, 0.9 across a cut."""
        first, second = np.broadcast_arrays(first, second)
        patterns = self.pattern_difference(first.ravel(), second.ravel()).reshape(first.shape)
        return patterns + (self.colour_difference(first, second) - patterns) * COLOUR_WEIGHT

    def pattern_difference(self, first: Ints, second: Ints) -> Floats:
        """What is left, in units of contrast, when each block is moved to where it fits best."""
        # With the pairs along the last axis, each NumPy call runs over long rows.
        here, there = (np.moveaxis(self._patterns[f], 0, 3).copy() for f in (first, second))
        edged = np.arange(-REACH, SIDE + REACH).clip(0, SIDE - 1)
        there = there.take(edged, axis=1).take(edged, axis=2)
        blocks = SIDE // BLOCK
        costs = []
        for y, x in np.ndindex(2 * REACH + 1, 2 * REACH + 1):
            errors = abs(here - there[:, y : y + SIDE, x : x + SIDE]).sum(axis=0)
            costs.append(errors.reshape(blocks, BLOCK, blocks, BLOCK, len(first)).sum(1).sum(2))
        left: Floats = np.min(costs, axis=0).sum(axis=(0, 1)) / (3 * SIDE**2)
        return left


def _without_bars(frames: Bytes) -> Bytes:
    lit = frames.max(axis=0).max(axis=2) > BAR_LEVEL
    rows, columns = np.flatnonzero(lit.any(axis=1)), np.flatnonzero(lit.any(axis=0))
    if min(len(rows), len(columns)) < SIDE:
        return frames
    return frames[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
