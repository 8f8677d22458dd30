"""The ways of looking at a query. The query is varied so that the index need not be."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints
from vidsim.locate import borders
from vidsim.locate.descriptors import DIMENSIONS, describe, turn
from vidsim.locate.geometry import ORIENTATIONS, WHOLE, placing
from vidsim.locate.signposts import BLOCK, CENTRE
from vidsim.locate.texture import warp
from vidsim.video.info import SIDE

# Neighbouring windows lie this share of their size apart; a descriptor forgives half of it.
_STEP = 0.16
# Window shapes, as shares of the picture's width and height. The tall ones are cuts for phones.
_SIZES = (1, 0.82, 0.67, 0.55, 0.45)
_SHAPES = [
    *((w, h) for i, w in enumerate(_SIZES) for h in _SIZES[max(i - 1, 0) : i + 2]),
    *((w, 1) for w in (0.56, 0.42, 0.32)),
    (0.45, 0.82),
]
# Each window is tried once in this many ticks, unless the query is too short to take turns.
_TURNS = 8
# Tilts, in radians, of a picture of the commonest shape.
_TILTS, _ASPECT = np.radians([-13, -6, 6, 13]), 16 / 9


def _intervals(size: float) -> list[tuple[float, float]]:
    """Evenly spread intervals of one size; the outer ones overhang, as a crop's far side does."""
    reach = int((1 - size) / 2 / (_STEP * size) + 0.9)
    centres = 0.5 + np.arange(-reach, reach + 1) * _STEP * size
    return [(centre - size / 2, centre + size / 2) for centre in centres]


_GRID = np.random.default_rng(0).permutation(
    [
        (left, top, right, bottom)
        for width, height in _SHAPES
        for left, right in _intervals(width)
        for top, bottom in _intervals(height)
    ]
)


@dataclass(frozen=True, eq=False)
class Probes:
    """Descriptors of a query's windows."""

    vectors: Floats
    """(n, DIMENSIONS)"""
    ticks: Ints
    """(n,) the frame of each."""
    windows: Doubles
    """(n, 3, 3) maps from the square between -1 and 1 into the frame."""


def probes(frames: Floats, seen: Bools) -> tuple[Probes, Probes]:
    """The likely and the unlikely windows of the seen frames among (n, SIDE, SIDE)."""
    likely: list[Probes] = []
    unlikely: list[Probes] = []
    turns = int(np.clip(seen.sum() // 4, 1, _TURNS))
    every = np.arange(len(frames))
    for block in np.array_split(every, max(1, round(len(frames) / BLOCK))):
        if not len(ticks := block[seen[block]]):
            continue
        picture = borders.picture(frames[ticks])
        pictures = dict.fromkeys([picture, *borders.insets(frames[ticks], 3, 0.2), WHOLE])
        windows = np.array([*pictures, picture.part(CENTRE)])
        likely += _look(frames, ticks[:: -(-turns // 4)], windows, range(2))
        unlikely += _look(frames, ticks[:: -(-turns // 2)], windows, range(2, 8))
        unlikely += _tilted(frames, ticks[:: -(-turns // 2)], placing(picture))
        grid = np.array(picture[:2] * 2) + _GRID * ([picture.width, picture.height] * 2)
        for number in range(turns):
            unlikely += _look(frames, ticks[number::turns], grid[number::turns], range(2))
    return _joined(likely), _joined(unlikely)


def _look(frames: Floats, ticks: Ints, windows: Doubles, orientations: range) -> Iterator[Probes]:
    if not len(ticks):
        return
    vectors = describe(frames[ticks], windows)
    frame, window = np.nonzero(vectors.any(axis=2))
    vectors, maps = vectors[frame, window], placing(windows)
    for way in orientations:
        yield Probes(turn(vectors, way), ticks[frame], (maps @ ORIENTATIONS[way])[window])


def _tilted(frames: Floats, ticks: Ints, picture: Doubles) -> Iterator[Probes]:
    for angle in _TILTS:
        cos, sin = np.cos(angle), np.sin(angle)
        tilt = picture @ np.array([[cos, -sin / _ASPECT, 0], [sin * _ASPECT, cos, 0], [0, 0, 1]])
        level = warp(frames[ticks], tilt, (SIDE, SIDE))
        back = tilt @ np.linalg.inv(placing(WHOLE))
        for seen in _look(level, np.arange(len(ticks)), np.array([WHOLE, CENTRE]), range(2)):
            yield Probes(seen.vectors, ticks[seen.ticks], back @ seen.windows)


def _joined(parts: list[Probes]) -> Probes:
    return Probes(
        np.concatenate([np.empty((0, DIMENSIONS), np.float32), *(part.vectors for part in parts)]),
        np.concatenate([np.empty(0, np.int64), *(part.ticks for part in parts)]),
        np.concatenate([np.empty((0, 3, 3)), *(part.windows for part in parts)]),
    )
