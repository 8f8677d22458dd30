"""Find fades and dissolves, by looking at the pictures."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vidsim.arrays import Doubles, Floats, Ints
from vidsim.shots.pictures import Pictures

BLANK = 1.0
"""A frame with less contrast than this, in grey levels, shows nothing."""
DIP = 0.25
"""A quick fade may have no blank frame: its contrast need only dip to this share of both sides'."""
DIP_SECONDS = 0.6
"""How far away those sides are."""
FADED = 0.6
"""A fade reaches out to where this share of the contrast of the second beyond it is back."""

DISSOLVE_REACHES = (0.25, 0.5, 0.8)
"""Seconds to each side at which a frame is tried as a blend. Longer ones take in more motion."""
LEAST_COLOUR_CHANGE = 0.25
"""Ends that differ by less are not looked at further."""
MOST_CORRELATION = 0.7
"""Ends that correlate better are one scene in changing light."""
MISFIT_WEIGHT = 2.0
DETAIL_WEIGHT = 0.45
THRESHOLD = 0.05
"""A dissolve's ends differ in pattern by this much more than the two weighted doubts: that its
middle is not their blend, and that it has kept its detail, half of which a blend loses."""


class Transition(NamedTuple):
    """Frame numbers: the last before a gradual change, its middle, and the first after it."""

    before: int
    middle: int
    after: int


def fades(times: Doubles, pictures: Pictures) -> Iterator[Transition]:
    """Each stretch in which the picture is gone, with any fading on each side of it."""
    contrast = pictures.contrast
    earlier, later = (contrast[_nearest(times, times + s)] for s in (-DIP_SECONDS, DIP_SECONDS))
    gone = contrast < np.maximum(BLANK, DIP * np.minimum(earlier, later))
    edges = np.flatnonzero(np.diff(gone, prepend=False, append=False)).reshape(-1, 2)
    for first, stop in edges.tolist():
        back, on = _nearest(times, times[[first, stop - 1]] + [-1, 1])
        before = first - 1 - _faded_frames(contrast[back:first][::-1])
        after = stop + _faded_frames(contrast[stop : on + 1])
        run = contrast[first:stop]
        faintest = first + np.flatnonzero(run <= run.min() + BLANK / 4)
        yield Transition(before, int(faintest[len(faintest) // 2]), after)


def dissolves(times: Doubles, pictures: Pictures) -> list[Transition]:
    """Frames that are an even blend of two different pictures, likeliest first. They overlap."""
    middle = np.tile(np.arange(len(times)), len(DISSOLVE_REACHES))
    reach = np.repeat(DISSOLVE_REACHES, len(times))
    before, after = _nearest(times, times[middle] - reach), _nearest(times, times[middle] + reach)
    spans = np.stack([before, middle, after])
    spans = spans[:, (before < middle) & (middle < after)]
    spans = spans[:, pictures.colour_difference(spans[0], spans[2]) > LEAST_COLOUR_CHANGE]
    spans = spans[:, pictures.correlation(spans[0], spans[2]) < MOST_CORRELATION]
    spans = spans[:, pictures.contrast[spans].min(axis=0) > BLANK]

    share, misfit = _blend(pictures, spans)
    even = (abs(share - 0.5) < 0.2) & (MISFIT_WEIGHT * misfit < 1)
    if not even.any():
        return []
    spans, share, misfit = spans[:, even], share[even], misfit[even]
    detail = pictures.detail(spans)
    kept_detail = detail[1] / (detail[0] + share * (detail[2] - detail[0]))
    score = pictures.pattern_difference(spans[0], spans[2])
    score -= MISFIT_WEIGHT * misfit + DETAIL_WEIGHT * kept_detail
    order = np.argsort(-score, kind="stable")[: np.count_nonzero(score > THRESHOLD)]
    return [Transition(*span) for span in spans.T[order].tolist()]


def _blend(pictures: Pictures, spans: Ints) -> tuple[Floats, Floats]:
    """How far along the line between its ends each middle is, and how far off it, in lengths."""
    start, middle, end = pictures.planes.reshape(len(pictures.planes), -1)[spans]
    whole, part = end - start, middle - start
    length = np.vecdot(whole, whole) + 1
    share = np.vecdot(part, whole) / length
    return share, np.sqrt(np.maximum(np.vecdot(part, part) / length - share**2, 0))


def _faded_frames(contrast: Floats) -> int:
    """How many frames, counted outwards from a blank, are still faint."""
    return int(np.argmax(contrast >= FADED * contrast.max())) if len(contrast) else 0


def _nearest(times: Doubles, seconds: Doubles) -> Ints:
    return np.rint(np.interp(seconds, times, np.arange(len(times)))).astype(np.int64)
