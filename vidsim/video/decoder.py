"""Decode packets, surviving the bad ones and doing no more work than is asked for."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any

import av

from vidsim.video import skipping
from vidsim.video.packets import Cue

_TICKS = 1_000_000  # A second, in the stamps by which times pass through the decoder.
_UNFILTERED_PIXELS = 500_000
"""Larger pictures skip the deblocking filter, whose absence is too fine to show once they are
shrunk. In smaller ones it would show, and little time would be saved."""
_SMOOTH_RATE = 20
"""Frames a second from which AV1 can spare the frames that nothing is built on."""
_THREAD_PIXELS = 70_000_000
"""Each decoding thread holds a picture. This bounds their pixels, and so the memory."""
_MAX_THREADS = 16
_INTRA_PROFILES = {"h264", "hevc", "mpeg2video"}  # Cameras write these with key frames only.


class Effort(Enum):
    """How much of a video to decode."""

    EVERYTHING = auto()
    ENOUGH = auto()
    QUICK = auto()


class Decoder:
    """Decodes one stream. Its frames are the same with any number of threads."""

    def __init__(self, stream: av.VideoStream, effort: Effort, threads: int) -> None:
        self.errors = 0
        """How many packets or frames have proved to be damaged."""
        self._effort = effort
        self._context = context = stream.cctx
        self._started = False
        pixels = max(1, context.width * context.height)
        # A skipped packet takes a thread's turn, so it takes more threads to keep the cores busy.
        most = min(_MAX_THREADS, max(2, _THREAD_PIXELS // pixels))
        context.thread_count = 1 if threads == 1 else min(3 * threads, most)
        context.thread_type = "AUTO"
        if effort is not Effort.EVERYTHING:
            context.options["export_side_data"] = "film_grain"  # And so do not paint it on.
            if pixels > _UNFILTERED_PIXELS:
                context.options["skip_loop_filter"] = "all"
            # AV1 hides its reordering, and its decoder reads this setting only when it starts.
            if context.name == "libdav1d" and (stream.guessed_rate or 0) >= _SMOOTH_RATE:
                context.skip_frame = "NONREF"

    def frames(self, cues: Iterable[Cue]) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames in the order of showing, each with the time of its packet."""
        usual = self._context.skip_frame
        for cue in self._plan(iter(cues)):
            if cue.fresh:
                yield from self._drain()
            # A recording may begin anywhere, so errors before its first key frame are no damage.
            self._started |= cue.packet.is_keyframe
            self._context.skip_frame = "NONREF" if cue.optional else usual
            cue.packet.pts = round(cue.time * _TICKS)
            yield from self._decode(cue.packet)
        yield from self._drain()

    def _plan(self, cues: Iterator[Cue]) -> Iterator[Cue]:
        if self._effort is Effort.EVERYTHING:
            return cues
        if self._effort is Effort.QUICK:
            return skipping.key_frames(skipping.without_b_frames(cues))
        if self._context.codec.intra_only or self._context.name in _INTRA_PROFILES:
            cues = skipping.without_spare_key_frames(cues)
        return skipping.without_b_frames(cues)

    def _drain(self) -> Iterator[tuple[float, av.VideoFrame]]:
        yield from self._decode(None)
        self._context.flush_buffers()

    def _decode(self, packet: "av.Packet[Any] | None") -> Iterator[tuple[float, av.VideoFrame]]:
        try:
            frames = self._context.decode(packet)
        except av.FFmpegError:
            self.errors += self._started
            return
        for frame in frames:
            self._started = True
            self.errors += frame.is_corrupt or bool(frame.decode_error_flags)
            if frame.pts is not None:
                yield frame.pts / _TICKS, frame
