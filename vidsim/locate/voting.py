"""From nearest neighbours to a few guesses that are worth checking, best first."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints
from vidsim.features.thumbnails import RATE
from vidsim.locate.corpus import Corpus
from vidsim.locate.geometry import placing, project
from vidsim.locate.probes import probes
from vidsim.locate.signposts import read_keys

# Neighbours asked for each likely and each unlikely probe. More find more copies of one video.
_LIKELY_K, _UNLIKELY_K = 32, 6
# The similarity at which a hit starts to count, and the head start of a likely window.
_CHANCE, _LIKELY_BONUS = 0.5, 0.08
# Hits kept for each second of the query, in all and for one video.
_HITS, _HITS_A_VIDEO = 100, 16
# Hits support one another within this many ticks, if their maps agree within this share of a frame.
_REACH, _SAME_MAP = 3 * RATE, 0.13
_LANDMARKS = np.array([[0.3, 0.3], [0.7, 0.3], [0.5, 0.7]])


@dataclass(frozen=True, eq=False)
class Lead:
    """A guess that a stretch of the query shows a video."""

    video: int
    mapping: Doubles
    """From the reference's frame to the query's."""
    ticks: Ints
    """(n,) frames of the stretch, the most promising first."""
    positions: Doubles
    """(n,) the reference's ticks that they seem to show."""
    elsewhere: Ints
    """Other ticks of the reference that the stretch resembles under this map."""
    support: float = 0


class Ballot:
    """The hits of one stretch of the query. Each lead that is taken uses up its hits."""

    def __init__(self, frames: Floats, seen: Bools, corpus: Corpus, exclude: Container[int]):
        likely, unlikely = probes(frames, seen)
        found = [corpus.search(likely.vectors, _LIKELY_K), corpus.search(unlikely.vectors, _UNLIKELY_K)]
        similarity = np.concatenate([found[0][0].ravel() + _LIKELY_BONUS, found[1][0].ravel()])
        keys = np.concatenate([keys.ravel() for _, keys in found])
        counts = np.repeat([_LIKELY_K, _UNLIKELY_K], [len(likely.ticks), len(unlikely.ticks)])
        probe = np.repeat(np.arange(len(counts)), counts)
        ticks = np.concatenate([likely.ticks, unlikely.ticks])[probe]

        kept = np.flatnonzero((keys >= 0) & (similarity > _CHANCE))
        kept = kept[np.argsort(-similarity[kept])]
        videos = read_keys(keys[kept])[0]
        wanted = ~np.isin(videos, [video for video in np.unique(videos).tolist() if video in exclude])
        kept, videos = kept[wanted], videos[wanted]
        scale = max(1, 3 * RATE // len(frames))
        kept = kept[_ranks(videos * len(frames) + ticks[kept] // RATE) < _HITS_A_VIDEO * scale]
        kept = kept[_ranks(ticks[kept] // RATE) < _HITS * scale]

        self._videos, self._positions, windows = read_keys(keys[kept])
        self._ticks = ticks[kept]
        self._weights = (similarity[kept] - _CHANCE) ** 2
        looks = np.concatenate([likely.windows, unlikely.windows])[probe[kept]]
        self._maps = looks @ np.linalg.inv(placing(windows))
        self._landmarks = project(self._maps, _LANDMARKS).reshape(-1, _LANDMARKS.size)
        self._support = np.zeros(len(kept))
        for video in np.unique(self._videos):
            hits = np.flatnonzero(self._videos == video)
            hits = hits[np.argsort(self._ticks[hits], kind="stable")]
            votes = self._agree(hits, hits) * self._weights[hits]
            seconds = np.unique(self._ticks[hits] // RATE, return_index=True)[1]
            backing = np.maximum.reduceat(votes, seconds, axis=1).sum(axis=1)
            self._support[hits] = backing + 2 * self._weights[hits]

    def next_lead(self) -> Lead | None:
        """The best guess that is left."""
        if not self._support.any():
            return None
        best = int(self._support.argmax())
        support = float(self._support[best])
        same = np.flatnonzero(self._videos == self._videos[best])
        backers = same[self._agree(np.array([best]), same)[0]]
        self._support[backers] = 0
        firsts = np.sort(np.unique(self._ticks[backers] // RATE, return_index=True)[1])
        pairs = [best, *backers[firsts][backers[firsts] != best][:3]]
        alike = same[abs(self._landmarks[same] - self._landmarks[best]).max(axis=1) < _SAME_MAP]
        alike = alike[self._weights[alike] > self._weights[best] / 3]
        return Lead(
            int(self._videos[best]),
            self._maps[best],
            self._ticks[pairs],
            self._positions[pairs].astype(float),
            self._positions[alike],
            support,
        )

    def settle(self, video: int, ticks: Ints, positions: Doubles, *, uncertain: bool) -> None:
        """Drop the hits that a verified run explains, but keep those that could be a repeat."""
        hits = np.flatnonzero(
            (self._videos == video) & (self._ticks >= ticks[0]) & (self._ticks <= ticks[-1])
        )
        near = abs(self._positions[hits] - np.interp(self._ticks[hits], ticks, positions)) < _REACH
        best = np.zeros(ticks[-1] // RATE + 1)
        np.maximum.at(best, self._ticks[hits[near]] // RATE, self._weights[hits[near]])
        weaker = self._weights[hits] < 0.8 * best[self._ticks[hits] // RATE]
        self._support[hits[near | weaker | uncertain]] = 0

    def _agree(self, these: Ints, those: Ints) -> Bools:
        """Which hits on one video could belong to the same copy, at any usual speed."""
        later = self._ticks[those] - self._ticks[these, None]
        drift = self._positions[those] - self._positions[these, None] - later
        agree: Bools = (abs(later) <= _REACH) & (abs(drift) <= 2 * RATE + abs(later) // 2)
        row, column = np.nonzero(agree)
        apart = abs(self._landmarks[these[row]] - self._landmarks[those[column]])
        agree[row, column] = apart.max(axis=1) < _SAME_MAP
        return agree


def _ranks(groups: Ints) -> Ints:
    """How many earlier items are in each item's group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
