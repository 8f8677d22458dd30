"""The videos that a query is looked for in."""

import math
from collections.abc import Sequence
from typing import Protocol

import faiss
import numpy as np

from vidsim.arrays import Floats, Ints
from vidsim.features.thumbnails import Thumbnails
from vidsim.locate.signposts import DIMENSIONS, PLACE_BITS, signposts
from vidsim.progress import Progress, unwatched

# Up to this many signposts, about ten minutes', every one is compared with every probe. More are
# grouped in lists, of which a probe meets only the nearest.
_FEW, _LISTS_TRIED = 3000, 6


class Corpus(Protocol):
    """Numbered videos whose signposts can be searched."""

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        """The (n, k) inner products and keys of each vector's nearest signposts.

        A key is `video << PLACE_BITS | place`, or -1 where there are fewer than k.
        """

    def size(self) -> int:
        """How many signposts there are."""

    def thumbnails(self, video: int) -> Thumbnails:
        """The thumbnails of a video that a key named."""


class MemoryCorpus:
    """A few videos, numbered from 0."""

    def __init__(self, videos: Sequence[Thumbnails], progress: Progress = unwatched) -> None:
        self._videos = videos
        posts = [signposts(video, progress) for video in videos]
        vectors = np.concatenate([post.vectors for post in posts])
        keys = np.concatenate([n << PLACE_BITS | post.places for n, post in enumerate(posts)])
        layout = f"IVF{math.isqrt(len(keys))},Flat" if len(keys) > _FEW else "IDMap,Flat"
        self._index = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT)
        if isinstance(self._index, faiss.IndexIVF):
            self._index.nprobe = _LISTS_TRIED
            self._index.train(vectors)
        self._index.add_with_ids(vectors, keys)

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        hits: tuple[Floats, Ints] = self._index.search(vectors, k)
        return hits

    def size(self) -> int:
        return int(self._index.ntotal)

    def thumbnails(self, video: int) -> Thumbnails:
        return self._videos[video]
