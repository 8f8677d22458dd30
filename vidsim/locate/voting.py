"""From hits to a few guesses that are worth checking, best first."""

from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Bools, Doubles, Ints
from vidsim.features.thumbnails import RATE
from vidsim.locate.geometry import placing
from vidsim.locate.hits import Hits
from vidsim.locate.signposts import read_keys

# Hits back one another within this many ticks, if their maps agree to this share of half a window.
_REACH, _SAME_MAP = 6 * RATE, 0.36
# A hit this near to a map that has been traced would only lead there again.
_TRACED_MAP = 0.24
# How many times more a hit counts for itself, so that the best of a group leads it.
_OWN_VOTES = 2
# Hits with these shares of the best weight on their video could be a repeat, and another piece.
_AS_GOOD, _WORTH_A_LOOK = 0.55, 0.33
# Pairs of frames in a lead. More make the first fit surer and slower, and lose a moving picture.
_PAIRS = 3
# Videos with few hits are counted together, about this many hits at a time.
_AT_ONCE = 48


@dataclass(frozen=True, kw_only=True, eq=False)
class Lead:
    """A guess that a stretch of the query shows a video."""

    video: int
    mapping: Doubles
    """From the reference's frame to the query's."""
    negative: bool
    ticks: Ints
    """(n,) frames of the stretch, the most promising first."""
    positions: Doubles
    """(n,) the reference's ticks that they seem to show."""
    elsewhere: Ints
    """Other ticks of the reference that the stretch resembles under this map."""
    expected: Doubles | None = None
    """A reference tick for each frame of the stretch, if a known copy should go on there."""


class Ballot:
    """Ranks hits by the signposts that back them. Each lead that is taken uses up its hits.

    A signpost votes once, however many probes find it: a still scene that resembles the query by
    chance is one coincidence, not one a second.
    """

    def __init__(self, hits: Hits) -> None:
        self._hits = hits
        self._videos, self._positions, rects = read_keys(hits.keys)
        theirs = placing(rects)
        self._maps = hits.windows @ np.linalg.inv(theirs)
        # A map fits a hit if inverse(our window) @ map @ their window is near the identity. That is
        # linear in the map, so all pairs can be tried in one product.
        tests = np.einsum("nij,nkl->jkiln", np.linalg.inv(hits.windows)[:, :2], theirs)
        self._tests = tests.reshape(9, 6, -1).astype(np.float32)
        self._support = _OWN_VOTES * hits.weights
        order = np.argsort(hits.keys)
        starts = np.flatnonzero(np.diff(self._videos[order], prepend=-1))
        for group in np.split(order, starts[np.diff(starts // _AT_ONCE, prepend=0) > 0]):
            signposts = np.flatnonzero(np.diff(hits.keys[group], prepend=-1))
            votes = self._agree(group, group) * hits.weights[group]
            self._support[group] += np.maximum.reduceat(votes, signposts, axis=1).sum(axis=1)

    def next_lead(self) -> Lead | None:
        """The best guess that is left."""
        if not self._support.any():
            return None
        best, hits = int(self._support.argmax()), self._hits
        same = np.flatnonzero(self._videos == self._videos[best])
        backers = np.append(best, same[self._agree(np.array([best]), same)[0]])
        self._support[backers] = 0
        pairs = backers[np.unique(hits.ticks[backers] // RATE, return_index=True)[1]]
        pairs = pairs[np.argsort(abs(hits.ticks[pairs] - hits.ticks[best]))[:_PAIRS]]
        alike = same[self._fit(self._maps[best], same)[0]]
        alike = alike[hits.weights[alike] > _WORTH_A_LOOK * hits.weights[best]]
        return Lead(
            video=int(self._videos[best]),
            mapping=self._maps[best],
            negative=bool(hits.negative[best]),
            ticks=hits.ticks[pairs],
            positions=self._positions[pairs].astype(float),
            elsewhere=self._positions[alike],
        )

    def drop_traced(self, video: int, span: range, mapping: Doubles) -> None:
        """Drop the hits on a span of a video that has been traced under their map."""
        within = np.flatnonzero(self._within(video, span))
        self._support[within[self._fit(mapping, within, _TRACED_MAP)[0]]] = 0

    def drop_explained(self, video: int, span: range, ticks: Ints) -> None:
        """Drop a video's hits for ticks that it surely explains, unless they could be a repeat."""
        during = (self._hits.ticks >= ticks[0]) & (self._hits.ticks <= ticks[-1])
        within = during & self._within(video, span)
        weaker = self._hits.weights < _AS_GOOD * self._hits.weights[within].max(initial=0)
        self._support[within | (during & weaker & (self._videos == video))] = 0

    def _within(self, video: int, span: range) -> Bools:
        inside = (self._positions >= span.start) & (self._positions < span.stop)
        return np.asarray(inside & (self._videos == video))

    def _fit(self, maps: Doubles, hits: Ints, tolerance: float = _SAME_MAP) -> Bools:
        """(maps, hits): whether a map takes a hit's window in the reference to its one here."""
        flat = maps.reshape(-1, 9).astype(np.float32)
        errors = (flat @ self._tests[:, :, hits].reshape(9, -1)).reshape(len(flat), 6, len(hits))
        errors[:, ::4] -= 1
        return np.asarray(abs(errors).max(axis=1) < tolerance)

    def _agree(self, these: Ints, those: Ints) -> Bools:
        """Which hits could belong to the same copy, at any usual speed."""
        ticks, negative = self._hits.ticks, self._hits.negative
        later = ticks[those] - ticks[these, None]
        drift = self._positions[those] - self._positions[these, None] - later
        agree: Bools = (abs(later) <= _REACH) & (abs(drift) <= RATE + abs(later) // 2)
        agree &= negative[those] == negative[these, None]
        agree &= self._videos[those] == self._videos[these, None]
        return agree & self._fit(self._maps[these], those)
