"""Read a video's packets, past any damage, and give each its time."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import av
from av.stream import Discard

from vidsim.errors import InputError
from vidsim.progress import Progress, unwatched
from vidsim.video import limits
from vidsim.video.damage import DamageWatch
from vidsim.video.source import Source
from vidsim.video.timeline import LOOKAHEAD, Stamp, Timeline

BUFFER_BYTES = 32 << 20
"""No step reads further ahead than this, so that memory stays flat whatever the bit rate."""
_MAX_ERRORS = 10_000
"""Failed reads in a row. A healthy Ogg file can have hundreds; a hopeless one never ends."""
_USUAL_RATE = 25
_PROGRESS_PACKETS = 32


@dataclass(slots=True)
class Cue:
    """A packet, when it is shown, and what the decoder should do with it."""

    packet: "av.Packet[Any]"
    time: float
    key: bool
    skip: Literal["NONREF", "BIDIR"] | None = None
    """Skip it if no other frame is built on it, or if it is a B-frame."""
    fresh: bool = False
    """Packets before this key frame were left out, so the decoder must start afresh."""


class Packets:
    """One pass over a video stream. The attributes describe what has been read so far."""

    def __init__(self, source: Source, progress: Progress = unwatched) -> None:
        self.timeline = Timeline(source.origin, broadcast=source.is_in("mpegts", "mpeg"))
        self.bytes = 0
        self.first_times: list[float] = []
        self._source = source
        self._progress = progress
        self._share = 0.0
        self._stuck = False
        self._watch = DamageWatch(source)

    def __iter__(self) -> Iterator[Cue]:
        """The packets in the order of decoding. Raises InputError past the limit on length."""
        stream = self._source.stream
        tick, step = float(stream.time_base), 1 / float(stream.guessed_rate or _USUAL_RATE)
        packets: deque[av.Packet[Any]] = deque()
        stamps: deque[Stamp] = deque()
        held = 0
        for packet in self._read():
            ticks = packet.dts if packet.pts is None else packet.pts
            duration = max(packet.duration or 0, 0) * tick or step
            stamps.append(Stamp(ticks and ticks * tick, duration, packet.is_keyframe))
            packets.append(packet)
            held += packet.size
            while len(packets) > LOOKAHEAD or held > BUFFER_BYTES:
                held -= packets[0].size
                yield from self._cue(packets.popleft(), stamps.popleft(), stamps)
        while packets:
            yield from self._cue(packets.popleft(), stamps.popleft(), stamps)

    def report(self) -> None:
        """Tell the watcher how much has been read."""
        self._progress(self._share)

    def damage(self) -> str | None:
        """What was found missing from the container, once all of it has been read."""
        if self._stuck or self._watch.is_cut_short(self.timeline.end):
            return f"it is cut short: only the first {self.timeline.end:.1f} s could be read"
        return "it is damaged: a part in the middle could not be read" if self._watch.hole else None

    def _cue(self, packet: "av.Packet[Any]", stamp: Stamp, later: deque[Stamp]) -> Iterator[Cue]:
        if packet.is_discard:  # An edit list hides it, but other frames may be built on it.
            yield Cue(packet, (stamp.time or 0) - self._source.origin, stamp.key)
            return
        time = self.timeline.place(stamp, later)
        if self.timeline.end > limits.MAX_SECONDS:
            raise InputError(self._source.path, limits.TOO_LONG)
        self.bytes += packet.size
        if len(self.first_times) < LOOKAHEAD:
            self.first_times.append(time)
        if packet.size:  # An empty one only repeats the last picture.
            yield Cue(packet, time, stamp.key)

    def _read(self) -> Iterator["av.Packet[Any]"]:
        """The video's packets. The other streams are watched only for signs of damage."""
        source, video = self._source, self._source.stream.index
        if source.is_in("mov"):
            for stream in source.container.streams:
                stream.discard = Discard.default if stream.index == video else Discard.all
        for number, packet in enumerate(self.demux()):
            self._watch.see(packet)
            if number % _PROGRESS_PACKETS == 0:
                self._share = max(self._share, min((packet.pos or 0) / source.size, 1))
                self.report()
            if packet.stream_index == video and (packet.size or packet.pts is not None):
                yield packet

    def demux(self) -> Iterator["av.Packet[Any]"]:
        """Every packet. After an error, demuxing resumes where it stopped."""
        errors = 0
        while errors < _MAX_ERRORS:
            try:
                for packet in self._source.container.demux():
                    errors = 0
                    yield packet
            except av.FFmpegError:
                errors += 1
            else:
                return
        self._stuck = True
