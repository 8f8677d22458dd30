"""A video as tiny grey pictures on a steady clock: all that the locator ever sees of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from vidsim.arrays import Bools, Bytes, Doubles
from vidsim.progress import Progress
from vidsim.video import flipbook
from vidsim.video.info import SIDE

RATE = 4
"""Ticks a second. Thumbnail `k` shows the video around `k / RATE` seconds."""
CHUNK = 64
"""Thumbnails packed together. Longer chunks are smaller, but slower to dip into."""
_WEIGHT = 64
"""Of a frame that falls on its tick. Whole weights add up alike in any order, on any machine."""
_OVERSHOOT = 1.4
"""How far the encoder may pass its budget. Packing such a chunk again would only blur it."""

_unpack = lru_cache(maxsize=128)(flipbook.unpack)


@dataclass(frozen=True)
class Thumbnails:
    """`count` thumbnails, packed `CHUNK` at a time."""

    chunks: Sequence[bytes]
    count: int
    duration: float
    guessed: bytes = b""
    """A bit for each tick (`numpy.packbits`), set where a quick pass decoded nothing near it."""

    def read(self, first: int, stop: int) -> Bytes:
        """The (stop - first, SIDE, SIDE) pictures of those ticks, which must exist."""
        numbers = range(first // CHUNK, (stop - 1) // CHUNK + 1)
        parts = [_unpack(self.chunks[n], min(CHUNK, self.count - n * CHUNK)) for n in numbers]
        return np.concatenate(parts)[first % CHUNK :][: stop - first]

    def at(self, seconds: float) -> Bytes:
        """The (SIDE, SIDE) picture nearest to a time."""
        tick = min(max(round(seconds * RATE), 0), self.count - 1)
        picture: Bytes = self.read(tick, tick + 1)[0]
        return picture

    def compacted(self, progress: Progress) -> "Thumbnails":
        """The same, with any chunk that is too large for a library packed again."""
        chunks = list(self.chunks)
        for number, first in enumerate(range(0, self.count, CHUNK)):
            if len(chunks[number]) > _OVERSHOOT * CHUNK * flipbook.COMPACT_BYTES:
                pictures = self.read(first, min(first + CHUNK, self.count))
                chunks[number] = flipbook.pack(pictures, flipbook.COMPACT_BYTES)
            progress(first / self.count)
        return replace(self, chunks=tuple(chunks))

    def seen(self, first: int, stop: int) -> Bools:
        """Which of those ticks show their own moment, and not an earlier one held over."""
        if not self.guessed:
            return np.ones(stop - first, bool)
        return ~np.unpackbits(np.frombuffer(self.guessed, np.uint8))[first:stop].astype(bool)


class ThumbnailCollector:
    """Turns a stream of frames into `Thumbnails`, holding at most a chunk of them unpacked.

    Each thumbnail is a triangular average of the frames within a tick of it, so that copies whose
    frames fall at other instants still agree. A tick with no such frame repeats the last one:
    rightly in a file that holds a picture, and as a marked guess when the pass is `sparse`.
    `compact` ones are packed as tightly as a library keeps them.
    """

    def __init__(self, *, sparse: bool = False, compact: bool = False) -> None:
        self._sparse = sparse
        self._budget = flipbook.COMPACT_BYTES if compact else flipbook.FINE_BYTES
        self._times: Doubles = np.empty(0)
        self._greys: Bytes = np.empty((0, SIDE * SIDE), np.uint8)
        self._pictures: Bytes = self._greys
        self._chunks: list[bytes] = []
        self._guessed = bytearray()

    def add(self, times: Doubles, frames: Bytes) -> None:
        """Take (n,) rising times in seconds and their (n, SIDE, SIDE, 3) RGB frames."""
        greys = cv2.cvtColor(frames.reshape(len(frames), -1, 3), cv2.COLOR_RGB2GRAY)
        self._times = np.concatenate([self._times, times * RATE])
        self._greys = np.concatenate([self._greys, greys], dtype=np.uint8)
        while self._times[-1] >= (len(self._chunks) + 1) * CHUNK:
            self._pack(CHUNK)

    def finish(self, duration: float) -> Thumbnails:
        """Pack what is left of a video that ends at `duration` seconds."""
        count = max(1, math.ceil(duration * RATE), len(self._chunks) * CHUNK)
        while (left := count - len(self._chunks) * CHUNK) > 0:
            self._pack(min(left, CHUNK))
        guessed = bytes(self._guessed) if any(self._guessed) else b""
        return Thumbnails(tuple(self._chunks), count, duration, guessed)

    def _pack(self, count: int) -> None:
        ticks = len(self._chunks) * CHUNK + np.arange(count)
        nearness = np.maximum(0, 1 - abs(ticks[:, None] - self._times))
        weights = np.rint(_WEIGHT * nearness).astype(np.float32)
        held = np.maximum(0, np.searchsorted(self._times, ticks, "right") - 1)
        totals = weights.sum(axis=1)
        weights[totals == 0, held[totals == 0]] = 1
        sums = weights @ self._greys.astype(np.float32)
        pictures = np.rint(sums / weights.sum(axis=1, keepdims=True)).astype(np.uint8)
        # A picture that is held for hours gives the same chunk over and over.
        repeated = np.array_equal(pictures, self._pictures)
        self._chunks.append(
            self._chunks[-1]
            if repeated
            else flipbook.pack(pictures.reshape(count, SIDE, SIDE), self._budget)
        )
        self._pictures = pictures
        self._guessed += np.packbits(self._sparse & (totals < _WEIGHT / 2)).tobytes()
        self._times, self._greys = self._times[held[-1] :], self._greys[held[-1] :]
