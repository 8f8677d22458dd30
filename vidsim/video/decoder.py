"""Decode packets, surviving the bad ones and doing no more work than is asked for."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain
from typing import Any

import av

from vidsim.video import skipping
from vidsim.video.packets import Cue

TimedFrame = tuple[float, av.VideoFrame]

_LARGE = 500_000
"""Pixels. Larger pictures skip the deblocking filter and more of their frames. In smaller ones the
loss would show even after shrinking, and little time would be saved."""
_DRIFT_PIXELS = 1_000_000
_DRIFT_SECONDS = 3.0
"""How long H.264 of more pixels than that may drift. A few grey levels buy a third of the time."""
_SMOOTH_RATE = 20
"""Frames a second from which AV1 can spare the frames that nothing is built on."""
_THREAD_PIXELS = 70_000_000
"""Each decoding thread holds a picture. This bounds their pixels, and so the memory."""
_MAX_THREADS = 16
_SOMETIMES_INTRA = {"h264", "hevc", "mpeg2video"}  # Cameras write these with key frames only.
_ONE_REFERENCE = b" ref=1 "  # In x264's banner: no P-frame is built on a B-frame.
_TICKS = 1_000_000  # A second, in the stamps by which times pass through the decoder.


class Effort(Enum):
    """How much of a video to decode."""

    EVERYTHING = auto()
    ENOUGH = auto()
    QUICK = auto()


def cores() -> int:
    """How many this process may use."""
    from loky import cpu_count

    return int(cpu_count())


def most_threads(stream: av.VideoStream) -> int:
    """How many threads may decode a stream, however many cores there are."""
    return min(_MAX_THREADS, max(2, _THREAD_PIXELS // _pixels(stream)))


def chosen(packets: Iterable[Cue], stream: av.VideoStream, effort: Effort) -> Iterator[Cue]:
    """The packets that an effort calls for, with those marked that the decoder may skip."""
    cues, pixels, codec = iter(packets), _pixels(stream), stream.cctx.codec
    if effort is Effort.EVERYTHING or (first := next(cues, None)) is None:
        return cues
    plan = skipping.without_b_frames(skipping.groups(chain([first], cues)))
    if codec.name == "h264" and pixels > _LARGE:
        if _ONE_REFERENCE in bytes(first.packet):
            plan = skipping.without_b_references(plan)
        elif effort is Effort.QUICK:
            plan = skipping.without_quiet_b_references(plan, 2 * skipping.QUICK_GAP)
        elif pixels > _DRIFT_PIXELS:
            plan = skipping.without_quiet_b_references(plan, _DRIFT_SECONDS)
    if codec.name == "vp9" and pixels > _LARGE:
        plan = skipping.without_vp9_filter(plan)
    if effort is Effort.QUICK:
        return chain.from_iterable(skipping.key_frames(plan))
    if codec.intra_only or codec.name in _SOMETIMES_INTRA:
        plan = skipping.without_spare_key_frames(plan)
    if pixels > _LARGE:
        plan = skipping.without_tails(plan)
    return chain.from_iterable(plan)


class Decoder:
    """Decodes one stream. The frames of a healthy one are the same with any number of threads."""

    def __init__(self, stream: av.VideoStream, effort: Effort, threads: int) -> None:
        self.errors = 0
        """How many packets or frames have proved to be damaged."""
        self._context = context = stream.cctx
        self._started = False
        if threads > 1 and threads >= cores():
            threads *= 4  # A skipped packet takes a thread's turn, which would leave cores idle.
        context.thread_count = min(threads, most_threads(stream))
        context.thread_type = "AUTO"
        if effort is not Effort.EVERYTHING:
            context.options["export_side_data"] = "film_grain"  # And so do not paint it on.
            if _pixels(stream) > _LARGE:
                context.options["skip_loop_filter"] = "all"
            # AV1 hides its reordering, and its decoder reads this setting only when it starts.
            if context.name == "libdav1d" and (stream.guessed_rate or 0) >= _SMOOTH_RATE:
                context.skip_frame = "NONREF"
        self._usual = context.skip_frame

    def frames(self, cues: Iterable[Cue], *, more: bool = False) -> Iterator[TimedFrame]:
        """Frames in the order of showing, each with the time of its packet.

        If there are `more` packets to follow these, the last few frames come with those.
        """
        for cue in cues:
            if cue.fresh:
                yield from self._drain()
            # A recording may begin anywhere, so errors before its first key frame are no damage.
            self._started |= cue.key
            self._context.skip_frame = cue.skip or self._usual
            cue.packet.pts = round(cue.time * _TICKS)
            yield from self._decode(cue.packet)
        if not more:
            yield from self._drain()

    def _drain(self) -> Iterator[TimedFrame]:
        yield from self._decode(None)
        self._context.flush_buffers()

    def _decode(self, packet: "av.Packet[Any] | None") -> Iterator[TimedFrame]:
        try:
            frames = self._context.decode(packet)
        except av.FFmpegError:
            self.errors += self._started
            return
        for frame in frames:
            self.errors += self._started and (frame.is_corrupt or bool(frame.decode_error_flags))
            if frame.pts is not None:
                yield frame.pts / _TICKS, frame


def _pixels(stream: av.VideoStream) -> int:
    return max(1, stream.cctx.width * stream.cctx.height)
