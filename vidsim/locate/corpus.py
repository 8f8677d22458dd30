"""The videos that a query is looked for in."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from vidsim.arrays import Floats, Ints
from vidsim.features.thumbnails import Thumbnails
from vidsim.locate.signposts import PLACE_BITS, signposts


class Corpus(Protocol):
    """Numbered videos whose signposts can be searched."""

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        """The (n, k) inner products and keys of each vector's nearest signposts.

        A key is `video << PLACE_BITS | place`, or -1 where there are fewer than k.
        """

    def thumbnails(self, video: int) -> Thumbnails:
        """The thumbnails of a video that a key named."""


class MemoryCorpus:
    """A few videos, numbered from 0 and searched exactly."""

    def __init__(self, videos: Sequence[Thumbnails]) -> None:
        self._videos = videos
        posts = [signposts(video) for video in videos]
        self._vectors = np.concatenate([post.vectors for post in posts])
        self._keys = np.concatenate([n << PLACE_BITS | post.places for n, post in enumerate(posts)])

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        import faiss

        similarities, nearest = faiss.knn(vectors, self._vectors, k, faiss.METRIC_INNER_PRODUCT)
        return similarities, np.append(self._keys, -1)[nearest]

    def thumbnails(self, video: int) -> Thumbnails:
        return self._videos[video]
