"""Tell a cut from motion and from a flash, by looking at the pictures."""

import numpy as np

from vidsim.arrays import Ints
from vidsim.shots.pictures import Pictures

THRESHOLD = 0.4
"""The least difference across a cut between still shots. Lower takes sudden moves for cuts."""
MOTION_WEIGHT = 0.8
"""How much the neighbouring steps raise that. Higher misses cuts in fast action."""
LEAST_COLOUR_CHANGE = 0.3
"""Steps with less are not looked at further, which saves most of the work."""
CARRY_ON = 1.1
"""A step is part of a dissolve if the two before or after it go this many times as far its way."""
FLASH_SECONDS = 0.55
"""A picture that is back within this time was only interrupted."""
SPARSE_SECONDS = 0.9
"""Across a longer step, as in a quick pass, the neighbouring steps say nothing of the motion."""
SPARSE_MOTION = 0.3
"""The difference that motion alone is taken to make across such a step."""

# Pairs of frames around a step, counted from the frame after it. Those across it are spread wider
# where frames come faster than usual, so as still to reach past a flash.
_USUAL_STEP = 0.08
_ACROSS = np.array([(-1, 0), (-1, 1), (-1, 2), (-1, 3), (-2, 0), (-3, 0), (-4, 0), (-2, 1)])
_BESIDE = np.array([(-3, -2), (-2, -1), (0, 1), (1, 2)])
_BEYOND = np.array([[-3], [2]])


def cuts(pictures: Pictures) -> Ints:
    """The frames that differ from the one before for good, and by more than motion explains."""
    times, last = pictures.times, len(pictures.times) - 1
    frames = np.arange(1, len(times))
    frames = frames[pictures.colour_difference(frames - 1, frames) > LEAST_COLOUR_CHANGE]
    if not len(frames):
        return frames

    first, second = (frames + _BESIDE.T[..., None]).clip(0, last)
    motion = pictures.difference(first, second).mean(axis=0)
    sparse = times[frames] - times[frames - 1] > SPARSE_SECONDS
    motion[sparse] = SPARSE_MOTION
    needed = THRESHOLD + MOTION_WEIGHT * motion
    abrupt = pictures.difference(frames - 1, frames) > needed
    (earlier, later), _ = pictures.blend(frames - 1, (frames + _BEYOND).clip(0, last), frames)
    abrupt &= sparse | (np.maximum(-earlier, later - 1) < CARRY_ON)
    frames, needed = frames[abrupt], needed[abrupt]

    stride = max(1, round(_USUAL_STEP * len(times) / (times[-1] - times[0] + _USUAL_STEP)))
    first, second = (frames + stride * _ACROSS.T[..., None]).clip(0, last)
    returned = pictures.difference(first, second) <= needed
    flash = (returned & (times[second] - times[first] <= FLASH_SECONDS)).any(axis=0)
    return np.compress(~flash, frames)
