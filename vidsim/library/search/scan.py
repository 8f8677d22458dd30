"""Faiss's fast scan, which compares a vector with 32 codes at a time by looking up tables.

Each entry of a vector is a subspace of a product quantiser whose centroids are `LEVELS`. So the
codes need no training, and a signpost scores the same in a library of any size.
"""

from typing import Any

import faiss
import numpy as np

from vidsim.arrays import Bytes, Floats, Ints
from vidsim.library.search.packing import LEVELS
from vidsim.locate.signposts import DIMENSIONS

BLOCK = 32
"""Codes that are interleaved, and scanned together."""
_BITS = 4

Hits = tuple[Floats, Ints]
"""(n, k) similarities, best first, and their keys; -1 where there are fewer than k."""


def flat(codes: Bytes) -> Any:
    """An index that compares a vector with every one of (n, CODE_BYTES) codes."""
    plain: Any = faiss.IndexPQ(DIMENSIONS, DIMENSIONS, _BITS, faiss.METRIC_INNER_PRODUCT)
    _set_levels(plain)
    plain.add_sa_codes(np.ascontiguousarray(codes))
    index: Any = faiss.IndexPQFastScan(plain, BLOCK)
    index.orig_codes = None
    return index


def interleave(codes: Bytes) -> Bytes:
    """Codes in the order of bytes that the scan reads. Their number is a multiple of `BLOCK`."""
    index = flat(codes)
    blocks: Bytes = faiss.rev_swig_ptr(index.codes.data(), codes.size).reshape(codes.shape).copy()
    return blocks


def inverted(centroids: Bytes, lists: Any) -> Any:
    """An index that takes over lists of interleaved codes, and scans those nearest a vector."""
    shape = DIMENSIONS, len(centroids), DIMENSIONS, _BITS
    index: Any = faiss.IndexIVFPQFastScan(flat(centroids), *shape, faiss.METRIC_INNER_PRODUCT)
    _set_levels(index)
    index.by_residual = False
    index.ntotal = lists.compute_ntotal()
    index.replace_invlists(lists, True)
    return index


def _set_levels(index: Any) -> None:
    faiss.copy_array_to_vector(np.tile(LEVELS, DIMENSIONS), index.pq.centroids)
    index.is_trained = True
