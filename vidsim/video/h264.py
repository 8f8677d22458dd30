"""Find the packets of an H.264 stream at which another decoder could take over."""

from collections.abc import Iterator
from typing import Any

import av

_IDR = 5
_PARAMETERS = frozenset({7, 8})  # The units that describe the sequence and its pictures.
_FULL_CHROMA = 244  # A profile that FFmpeg decodes by the version of x264 in the first packet.


class Restarts:
    """Is shown every packet in turn. It finds none in a stream that is not as MP4 stores it.

    The mark of a key frame is not enough: frames after one may be built on frames before it.
    """

    def __init__(self, stream: av.VideoStream) -> None:
        header = stream.cctx.extradata or b""
        as_mp4 = stream.cctx.name == "h264" and len(header) > 4 and header[0] == 1
        self.possible = as_mp4 and header[1] != _FULL_CHROMA
        self._length_bytes = header[4] % 4 + 1 if self.possible else 0
        self._redefined = False  # Whether the header's parameters no longer hold.

    def at(self, packet: "av.Packet[Any]") -> bool:
        """Whether the packet, and all that follow it, need no earlier one."""
        kinds = set(self._kinds(memoryview(packet)))
        self._redefined |= bool(kinds & _PARAMETERS) or packet.has_sidedata("new_extradata")
        return _IDR in kinds and (not self._redefined or kinds >= _PARAMETERS)

    def _kinds(self, data: memoryview) -> Iterator[int]:
        while len(data) > self._length_bytes:
            length, data = int.from_bytes(data[: self._length_bytes]), data[self._length_bytes :]
            if not length:
                return
            yield data[0] & 31
            data = data[length:]
