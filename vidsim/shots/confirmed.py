"""The default shot detector: dynamic clustering in ICA space, confirmed on the pictures."""

import numpy as np

from vidsim.arrays import Bytes, Doubles, Ints
from vidsim.shots.cuts import cuts
from vidsim.shots.gradual import Transition, dissolves, fades
from vidsim.shots.ica import independent_components
from vidsim.shots.model import Boundary
from vidsim.shots.pictures import Pictures

MEMORY = 0.25
"""The weight of each new frame in its cluster. Higher follows faster pans, and slower dissolves."""
RADIUS = 1.5
"""How many of its own spreads a frame may lie from a cluster's centre and still join it."""
LEAST_RADIUS = 0.3
"""The radius of a still or new cluster, in standard deviations of the whole window."""
SHORTEST_SHOT = 0.2
"""Seconds. Two cuts that are closer are one, with a blended frame between."""
CLEARANCE = 0.4
"""Seconds that a dissolve's ends must keep from any other transition."""
FADE_CHANGE = 0.25
"""How much the picture must have changed across a fade. With less, the lights only blinked."""


def boundaries(times: Doubles, frames: Bytes, dimensions: int) -> list[Boundary]:
    """Where the pictures show a transition, and its two sides fall in different clusters.

    The pictures are asked first, so that a video of one shot is spared loading scikit-learn.
    """
    pictures = Pictures(frames)
    changes = _transitions(times, pictures)
    if not changes:
        return []
    cluster = _clusters(independent_components(pictures.colours, dimensions))
    return [
        Boundary(middle, gradual=after - before > 1)
        for before, middle, after in sorted(changes)
        if cluster[before] != cluster[after]
    ]


def _clusters(points: Doubles) -> Ints:
    """Number the runs of frames that stay near a centre, which drifts along with them."""
    starts = np.zeros(len(points), np.int64)
    centre, variance = points[0], 0.0
    for frame, point in enumerate(points):
        offset = point - centre
        squared = float(offset @ offset)
        if squared > RADIUS**2 * variance + LEAST_RADIUS**2:
            starts[frame], centre, variance = 1, point, 0.0
        else:
            centre = centre + MEMORY * offset
            variance += MEMORY * (squared - variance)
    return starts.cumsum()


def _transitions(times: Doubles, pictures: Pictures) -> list[Transition]:
    """Cuts, fades and dissolves, with each change of shot reported once."""
    blanks = list(fades(times, pictures))
    found: list[Transition] = []
    for frame in cuts(times, pictures).tolist():
        fading = any(_is_fading(frame, blank, pictures) for blank in blanks)
        if not fading and (not found or times[frame] - times[found[-1].middle] > SHORTEST_SHOT):
            found.append(Transition(frame - 1, frame, frame))

    for blank in blanks:
        inner = blank.before >= 0 and blank.after < len(times)
        if inner and not _touches(blank, found, times, 0):
            change = pictures.difference(np.array([blank.before]), np.array([blank.after]))
            if change[0] > FADE_CHANGE:
                found.append(blank)

    for dissolve in dissolves(times, pictures):
        if not _touches(dissolve, found, times, CLEARANCE) and not any(
            blank.before < dissolve.middle < blank.after for blank in blanks
        ):
            found.append(dissolve)
    return found


def _is_fading(frame: int, blank: Transition, pictures: Pictures) -> bool:
    """Whether the step to a frame is one of a fade's."""
    return blank.before + 1 < frame < blank.after


def _touches(span: Transition, others: list[Transition], times: Doubles, margin: float) -> bool:
    start, end = times[span.before] - margin, times[span.after] + margin
    return any(start < times[other.middle] <= end for other in others)
