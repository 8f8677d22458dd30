"""The ways of looking at a query. The query is varied so that the index need not be."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints
from vidsim.locate import borders
from vidsim.locate.descriptors import describe, turn
from vidsim.locate.geometry import ORIENTATIONS, WHOLE, placing
from vidsim.locate.signposts import BLOCK, CENTRE
from vidsim.locate.texture import warp
from vidsim.video.info import SIDE

# Neighbouring windows lie this share of their size apart; a descriptor forgives half of it.
_STEP = 0.16
# Window shapes, as shares of the picture's width and height. The tall ones are cuts for phones.
_SIZES = (1, 0.82, 0.67, 0.55)
_SHAPES = [
    *((w, h) for i, w in enumerate(_SIZES) for h in _SIZES[max(i - 1, 0) : i + 2]),
    *((w, 1) for w in (0.56, 0.42, 0.32)),
    (0.45, 0.45),
    (0.85, 0.48),
]
# Each window is tried once in this many ticks, unless the query is too short to take turns; in a
# cursory search, once in this many.
_TURNS, _CURSORY_TURNS = 8, 32
# An unlikely window this like its last probe would find the same signposts again.
_UNCHANGED = 0.9
# Tilts, in radians, of a picture of the commonest shape.
_TILTS, _ASPECT = np.radians([-13, -6, 6, 13]), 16 / 9
# The mirror among the `ORIENTATIONS`, and three whose mirror images are all of the others.
_MIRROR, _OTHER_WAYS = 1, (2, 4, 5)
_CENTRING = np.linalg.inv(placing(WHOLE))


def _intervals(size: float) -> list[tuple[float, float]]:
    """Evenly spread intervals of one size; the outer ones overhang, as a crop's far side does."""
    reach = int((1 - size) / 2 / (_STEP * size) + 0.9)
    centres = 0.5 + np.arange(-reach, reach + 1) * _STEP * size
    return [(centre - size / 2, centre + size / 2) for centre in centres]


# Shuffled, so that each turn has windows of every kind.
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
    """n descriptors of a query's windows. From `probes`, the second half mirrors the first."""

    vectors: Floats
    """(n, DIMENSIONS)"""
    ticks: Ints
    """The frame of each."""
    windows: Doubles
    """(n, 3, 3) maps from the square between -1 and 1 into the frame."""
    likely: Bools
    """Whether the window is a whole picture, upright, as in most copies."""
    negative: Bools
    """Whether light and dark are exchanged."""


def probes(frames: Floats, seen: Bools, *, cursory: bool) -> Probes | None:
    """Describe the seen frames among (n, SIDE, SIDE); None if they show nothing."""
    turns = int(np.clip(seen.sum() // 4, 1, _CURSORY_TURNS if cursory else _TURNS))
    turn_of = (seen.cumsum() - 1) % turns
    blocks = np.array_split(np.arange(len(frames)), max(1, round(len(frames) / BLOCK)))
    looks = [
        look
        for block in blocks
        if seen[block].any()
        for look in _looks(frames, block[seen[block]], turn_of, turns)
        if len(look.ticks)
    ]
    if not looks:
        return None
    plain = _joined(looks)
    return _joined([plain, _turned(plain, _MIRROR)])


def _looks(frames: Floats, ticks: Ints, turn_of: Ints, turns: int) -> Iterator[Probes]:
    """Every unmirrored way of looking at one block of ticks. `turn_of` deals out the windows."""
    picture = borders.picture(frames[ticks])
    pictures = dict.fromkeys([picture, *borders.insets(frames[ticks], 3, borders.FAINT), WHOLE])
    windows = np.array([picture.part(CENTRE), *pictures])
    often, seldom = ticks[:: math.ceil(turns / 4)], ticks[:: math.ceil(turns / 2)]
    yield _look(frames[often], often, windows, likely=True)
    look = _look(frames[seldom], seldom, windows)
    yield from (_turned(look, way) for way in _OTHER_WAYS)
    look = _look(frames[seldom], seldom, windows[:2])
    yield replace(look, vectors=-look.vectors, negative=~look.negative)

    for angle in _TILTS:
        cos, sin = math.cos(angle), math.sin(angle)
        tilt = placing(picture) @ [[cos, -sin / _ASPECT, 0], [sin * _ASPECT, cos, 0], [0, 0, 1]]
        look = _look(warp(frames[seldom], tilt, (SIDE, SIDE)), seldom, np.array([WHOLE, CENTRE]))
        yield replace(look, windows=tilt @ _CENTRING @ look.windows)

    grid = np.array(picture[:2] * 2) + _GRID * ([picture.width, picture.height] * 2)
    for number in np.unique(turn_of[ticks]):
        mine = ticks[turn_of[ticks] == number]
        yield _look(frames[mine], mine, grid[number::turns])


def _look(frames: Floats, ticks: Ints, windows: Doubles, *, likely: bool = False) -> Probes:
    vectors = describe(frames, windows)
    wanted = np.vecdot(vectors, vectors) > 0
    if not likely:
        wanted[1:] &= np.vecdot(vectors[1:], vectors[:-1]) < _UNCHANGED
    frame, window = np.nonzero(wanted)
    flags = np.full(len(frame), likely), np.zeros(len(frame), bool)
    return Probes(vectors[frame, window], ticks[frame], placing(windows)[window], *flags)


def _turned(look: Probes, way: int) -> Probes:
    windows = (look.windows.reshape(-1, 3) @ ORIENTATIONS[way]).reshape(-1, 3, 3)
    return Probes(turn(look.vectors, way), look.ticks, windows, look.likely, look.negative)


def _joined(looks: list[Probes]) -> Probes:
    columns = zip(*(vars(look).values() for look in looks), strict=True)
    return Probes(*map(np.concatenate, columns))
