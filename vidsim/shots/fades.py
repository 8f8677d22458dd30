"""Find where the picture goes blank, and how it fades on each side."""

from typing import NamedTuple

import numpy as np

from vidsim.arrays import Bools, Floats, true_runs
from vidsim.shots.model import Transition
from vidsim.shots.pictures import Pictures

BLANK = 1.0
"""A frame with less contrast than this, in grey levels, shows nothing."""
DIP = 0.25
"""A quick fade may have no blank frame, only one that is this much nearer to black or white."""
DIP_SECONDS = 0.6
"""How far away the frames are that it is nearer than."""
FADED = 0.7
"""A fade reaches out to where this share of the full contrast is back."""
RISE = 1.02
"""The contrast is full once it stops growing by this factor a frame, or after a second."""
HELD_SECONDS = 0.6
"""A blank that is held this long is a shot of its own, with a fade at each end."""
LEAST_CHANGE = 0.25
"""If the pictures on the two sides differ by less, the lights only blinked."""
BRIEF_SECONDS, BRIEF_CHANGE = 0.35, 0.6
"""A blank as brief as this is more likely a flash, so the sides must differ more."""


class Blank(NamedTuple):
    """Frames `first` up to `stop` show nothing; `before` and `after` are the nearest unfaded."""

    before: int
    first: int
    stop: int
    after: int

    def is_fading_at(self, frame: int) -> bool:
        """Whether the step to a frame is one of a fade's, however large it looks."""
        fading_out = self.before + 1 < self.first and self.before < frame <= self.first
        fading_in = self.stop < self.after and self.stop <= frame <= self.after
        return fading_out or fading_in or self.first < frame < self.stop


def blanks(pictures: Pictures) -> list[Blank]:
    """Each stretch in which the picture is gone."""
    contrast, times = pictures.contrast, pictures.times
    light = pictures.planes.mean(axis=(1, 2, 3))
    dipped = _dips(contrast, pictures) & _dips(np.minimum(light, 255 - light), pictures)
    found = []
    for first, stop in true_runs(dipped | (contrast < BLANK)):
        back, on = pictures.nearest(times[[first, stop - 1]] + [-1, 1])
        before = first - 1 - _faded_frames(contrast[back:first][::-1])
        found.append(Blank(before, first, stop, stop + _faded_frames(contrast[stop : on + 1])))
    return found


def fades(blank: Blank, pictures: Pictures) -> list[Transition]:
    """The transitions that a blank makes. Fading in at the start or out at the end makes none."""
    before, first, stop, after = blank
    times = pictures.times
    if before < 0 or after == len(times):
        return []
    if times[stop - 1] - times[first] >= HELD_SECONDS:
        return [
            Transition(before, (before + first + 1) // 2, first),
            Transition(stop - 1, (stop + after) // 2, after),
        ]
    needed = BRIEF_CHANGE if times[after] - times[before] < BRIEF_SECONDS else LEAST_CHANGE
    if pictures.difference(np.array([before]), np.array([after]))[0] < needed:
        return []
    contrast = pictures.contrast[first:stop]
    faintest = first + np.flatnonzero(contrast <= contrast.min() + BLANK / 4)
    return [Transition(before, int(faintest[len(faintest) // 2]), after)]


def _dips(values: Floats, pictures: Pictures) -> Bools:
    sides = pictures.nearest(pictures.times + np.array([[-DIP_SECONDS], [DIP_SECONDS]]))
    dips: Bools = values < DIP * values[sides].min(axis=0)
    return dips


def _faded_frames(contrast: Floats) -> int:
    """How many frames, counted outwards from a blank, are still faint."""
    if not len(contrast):
        return 0
    top = np.argmin(np.append(contrast[1:] > contrast[:-1] * RISE, False))
    return int(np.argmax(contrast >= FADED * contrast[top]))
