"""Choose key frames within shots: few where the picture holds, more where it changes.

Shan and Lee say only that theirs are chosen non-uniformly; the rule here is a reconstruction.
"""

import numpy as np

from vidsim.arrays import Floats
from vidsim.shots.model import KeyFrames

SETTLING = 0.5
"""Seconds into a shot of its first key frame. Earlier ones catch the tail of a transition."""
SPACING = 2.0
"""The least seconds between a shot's key frames, which bounds the cost of storing and pairing."""


class KeyFrameChooser:
    """Takes a frame from each shot, and another once the colours are `change` away from it."""

    def __init__(self, change: float) -> None:
        self._change = change
        self._shot_start = 0.0
        self._times: list[float] = []
        self._histograms: list[Floats] = []

    def add(self, time: float, histogram: Floats, *, begins_shot: bool) -> None:
        """Consider the next frame, given its HSV histogram."""
        if begins_shot:
            self._shot_start = time
        elif time - self._shot_start <= SETTLING:
            del self._times[-1], self._histograms[-1]
        elif time - self._times[-1] < SPACING or not self._has_changed(histogram):
            return
        self._times.append(time)
        self._histograms.append(histogram.copy())

    def finish(self) -> KeyFrames:
        return KeyFrames(np.array(self._times), np.array(self._histograms))

    def _has_changed(self, histogram: Floats) -> bool:
        last = self._histograms[-1]
        cosine = last @ histogram / ((last @ last) * (histogram @ histogram)) ** 0.5
        return bool(1 - cosine > self._change)
