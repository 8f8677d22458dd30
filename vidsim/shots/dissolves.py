"""Find dissolves: frames that are an even blend of two different pictures."""

import numpy as np

from vidsim.arrays import Ints
from vidsim.shots.fades import BLANK
from vidsim.shots.model import Transition
from vidsim.shots.pictures import Pictures

REACHES = (0.25, 0.5, 0.8)
"""Seconds to each side at which a frame is tried as a blend. Longer ones take in more motion."""
LEAST_COLOUR_CHANGE = 0.25
"""Ends that differ by less are not looked at further."""
MOST_CORRELATION = 0.7
"""Ends that correlate better are one scene in changing light."""
UNEVENNESS = 0.2
"""How far from half and half the blend may be."""
MISFIT_WEIGHT = 2.0
"""Counts against a frame that is not quite a blend. Higher misses dissolves of moving shots."""
DETAIL_WEIGHT = 0.45
"""Counts against a frame that keeps its detail, as motion does. A blend loses about half."""
UNRELATED = 0.9
"""Patterns that differ this much are unrelated, and a greater difference says no more."""
SPREAD = 0.5
"""Blended frames within this many seconds of one another belong to one dissolve."""
SURROUNDINGS = 0.8
"""Seconds to each side over which a dissolve's progress is followed, to find its middle."""


def dissolves(pictures: Pictures, breaks: Ints) -> list[Transition]:
    """The dissolves that lie clear of `breaks`, the rising frame numbers of cuts and blanks.

    A frame is within one if the pictures around it differ by more than the two weighted doubts.
    """
    spans = _spans(pictures, breaks)
    share, misfit = pictures.blend(*spans)
    even = (abs(share - 0.5) < UNEVENNESS) & (MISFIT_WEIGHT * misfit < 1)
    if not even.any():
        return []
    spans, share, misfit = spans[:, even], share[even], misfit[even]
    before, middle, after = pictures.detail(spans)
    doubt = MISFIT_WEIGHT * misfit + DETAIL_WEIGHT * middle / (before + share * (after - before))
    change = np.minimum(pictures.pattern_difference(spans[0], spans[2]), UNRELATED)
    evidence = change - doubt
    spans, evidence = spans[:, evidence > 0], evidence[evidence > 0]

    times = pictures.times[spans[1]]
    firsts = np.flatnonzero(np.diff(times, prepend=-np.inf) > SPREAD)
    groups = np.split(np.arange(len(times)), firsts)[1:]
    centres = (float(np.average(times[group], weights=evidence[group])) for group in groups)
    return [_around(centre, pictures, breaks) for centre in centres]


def _around(centre: float, pictures: Pictures, breaks: Ints) -> Transition:
    """The dissolve near a time. Evidence leans to the fainter shot, so its middle is measured."""
    before, middle, after = pictures.nearest(centre + SURROUNDINGS * np.arange(-1.0, 2)).tolist()
    before = int(breaks[breaks <= middle].max(initial=before))
    after = int(breaks[breaks > middle].min(initial=after + 1)) - 1
    frames = np.arange(before, after + 1)
    share, _ = pictures.blend(frames[:1], frames, frames[-1:])
    times = pictures.times[frames]
    halfway = times[-1] - np.trapezoid(share.clip(0, 1), times)
    return Transition(before, pictures.nearest(halfway).item(), after)


def _spans(pictures: Pictures, breaks: Ints) -> Ints:
    """(3, k) frames before, at and after each place that is worth a closer look, in order."""
    times = pictures.times
    middle = np.repeat(np.arange(len(times)), len(REACHES))
    reach = np.tile(REACHES, len(times))
    before, after = pictures.nearest(times[middle] + [-reach, reach])
    clear = np.searchsorted(breaks, before, "right") == np.searchsorted(breaks, after, "right")
    spans = np.stack([before, middle, after])[:, (before < middle) & (middle < after) & clear]
    spans = spans[:, pictures.contrast[spans].min(axis=0) > BLANK]
    spans = spans[:, pictures.colour_difference(spans[0], spans[2]) > LEAST_COLOUR_CHANGE]
    return spans[:, pictures.correlation(spans[0], spans[2]) < MOST_CORRELATION]
