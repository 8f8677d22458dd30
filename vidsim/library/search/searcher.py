"""One search over every part of the index."""

from collections.abc import Collection, Iterable
from functools import reduce

import faiss
import numpy as np

from vidsim.arrays import Floats
from vidsim.library.search import packing, scan
from vidsim.library.search.lists import Lists
from vidsim.locate.signposts import PLACE_BITS


class Searcher:
    """Takes shards' bodies, each with the videos to hide, and the other videos' signposts."""

    def __init__(
        self,
        bodies: Iterable[tuple[memoryview, Collection[int]]],
        tail: Iterable[tuple[int, bytes]],
        size: int,
    ) -> None:
        self.size = size
        """How many signposts can be found."""
        self._parts: list[Lists | _Tail] = [Lists(*body) for body in bodies]
        self._parts += map(_Tail, packing.batches(tail))

    def search(self, vectors: Floats, k: int, without: int | None) -> scan.Hits:
        """The nearest signposts, apart from those of one video."""
        if not self._parts or not len(vectors):
            return np.full((len(vectors), k), -1, np.float32), np.full((len(vectors), k), -1)
        similarities, keys = reduce(
            _merge, (part.search(vectors, k, without) for part in self._parts)
        )
        return np.where(keys < 0, np.float32(-1), similarities), keys


def _merge(one: scan.Hits, other: scan.Hits) -> scan.Hits:
    similarities, keys = np.stack([one[0], other[0]]), np.stack([one[1], other[1]])
    return faiss.merge_knn_results(similarities, keys, keep_max=True)


class _Tail:
    """Signposts in memory, every one of which is compared with each vector."""

    def __init__(self, batch: packing.Batch) -> None:
        codes, self._keys = batch
        self._index = scan.flat(codes)

    def search(self, vectors: Floats, k: int, without: int | None) -> scan.Hits:
        selector = None
        if without is not None and len(own := np.flatnonzero(self._keys >> PLACE_BITS == without)):
            selector = faiss.IDSelectorNot(faiss.IDSelectorRange(int(own[0]), int(own[-1]) + 1))
        parameters = faiss.SearchParameters()
        parameters.sel = selector
        similarities, rows = self._index.search(vectors, k, params=parameters)
        return similarities, np.where(rows < 0, -1, self._keys[rows])
