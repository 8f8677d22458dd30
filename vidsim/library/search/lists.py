"""The body of a shard: codes and keys, grouped in lists by their nearest centroid.

Faiss copies the lists of a fast-scan index into memory as it reads them, but it can map plain
ones. So the body holds plain lists, as Faiss writes them, whose codes are already interleaved.
Each is padded to whole blocks with the key -1. The centroids' number and codes come before them.
"""

import math
import struct
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

import faiss
import numpy as np

from vidsim.arrays import Floats, Ints
from vidsim.library.search import clustering, scan
from vidsim.library.search.packing import Batch, decode
from vidsim.library.search.source import CODE_BYTES
from vidsim.locate.signposts import PLACE_BITS
from vidsim.progress import Progress

Batches = Callable[[], Iterable[Batch]]
"""Reads the same signposts each time that it is called."""

_HEADER = struct.Struct("<q24x")
_FAISS_HEADER = struct.Struct("<4sqq4sq")
_LISTS = 2
"""Times the root of the number of signposts. More search faster, but take longer to build."""
_SHORTEST = 512
"""The least mean length of a list. Shorter lists waste more of the file on padding."""
_SCANNED = 450
"""Times the fourth root of their number: the signposts that a vector meets. More find more."""
_AT_ONCE = 2**20
"""Signposts sorted in memory. More take fewer passes over the catalogue."""
_PADDING = 0x87
"""The byte of a code that is as near to zero as any."""
_ASSIGNING = 0.8
"""The share of the time that goes on finding each signpost's list."""


def build(batches: Batches, count: int, progress: Progress) -> Iterator[bytes]:
    """The pieces of the body for `count` signposts, made in bounded memory."""
    wanted = min(_LISTS * math.sqrt(count), count / _SHORTEST)
    total = 4 * math.ceil(wanted / 4)  # The lists' sizes, in fours, keep the codes aligned.
    share = total * clustering.SAMPLES_A_CENTROID / count
    random = np.random.default_rng(0)
    sample = np.concatenate([codes[random.random(len(codes)) < share] for codes, _ in batches()])
    centroids = clustering.centroids(sample, total)

    assign = clustering.assigner(centroids)
    homes, sizes = [], np.zeros(total, np.int64)
    for codes, _ in batches():
        homes.append(assign(decode(codes)).astype(np.min_scalar_type(total)))
        sizes += np.bincount(homes[-1], minlength=total)
        progress(_ASSIGNING * sizes.sum() / count)

    padded = sizes + -sizes % scan.BLOCK
    yield _HEADER.pack(total) + centroids.tobytes()
    yield _FAISS_HEADER.pack(b"ilar", total, CODE_BYTES, b"full", total) + padded.tobytes()
    passes = padded.cumsum() // _AT_ONCE
    for number in np.unique(passes):
        yield from _lists(batches, homes, np.where(passes == number, padded, 0))
        progress(_ASSIGNING + (1 - _ASSIGNING) * (number + 1) / (passes[-1] + 1))


def _lists(batches: Batches, homes: list[Ints], room: Ints) -> Iterator[bytes]:
    """The codes and keys of those lists that are given room."""
    ends = room.cumsum()
    free = ends - room
    codes = np.full((ends[-1], CODE_BYTES), _PADDING, np.uint8)
    keys = np.full(ends[-1], -1, np.int64)
    for (some_codes, some_keys), home in zip(batches(), homes, strict=True):
        rows = np.flatnonzero(room[home])
        rows = rows[np.argsort(home[rows], kind="stable")]
        lists = home[rows]
        slots = free[lists] + np.arange(len(rows)) - np.searchsorted(lists, lists)
        codes[slots], keys[slots] = some_codes[rows], some_keys[rows]
        free += np.bincount(lists, minlength=len(room))
    codes = scan.interleave(codes)
    for start, end in zip(ends - room, ends, strict=True):
        if start < end:
            yield codes[start:end].tobytes() + keys[start:end].tobytes()


class Lists:
    """A body, searched where it lies. The `hidden` videos are never found."""

    def __init__(self, body: memoryview, hidden: Collection[int]) -> None:
        (total,) = _HEADER.unpack_from(body)
        self._data = np.frombuffer(body, np.uint8, offset=_HEADER.size)
        centroids, rest = np.split(self._data, [total * CODE_BYTES])
        engine: Any = faiss
        lists = engine.read_InvertedLists(engine.ZeroCopyIOReader(faiss.swig_ptr(rest), len(rest)))
        self._index = scan.inverted(centroids.reshape(total, CODE_BYTES), lists)
        self._probes = math.ceil(total * min(1, _SCANNED * self._index.ntotal ** (-3 / 4)))
        self._hidden = faiss.IDSelectorBatch(_keys_in(lists, hidden)) if hidden else None

    def search(self, vectors: Floats, k: int, without: int | None) -> scan.Hits:
        """Most of the nearest signposts, apart from those of one more video."""
        unwanted: faiss.IDSelector | None = self._hidden
        if without is not None:
            own = faiss.IDSelectorRange(without << PLACE_BITS, (without + 1 << PLACE_BITS) - 1)
            unwanted = faiss.IDSelectorOr(own, unwanted) if unwanted else own
        selector = faiss.IDSelectorNot(unwanted) if unwanted else None
        parameters = faiss.SearchParametersIVF()
        parameters.nprobe, parameters.sel = self._probes, selector
        hits: scan.Hits = self._index.search(vectors, k, params=parameters)
        return hits


def _keys_in(lists: Any, videos: Collection[int]) -> Ints:
    """The keys that those videos have in the lists."""
    wanted = np.zeros(max(videos) + 3, bool)  # The first is for padding, the last for later videos.
    wanted[np.fromiter(videos, np.int64) + 1] = True
    found = [np.empty(0, np.int64)]
    for number in range(lists.nlist):
        if size := lists.list_size(number):
            keys = faiss.rev_swig_ptr(lists.get_ids(number), size)
            found.append(keys[wanted.take((keys >> PLACE_BITS) + 1, mode="clip")])
    return np.concatenate(found)
