"""Spherical k-means for thousands of centroids, each vector meeting only the nearer of them."""

import math
from collections.abc import Callable
from typing import Any

import faiss
import numpy as np

from vidsim.arrays import Bytes, Floats, Ints
from vidsim.library.search.packing import decode, encode
from vidsim.locate.signposts import DIMENSIONS

SAMPLES_A_CENTROID = 64
"""More give evener lists, slowly."""
_ROUNDS = 8
_BRANCHES_TRIED = 6
"""Of the groups of centroids. More put more vectors in their very nearest list, slowly."""


def centroids(sample: Bytes, count: int) -> Bytes:
    """The codes of `count` centroids for a sample of codes."""
    vectors = decode(sample)
    means = np.random.default_rng(0).choice(vectors, count, replace=len(sample) < count)
    for _ in range(_ROUNDS):
        np.add.at(means, assigner(encode(means))(vectors), vectors)
        faiss.normalize_L2(means)
    return encode(means)


def assigner(codes: Bytes) -> Callable[[Floats], Ints]:
    """A function from (n, DIMENSIONS) vectors to the (n,) numbers of centroids near them."""
    vectors = decode(codes)
    layout = f"IVF{math.isqrt(len(codes))},Flat"
    index: Any = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT)
    index.cp.min_points_per_centroid = 1
    index.train(vectors)
    index.add(vectors)
    index.nprobe = _BRANCHES_TRIED
    return lambda vectors: np.maximum(index.search(vectors, 1)[1].ravel(), 0)
