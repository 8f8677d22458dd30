"""The default shot detector: dynamic clustering in ICA space, confirmed on the pictures."""

import numpy as np

from vidsim.arrays import Bytes, Doubles, Ints
from vidsim.shots.cuts import cuts
from vidsim.shots.dissolves import dissolves
from vidsim.shots.fades import blanks, fades
from vidsim.shots.ica import independent_components
from vidsim.shots.model import Transition
from vidsim.shots.pictures import Pictures

MEMORY = 0.25
"""The weight of each new frame in its cluster. Higher follows faster pans, and slower dissolves."""
RADIUS = 1.5
"""How many of its own spreads a frame may lie from a cluster's centre and still join it."""
LEAST_RADIUS = 0.15
"""The radius of a still or new cluster, in standard deviations of the whole window."""
SHORTEST_SHOT = 0.25
"""Seconds. Two cuts that are closer are one, with a blended frame between."""


def transitions(times: Doubles, frames: Bytes, dimensions: int) -> list[Transition]:
    """Where the pictures show a transition, and its two sides fall in different clusters.

    The pictures are asked first, so that a video of one shot is spared loading scikit-learn.
    """
    pictures = Pictures(times, frames)
    seen = _seen(pictures)
    if not seen:
        return []
    cluster = _clusters(independent_components(pictures.colours, dimensions))
    return [change for change in seen if cluster[change.before] != cluster[change.after]]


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


def _seen(pictures: Pictures) -> list[Transition]:
    """Cuts, fades and dissolves, with each change of shot reported once."""
    times, gaps = pictures.times, blanks(pictures)
    frames = np.array([f for f in cuts(pictures) if not any(g.is_fading_at(f) for g in gaps)], int)
    frames = frames[np.diff(times[frames], prepend=-np.inf) > SHORTEST_SHOT]
    found = [Transition(frame - 1, frame, frame) for frame in frames.tolist()]
    for gap in gaps:
        if not any(gap.before < frame <= gap.after for frame in frames):
            found += fades(gap, pictures)
    breaks = np.array(sorted([*frames, *(gap.first for gap in gaps)]), int)
    for dissolve in dissolves(pictures, breaks):
        if not any(gap.before <= dissolve.middle <= gap.after for gap in gaps):
            found.append(dissolve)
    return sorted(found)
