"""Send a stretch's probes to the index, and keep the answers that could matter."""

from dataclasses import dataclass

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints
from vidsim.features.thumbnails import RATE
from vidsim.locate.corpus import Corpus
from vidsim.locate.probes import Probes
from vidsim.locate.signposts import PLACE_BITS

# Neighbours asked for each probe. If even the last is this similar, copies of one scene are
# crowding others out, and the most crowded probes of each second ask for many more.
_NEAREST, _CROWDED, _CROWDED_A_SECOND, _CROWD = 6, 0.72, 24, 80
# The similarity at which a hit starts to count, and the head start of a likely window.
_CHANCE, _HEAD_START = 0.5, 0.08
# Chance neighbours that are more similar than this raise the start, by this share of the excess.
_COMMON, _DISCOUNT = 0.65, 0.8
# Signposts, about an hour's. Among fewer, close neighbours are seldom chance, and count in full.
_LARGE = 20_000
# Hits kept for each second of the query, in all and for one video. Voting takes their square.
_KEPT, _KEPT_A_VIDEO = 180, 16


@dataclass(frozen=True, eq=False)
class Hits:
    """n pairs of a probe and a signpost, best first."""

    keys: Ints
    weights: Floats
    ticks: Ints
    windows: Doubles
    """(n, 3, 3) as in `Probes`, like the ticks and `negative`."""
    negative: Bools


def search(probes: Probes, corpus: Corpus) -> Hits:
    """Look up every probe."""
    nearest = corpus.search(probes.vectors, _NEAREST)
    chance = _chance(nearest[0][:, -1]) if corpus.size() > _LARGE else _CHANCE
    probe, similarities, keys = _neighbours(probes, corpus, *nearest)
    similarities += (_HEAD_START * probes.likely - chance)[probe]
    videos, seconds = keys >> PLACE_BITS, probes.ticks[probe] // RATE
    kept = np.flatnonzero((keys >= 0) & (similarities > 0))
    kept = kept[np.argsort(-similarities[kept])]
    length = int(seconds.max(initial=0)) + 1
    room = max(1, 3 // length)
    kept = kept[_ranks(videos[kept] * length + seconds[kept]) < _KEPT_A_VIDEO * room]
    kept = kept[_ranks(seconds[kept]) < _KEPT * room]
    probe = probe[kept]
    return Hits(
        keys[kept],
        similarities[kept] ** 2,
        probes.ticks[probe],
        probes.windows[probe],
        probes.negative[probe],
    )


def _chance(last: Floats) -> Floats:
    """The similarity at which each probe's hits start to count, given that of its last neighbour.

    In a large library a commonplace window, such as a horizon, has close neighbours by chance. So
    then has its mirror image, which tells it from a window of which there are many true copies.
    """
    common = np.tile(last.reshape(2, -1).min(axis=0), 2)
    starts: Floats = _CHANCE + _DISCOUNT * np.maximum(0, common - _COMMON)
    return starts


def _neighbours(
    probes: Probes, corpus: Corpus, similarities: Floats, keys: Ints
) -> tuple[Ints, Floats, Ints]:
    """The probe, the similarity and the key of each nearest neighbour, and of any crowd's."""
    probe = np.repeat(np.arange(len(keys)), _NEAREST)
    crowded = np.flatnonzero(similarities[:, -1] > _CROWDED)
    crowded = crowded[np.argsort(-similarities[crowded, -1])]
    crowded = crowded[_ranks(probes.ticks[crowded] // RATE) < _CROWDED_A_SECOND]
    if not len(crowded):
        return probe, similarities.ravel(), keys.ravel()
    more, more_keys = (
        part[:, _NEAREST:] for part in corpus.search(probes.vectors[crowded], _CROWD)
    )
    probe = np.append(probe, np.repeat(crowded, _CROWD - _NEAREST))
    return probe, np.append(similarities, more), np.append(keys, more_keys)


def _ranks(groups: Ints) -> Ints:
    """How many earlier items are in each item's group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
