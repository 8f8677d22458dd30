"""Signposts in 37 bytes each. A vector's code is four bits for each of its entries."""

from collections.abc import Iterable, Iterator

import numpy as np

from vidsim.arrays import Bytes, Floats, Ints
from vidsim.library.search.source import CODE_BYTES, PLACE_BYTES
from vidsim.locate.signposts import DIMENSIONS, PLACE_BITS, Signposts

_STEP = 0.036
"""Between levels. A wider step clips fewer of the largest entries, and blurs all the others."""
LEVELS = ((np.arange(16) - 7.5) * _STEP).astype(np.float32)
_PAIRS = LEVELS[np.stack([np.arange(256) & 15, np.arange(256) >> 4], axis=1)]
_BATCH_BYTES = 2**21

Batch = tuple[Bytes, Ints]
"""(n, CODE_BYTES) codes and their (n,) search keys."""


def pack(signposts: Signposts) -> bytes:
    """The form in which a catalogue stores a video's signposts."""
    places = signposts.places.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :PLACE_BYTES]
    return np.hstack([encode(signposts.vectors), places]).tobytes()


def unpack(packed: bytes) -> Signposts:
    """What `pack` was given, with its vectors rounded."""
    codes, places = _split(packed)
    return Signposts(decode(codes), places)


def batches(videos: Iterable[tuple[int, bytes]]) -> Iterator[Batch]:
    """The packed signposts of numbered videos, joined so that short videos cost little."""
    joined = bytearray()
    numbers: list[int] = []
    counts: list[int] = []

    def batch() -> Batch:
        codes, places = _split(bytes(joined))
        return codes, np.repeat(np.array(numbers, np.int64) << PLACE_BITS, counts) | places

    for video, packed in videos:
        if len(joined) >= _BATCH_BYTES:
            yield batch()
            joined, numbers, counts = bytearray(), [], []
        joined += packed
        numbers.append(video)
        counts.append(len(packed) // (CODE_BYTES + PLACE_BYTES))
    if joined:
        yield batch()


def encode(vectors: Floats) -> Bytes:
    """(n, DIMENSIONS) vectors as (n, CODE_BYTES) codes, in the layout of Faiss's quantisers."""
    levels = np.clip(np.floor(vectors / _STEP) + 8, 0, 15).astype(np.uint8)
    codes: Bytes = levels[:, ::2] | levels[:, 1::2] << 4
    return codes


def decode(codes: Bytes) -> Floats:
    """The (n, DIMENSIONS) vectors that codes stand for."""
    return _PAIRS.take(codes, axis=0).reshape(-1, DIMENSIONS)


def _split(packed: bytes) -> tuple[Bytes, Ints]:
    """The (n, CODE_BYTES) codes and (n,) places of packed signposts."""
    rows = np.frombuffer(packed, np.uint8).reshape(-1, CODE_BYTES + PLACE_BYTES)
    places = np.zeros((len(rows), 8), np.uint8)
    places[:, :PLACE_BYTES] = rows[:, CODE_BYTES:]
    return rows[:, :CODE_BYTES], places.view("<i8").ravel()
