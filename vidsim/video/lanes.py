"""Decode a video's packets to small pictures, in several parts at once where that is possible.

FFmpeg's own threads take a frame each, and wait for one another whenever a frame that others are
built on has been skipped. Runs that begin afresh have nothing to wait for.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain
from typing import NamedTuple

import av

from vidsim.arrays import Bytes
from vidsim.video import facts
from vidsim.video.decoder import Decoder, Effort, TimedFrame, most_threads
from vidsim.video.h264 import Restarts
from vidsim.video.info import SIDE
from vidsim.video.orientation import Orientation, orientation_of
from vidsim.video.packets import Cue
from vidsim.video.shrinker import Shrinker
from vidsim.video.source import Source, open_video
from vidsim.video.spacing import spaced

_PIECE = 1 << 20
"""Bytes, of packets and of their pictures to come, that a lane is handed at once."""
_AHEAD, _MOST_AHEAD = 32 << 20, 128 << 20
"""The bytes that may wait, for each lane and in all. A lane idles if a run does not fit."""
_SHORTEST_RUN = 24
"""Packets. A decoder that starts afresh must set its memory up again."""
_THREADS_A_LANE = 4
"""A lane holds as many full-size frames as this many of FFmpeg's threads."""


class Picture(NamedTuple):
    """A (SIDE, SIDE, 3) RGB picture as it was stored, and how its lane's first was to be shown."""

    pixels: Bytes
    orientation: Orientation
    shown_size: tuple[int, int]


class _Piece(NamedTuple):
    cues: list[Cue]
    size: int
    ends_run: bool


class _Lane:
    """A decoder and a scaler."""

    def __init__(self, source: Source, effort: Effort, threads: int) -> None:
        self.decoder = Decoder(source.stream, effort, threads)
        self._source = source
        self._shrink = Shrinker(SIDE, SIDE, Orientation())
        self._showing: tuple[Orientation, tuple[int, int]] | None = None

    def shrunk(self, frames: Iterable[TimedFrame]) -> Iterator[tuple[float, Picture]]:
        for time, frame in frames:
            if self._showing is None:
                self._showing = orientation_of(frame), facts.shown_size(self._source, frame)
            try:
                yield time, Picture(self._shrink(frame), *self._showing)
            except av.FFmpegError:
                self.decoder.errors += 1

    def work(self, piece: _Piece) -> list[tuple[float, Picture]]:
        return list(self.shrunk(self.decoder.frames(piece.cues, more=not piece.ends_run)))


class Lanes:
    """The pictures of a healthy video are the same with any number of threads."""

    def __init__(
        self, source: Source, effort: Effort, threads: int, alive: Callable[[], None]
    ) -> None:
        self._source, self._effort, self._alive = source, effort, alive
        self._threads = threads
        self._lanes: list[_Lane] = []

    @property
    def errors(self) -> int:
        """How many packets or frames have proved to be damaged."""
        return sum(lane.decoder.errors for lane in self._lanes)

    def pictures(self, cues: Iterable[Cue]) -> Iterator[tuple[float, Picture]]:
        """Timed pictures, in the order of showing."""
        thin = iter if self._effort is Effort.EVERYTHING else spaced
        most = most_threads(self._source.stream)
        count, restarts = min(self._threads, most // _THREADS_A_LANE), Restarts(self._source.stream)
        if count > 1 and restarts.possible:
            divided, pieces = _is_divided(_pieces(cues, restarts))
            if divided:
                threads = min(self._threads, most) // count
                yield from thin(self._side_by_side(pieces, count, threads))
                return
            cues = (cue for piece in pieces for cue in piece.cues)
        self._lanes.append(lane := _Lane(self._source, self._effort, self._threads))
        yield from lane.shrunk(thin(lane.decoder.frames(cues)))

    def _side_by_side(
        self, pieces: Iterable[_Piece], count: int, threads: int
    ) -> Iterator[tuple[float, Picture]]:
        """Each run goes to the lane that has least left to do."""
        waiting: deque[tuple[int, int, Future[list[tuple[float, Picture]]]]] = deque()

        def backlog(number: int) -> int:
            return sum(size for lane, size, work in waiting if lane == number and not work.done())

        def collect(room: int) -> Iterator[tuple[float, Picture]]:
            while sum(size for _, size, _ in waiting) > room:
                yield from waiting.popleft()[2].result()
                self._alive()

        with ExitStack() as stack:
            # A decoder learns much from its container, so each lane opens the file for itself.
            sources = [stack.enter_context(open_video(self._source.path)) for _ in range(count)]
            self._lanes += [_Lane(source, self._effort, threads) for source in sources]
            workers = [ThreadPoolExecutor(1) for _ in sources]
            for worker in workers:
                stack.callback(worker.shutdown, cancel_futures=True)
            number = 0
            for piece in pieces:
                work = workers[number].submit(self._lanes[number].work, piece)
                waiting.append((number, piece.size, work))
                yield from collect(min(count * _AHEAD, _MOST_AHEAD))
                if piece.ends_run:
                    number = min(range(count), key=backlog)
            yield from collect(0)


def _pieces(cues: Iterable[Cue], restarts: Restarts) -> Iterator[_Piece]:
    piece: list[Cue] = []
    size = run = 0
    for cue in cues:
        ends_run = restarts.at(cue.packet) and run >= _SHORTEST_RUN
        if ends_run or size >= _PIECE:
            yield _Piece(piece, size, ends_run)
            piece, size, run = [], 0, 0 if ends_run else run
        piece.append(cue)
        size, run = size + cue.packet.size + 3 * SIDE * SIDE, run + 1
    yield _Piece(piece, size, ends_run=True)


def _is_divided(pieces: Iterator[_Piece]) -> tuple[bool, Iterator[_Piece]]:
    """Whether a second run begins soon enough for lanes to pay; and all the pieces again."""
    seen: list[_Piece] = []
    for piece in pieces:
        seen.append(piece)
        if any(earlier.ends_run for earlier in seen[:-1]):
            return True, chain(iter(seen), pieces)
        if sum(earlier.size for earlier in seen) > _AHEAD:
            break
    return False, chain(iter(seen), pieces)
