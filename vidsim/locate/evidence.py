"""How strongly paired frames show that one video is a copy of the other.

There are two ways to be sure. Things move alike in both, which tells one moment of a scene from
another; or the pictures are all but identical, and nothing that moves says otherwise. Either way a
correlation counts for more the more independent things there were to disagree about.
"""

import math
from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Floats
from vidsim.locate.texture import correlation, grid

# Ticks over which a change is measured. More see slower motion, but let a cut touch more pairs.
_LAG = 3
# Mean squared change of texture that is only noise, and that is plainly something moving.
_NOISE, _MOVING = 0.002, 0.02
# Other moments of one scene change alike by this much (as Fisher's z), and this many standard
# errors more by luck. Lower values find more copies under heavy overlays, and more look-alikes.
_KINSHIP, _LUCK, _FEW_EVENTS = 0.2, 9.0, 30
# The correlation of pictures that motion needs beside it, that needs no motion, and that does for
# a lone frame, which is sharper than the thumbnail it is compared with.
_SIMILAR, _IDENTICAL, _LONE = 0.7, 0.965, 0.87
# Changes that correlate better than this agree, even if there are too few of them to be proof.
_AGREES = 0.6
# Standard errors that identical pictures must reach: a logo on black or a horizon does not.
_DISTINCTIVE = 7.5
# The least share of the picture that must agree. Overlays keep to the edges, and what a picture is
# about to the middle: so that must correlate this well beside motion, and this well without it.
_AGREEING, _MIDDLE, _STILL_MIDDLE = 0.42, 0.55, 0.92


@dataclass(frozen=True)
class Evidence:
    """Measurements of n pairs of textures."""

    sharp: bool
    """Whether one side is lone frames, and not averages over time as the other is."""
    picture: float
    """The correlation of the pictures, without the parts that never agree."""
    middle: float
    """The same with every part, weighted towards the middle."""
    detail: float
    """The independent things in the pictures."""
    share: float
    """The part of the picture that agrees."""
    change: float
    """The correlation of the changes over time."""
    events: float
    """The independent things in the changes."""
    clash: float
    """The energy of the motion that one has and the other has not."""

    @property
    def alike(self) -> float:
        """How alike the motion is, where 1 is more than look-alikes reach."""
        return _fisher(self.change) / (_KINSHIP + _LUCK / math.sqrt(self.events + _FEW_EVENTS))

    @property
    def motion(self) -> float:
        """How far alike motion goes to prove a copy; 1 is enough."""
        return min(
            self.alike,
            (_fisher(self.picture) / _fisher(_SIMILAR)) ** 2,
            (_fisher(self.middle) / _fisher(_MIDDLE)) ** 2,
            (self.share / _AGREEING) ** 2,
        )

    @property
    def stillness(self) -> float:
        """How far identical pictures go to prove a copy; 1 is enough."""
        errors = _fisher(self.picture) * math.sqrt(self.detail)
        errors += _fisher(self.change - _KINSHIP) * math.sqrt(min(self.events, 100))
        # Motion that agrees, though there is too little of it to prove anything, lowers the bar.
        bar = _fisher(_LONE if self.sharp else _IDENTICAL) - 2 * max(0, self.change - _AGREES)
        return min(
            _fisher(self.picture) / bar,
            errors / _DISTINCTIVE,
            _fisher(self.middle) / (bar - _fisher(_IDENTICAL) + _fisher(_STILL_MIDDLE)),
            (self.share / _AGREEING) ** 2,
            _MOVING / (self.clash + 1e-9),
        )


def weigh(ours: Floats, theirs: Floats, mask: Floats, *, tracked: bool, sharp: bool) -> Evidence:
    """Measure (n, rows, columns) paired textures, of which `mask` says what parts agree.

    Textures that were `tracked` have been made to pan and zoom alike, which is then no evidence.
    """
    a, b = ours * mask, theirs * mask
    middle = np.outer(*(np.hanning(cells + 2)[1:-1] for cells in mask.shape)).astype(np.float32)
    change = events = clash = 0.0
    if lag := min(_LAG, len(a) // 2):
        moves = ours[lag:] - ours[:-lag], theirs[lag:] - theirs[:-lag]
        if tracked:
            moves = _without_camera(moves, ours[lag:] + ours[:-lag] + theirs[lag:] + theirs[:-lag])
        masked = moves[0] * mask, moves[1] * mask
        energies = [_energy(side) for side in masked]
        # Each tick has about one vote, so that a single cut cannot carry a whole run.
        both = energies[0] + energies[1]
        votes = np.power(both + np.median(both) + 5 * _NOISE, -0.5, dtype=np.float32)[:, None, None]
        change = _correlation(masked[0] * votes, masked[1] * votes)
        change *= math.sqrt(both.mean() / (both.mean() + _NOISE))
        events = _freedom(masked[0] * votes, masked[1] * votes)
        # An overlay may move in one video. Where both move, they must move alike.
        mutual = min(np.median(_energy(side)) for side in moves) * _unlike(_correlation(*moves))
        clash = float(max(mutual, np.median(energies, axis=1).max() * _unlike(change)))
    return Evidence(
        sharp=sharp,
        picture=_correlation(a, b),
        middle=_correlation(ours * middle, theirs * middle),
        detail=_freedom(a, b),
        share=float(np.mean(mask * mask)),
        change=change,
        events=events,
        clash=clash,
    )


def as_score(strength: float) -> float:
    """From a strength for which 1 is enough to a score from 0 to 1 for which 0.5 is."""
    return strength**4 / (1 + strength**4)


def _without_camera(moves: tuple[Floats, Floats], pictures: Floats) -> tuple[Floats, Floats]:
    """Take out of changes all that a pan or a zoom of their pictures would explain."""
    down, across = (
        slope.reshape(len(pictures), -1) for slope in np.gradient(pictures, axis=(1, 2))
    )
    x, y, _ = grid(pictures.shape[1:])
    basis = np.linalg.qr(np.stack([across, down, x * across, y * down], axis=2)).Q
    flat = np.stack(moves, axis=-1).reshape(len(pictures), -1, 2)
    rest = (flat - basis @ (basis.swapaxes(1, 2) @ flat)).reshape(*pictures.shape, 2)
    return rest[..., 0], rest[..., 1]


def _unlike(change: float) -> float:
    return max(0, 1 - change / 0.6)


def _energy(textures: Floats) -> Floats:
    result: Floats = (textures * textures).mean(axis=(1, 2))
    return result


def _fisher(value: float) -> float:
    return math.atanh(min(max(value, 0), 0.997))


def _correlation(a: Floats, b: Floats) -> float:
    return float(correlation(a[None], b[None])[0])


def _freedom(a: Floats, b: Floats) -> float:
    """The independent samples in a correlation: Bartlett's formula, along each axis in turn."""
    samples = 1.0
    for axis, size in enumerate(a.shape):
        lines = (np.moveaxis(side, axis, 0).reshape(size, -1) for side in (a, b))
        ours, theirs = (line @ line.T for line in lines)
        samples *= (
            float(ours.trace()) * float(theirs.trace()) / (float(np.vdot(ours, theirs)) + 1e-9)
        )
    return min(samples, a.size)
