"""What the search index holds of a video: descriptors of a few windows, now and then."""

from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Doubles, Floats, Ints
from vidsim.features.thumbnails import RATE, Thumbnails
from vidsim.locate import borders
from vidsim.locate.descriptors import DIMENSIONS, describe
from vidsim.locate.geometry import WHOLE, Rect
from vidsim.progress import Progress, unwatched

__all__ = ["DIMENSIONS", "PLACE_BITS", "Signposts", "read_keys", "signposts"]

PLACE_BITS = 40
"""A place is a tick, in 20 bits, and a window's four sides, in 5 bits each."""
_SIDE_STEPS = 31
_SIDE_SHIFTS = np.array([15, 10, 5, 0])
_TICK_SHIFT = 20

BLOCK = 4 * RATE
"""Ticks that share one search for borders. Fewer follow changes sooner, on less evidence."""
CENTRE = Rect(0.25, 0.25, 0.75, 0.75)
"""The part of a picture that most crops keep and most overlays spare."""

# Windows of the picture, each with the fewest ticks between its signposts. The strips are what a
# cut for phones keeps. Every further signpost makes the library larger and the search slower.
_WINDOWS = {
    WHOLE: 3,
    CENTRE: 6,
    Rect(0.39, 0.16, 0.61, 0.84): 5,
    Rect(0.2, 0.16, 0.42, 0.84): 8,
    Rect(0.58, 0.16, 0.8, 0.84): 8,
    **{Rect(x, y, x + 0.44, y + 0.44): 10 for x in (0.13, 0.43) for y in (0.13, 0.43)},
}
_INSET_GAP = 4
# A window this like its last signpost needs no new one, until this many ticks have passed.
_UNCHANGED, _LONGEST_GAP = 0.91, 6 * RATE


@dataclass(frozen=True, eq=False)
class Signposts:
    """Descriptors, and where in their video each was taken."""

    vectors: Floats
    """(n, DIMENSIONS), of unit length."""
    places: Ints
    """(n,), each under 2 ** PLACE_BITS."""


def signposts(thumbnails: Thumbnails, progress: Progress = unwatched) -> Signposts:
    """Describe a video for the search index."""
    vectors, places = [], []
    latest: dict[int, tuple[int, Floats]] = {}
    for first in range(0, thumbnails.count, BLOCK):
        stop = min(first + BLOCK, thumbnails.count)
        frames = thumbnails.read(first, stop).astype(np.float32)
        sides, gaps = _windows(frames)
        described = describe(frames, sides / _SIDE_STEPS)
        usable = described.any(axis=2) & thumbnails.seen(first, stop)[:, None]
        codes = (sides << _SIDE_SHIFTS).sum(axis=1).tolist()
        for frame, window in np.argwhere(usable).tolist():
            tick, vector = first + frame, described[frame, window]
            then, before = latest.get(window, (-_LONGEST_GAP, vector))
            waited = tick - then
            if waited >= _LONGEST_GAP or (waited >= gaps[window] and vector @ before < _UNCHANGED):
                # The first wait is cut short by turns, so that windows sample different moments.
                latest[window] = tick - (0 if window in latest else window % gaps[window]), vector
                vectors.append(vector.copy())
                places.append(tick << _TICK_SHIFT | codes[window])
        progress(stop / thumbnails.count)
    return Signposts(
        np.array(vectors, np.float32).reshape(-1, DIMENSIONS), np.array(places, np.int64)
    )


def read_keys(keys: Ints) -> tuple[Ints, Ints, Doubles]:
    """The videos, ticks and (n, 4) windows that n search keys stand for."""
    places = keys & (1 << PLACE_BITS) - 1
    sides = places[:, None] >> _SIDE_SHIFTS & _SIDE_STEPS
    return keys >> PLACE_BITS, places >> _TICK_SHIFT, sides / _SIDE_STEPS


def _windows(frames: Floats) -> tuple[Ints, list[int]]:
    """The windows to describe in one block, in whole steps, and the least gap of each."""
    picture = borders.picture(frames)
    insets = [
        rect for rect in borders.insets(frames, 2, borders.CLEAR) if rect.likeness(picture) < 0.8
    ]
    rects = [*map(picture.part, _WINDOWS), *insets]
    gaps = [*_WINDOWS.values(), *[_INSET_GAP] * len(insets)]
    return np.rint(np.array(rects) * _SIDE_STEPS).astype(np.int64), gaps
