"""Notice what is missing from a container. Demuxers pass over most of it in silence."""

import re
from typing import Any

import av

from vidsim.video.files import open_input
from vidsim.video.limits import MAX_SECONDS
from vidsim.video.source import Source

_SHORTFALL = 1.0
"""Seconds by which a healthy file may fall short of the length in its header."""
_HOLE_BYTES = 2048
_HOLE_SECONDS = 0.1
"""A gap of both between two Matroska blocks is a loss. Either alone may be padding or a hold."""
_TS_PACKET_SIZES = (188, 192, 204)
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


class DamageWatch:
    """Is shown the packets of all streams, since sound may rightly outlast the picture."""

    def __init__(self, source: Source) -> None:
        self.hole = False
        """Whether the demuxer has had to skip a part of the file."""
        self._source = source
        self._contiguous = source.is_in("matroska")
        self._expected: int | None = None  # Where the next packet should begin.
        self._reached = 0.0

    def see(self, packet: "av.Packet[Any]") -> None:
        """Take the next packet."""
        if packet.pts is None:
            return
        tick = float(packet.time_base)
        if self._contiguous and packet.pos is not None:
            expected = self._expected or packet.pos
            leap = packet.pts * tick - self._reached
            self.hole |= packet.pos > expected + _HOLE_BYTES and leap > _HOLE_SECONDS
            # Packets may share a block, and a block may carry an alpha channel beside its packet.
            size = packet.size + sum(side.data_size for side in packet.iter_sidedata())
            self._expected = max(packet.pos, expected) + size
        self._reached = max(self._reached, (packet.pts + (packet.duration or 0)) * tick)

    def is_cut_short(self, end: float) -> bool:
        """Whether there should have been more, now that the video has ended at `end` seconds."""
        source, container, stream = self._source, self._source.container, self._source.stream
        if source.is_in("mov"):
            index = stream.index_entries
            return len(index) > 0 and index[-1].pos + index[-1].size > source.size
        if source.is_in("mpegts"):
            return all(source.size % size for size in _TS_PACKET_SIZES)
        if source.is_in("asf"):
            return _asf_size(source.path) > source.size
        if source.is_in("avi"):  # FFmpeg scales the duration of a short AVI, but not its count.
            declared = 0 if _ends_in_avi_index(source) else stream.frames * float(stream.time_base)
        elif container.duration_estimation_method == "stream":
            declared = (container.duration or 0) / av.time_base
        else:
            return False
        # A writer that could not seek back to the header may have left a huge number in it.
        return max(self._reached, end) + _SHORTFALL < declared <= MAX_SECONDS


def _ends_in_avi_index(source: Source) -> bool:
    """Such a file is whole, though it may count empty frames that hold its last picture."""
    with open_input(source.path) as file:
        file.seek(source.size - 16)
        return bool(re.match(rb"\d\d(dc|db|wb)", file.read(4)))


def _asf_size(path: str) -> int:
    """The size in a WMV file's header. FFmpeg drops the duration of one that falls short of it."""
    with open_input(path) as file:
        properties = file.read(1 << 16).partition(_ASF_FILE_PROPERTIES)[2]
    return int.from_bytes(properties[24:32], "little")
