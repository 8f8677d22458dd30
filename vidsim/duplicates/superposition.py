"""Lay the thumbnails of two videos over each other, tick by tick.

The locator is built to find copies, so it passes over a logo or a brief stretch that differs.
Before a file is moved, those are just what has to be seen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from vidsim.arrays import Doubles, Floats, true_runs
from vidsim.features.thumbnails import CHUNK, RATE, Thumbnails
from vidsim.locate import borders
from vidsim.locate.geometry import ORIENTATIONS, WHOLE, placing
from vidsim.locate.segment import Span
from vidsim.locate.texture import blur, textures, warp

Clock = Callable[[float], float]
"""Turns a time of one video into the other's."""

_COARSE, _FINE = (20, 20), (48, 48)
_INNER = slice(2, -2)  # Clear of the edges of bars, which are found only roughly.
_FITS = 0.5  # The usual likeness below which one of the two is cropped or otherwise reframed.
_AGREES = 0.6  # The share of the usual likeness that a tick must reach.
_BLANK = 0.05  # Mean squared texture that is too faint to disagree.
_REACH = 2  # Ticks by which the match's clock may be wrong.
_BLINK = 2  # Ticks that may differ in a row, as at a cut that falls between them.
_CLASH = 7  # Grey levels by which detail differs, most of the time, under an overlay.
_NOISE = 6  # And this many times the usual difference, which grows as thumbnails get coarser.
_SMALLEST = 4  # Cells. Heavy compression can shift fewer than these.
_ELSEWHERE = 0.93  # The likeness of the rest of the picture, if the clash is only an overlay.
_CLEARLY = 2.5  # The ratio that tells which of the two has it.


@dataclass(frozen=True, eq=False)
class View:
    """A video, and the window on it that shows the picture that it shares."""

    thumbnails: Thumbnails
    window: Doubles

    def textures(self, first: int, stop: int) -> Floats:
        frames = self.thumbnails.read(first, stop).astype(np.float32)
        return textures(frames, self.window, _COARSE)


@dataclass(frozen=True, eq=False)
class Superposition:
    """Two videos that show one whole picture, whatever their bars and orientation."""

    ours: View
    theirs: View
    likeness: float
    """What is usual between two of their ticks."""
    overlaid: int
    """1 if ours has a logo, a banner or captions over it, -1 if theirs has, or else 0."""

    @classmethod
    def fit(cls, ours: Thumbnails, theirs: Thumbnails, times: Doubles, clock: Clock) -> Self | None:
        """Fit on some moments that they share. None if they are framed differently."""
        a = np.array([ours.at(time) for time in times], np.float32)
        b = np.array([theirs.at(clock(time)) for time in times], np.float32)
        framings = [(WHOLE, WHOLE), (borders.picture(a), borders.picture(b))]
        windows = [(placing(x) @ turn, placing(y)) for x, y in framings for turn in ORIENTATIONS]
        scores = [_usual(textures(a, x, _COARSE), textures(b, y, _COARSE)) for x, y in windows]
        if max(scores) < _FITS:
            return None
        x, y = windows[int(np.argmax(scores))]
        overlaid = _overlaid(warp(a, x, _FINE), warp(b, y, _FINE))
        return cls(View(ours, x), View(theirs, y), max(scores), overlaid)


def agreeing_spans(ours: View, theirs: View, clock: Clock, likeness: float) -> list[Span]:
    """The (start, end) seconds at which ours shows what theirs does."""
    agrees = np.zeros(ours.thumbnails.count, bool)
    for first in range(0, len(agrees), CHUNK):
        ticks = np.arange(first, min(first + CHUNK, len(agrees)))
        there = np.array([clock(tick / RATE) * RATE for tick in ticks])
        low = max(0, round(there.min()) - _REACH)
        high = min(theirs.thumbnails.count, round(there.max()) + _REACH + 1)
        if low < high:
            table = _likeness(ours.textures(first, first + len(ticks)), theirs.textures(low, high))
            near = abs(there[:, None] - np.arange(low, high)) <= _REACH
            inside = (there > -1) & (there < theirs.thumbnails.count)
            agrees[ticks] = inside & ((table * near).max(axis=1) >= _AGREES * likeness)
    spans: list[Span] = []
    for start, stop in true_runs(agrees):
        joins = spans and start - spans[-1][1] * RATE <= _BLINK + 1
        spans.append((spans.pop()[0] if joins else start / RATE, (stop - 1) / RATE))
    return spans


def _likeness(a: Floats, b: Floats) -> Floats:
    """The cosine of every pair of textures, which goes to 1 where both are blank."""
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    floor = _BLANK * a.shape[1]
    sizes = ((a * a).sum(axis=1)[:, None] + floor) * ((b * b).sum(axis=1) + floor)
    table: Floats = (a @ b.T + floor) / np.sqrt(sizes)
    return table


def _usual(a: Floats, b: Floats) -> float:
    """The median likeness of paired textures, among the half that show the most."""
    energy = (a * a + b * b).sum(axis=(1, 2))
    return float(np.median(_likeness(a, b).diagonal()[energy >= np.median(energy)]))


def _overlaid(ours: Floats, theirs: Floats) -> int:
    """Which of two runs of paired pictures has something over it."""
    ours, theirs = ours[:, _INNER, _INNER], theirs[:, _INNER, _INNER]
    a, b = (blur(pictures, 0.7, 0.7) - blur(pictures, 2.5, 2.5) for pictures in (ours, theirs))
    unrest = blur(((a - b) ** 2).mean(axis=0), 3, 3)
    clear = unrest <= np.percentile(unrest, 65)
    if _likeness(a[None, :, clear], b[None, :, clear]).item() < _ELSEWHERE:
        return 0
    # An overlay hides what moves beneath it. Where nothing does, it adds edges.
    mine, other = ours.std(axis=0), theirs.std(axis=0)
    hidden = _outweighs(
        *((x > _CLEARLY * y + _CLASH).sum() for x, y in ((other, mine), (mine, other)))
    )
    lasting = abs(np.median(a - b, axis=0))
    clash = lasting > _CLASH + _NOISE * np.median(lasting)
    if hidden or clash.sum() < _SMALLEST:
        return hidden
    return _outweighs(*((detail[:, clash].mean(axis=0) ** 2).mean() for detail in (a, b)))


def _outweighs(first: float, second: float) -> int:
    return int(first > _CLEARLY * (second + 1)) - int(second > _CLEARLY * (first + 1))
