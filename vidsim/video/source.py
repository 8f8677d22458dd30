"""Open a video file so that FFmpeg reads that file and no other."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition

from vidsim.errors import InputError
from vidsim.video import limits
from vidsim.video.files import open_input, size_of

# Real containers only: no playlist or script, which names other files, and no text or picture.
_CONTAINERS = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,apng,webp_anim,h264,hevc,m4v,mxf,"
    "dv,ivf,nut,rm,wtv,yuv4mpegpipe"
)
_GUARD = {"protocol_whitelist": "none", "format_whitelist": _CONTAINERS}
_FOLLOW_STREAM_IDS = {"merge_pmt_versions": "1"}  # Other containers than MPEG-TS warn of this.
_DECODER_OPTIONS = {"max_pixels": str(limits.MAX_PIXELS)}


@dataclass(frozen=True)
class Source:
    """An open file, and the stream in it that is the video."""

    path: str
    size: int
    container: InputContainer
    stream: av.VideoStream

    @property
    def origin(self) -> float:
        """The timestamp, in seconds, that a player shows as 0:00."""
        return (self.container.start_time or 0) / av.time_base

    def is_in(self, *containers: str) -> bool:
        """Whether the container is one of these, by FFmpeg's first name for it."""
        return self.container.format.name.partition(",")[0] in containers


@contextmanager
def open_video(path: str | os.PathLike[str]) -> Iterator[Source]:
    """Open a file that has a video within the limits. Raises InputError."""
    with open_input(path) as file, _open(path, file) as container:
        source = Source(os.fspath(path), size_of(file), container, _video(path, container))
        if _is_too_large(source):
            raise InputError(path, limits.TOO_LARGE)
        if _is_too_long(source):
            raise InputError(path, limits.TOO_LONG)
        yield source


def _open(path: str | os.PathLike[str], file: BinaryIO) -> InputContainer:
    # FFmpeg decodes a frame or more to learn about a stream, which an MP4's header makes needless.
    is_mp4 = file.read(8).endswith(b"ftyp")
    file.seek(0)
    options = _DECODER_OPTIONS | ({"skip_frame": "all"} if is_mp4 else {})
    try:
        container = av.open(file, "r", options=options, container_options=_GUARD)
        if container.format.name != "mpegts":
            return container
        container.close()
        file.seek(0)
        return av.open(file, "r", options=options, container_options=_GUARD | _FOLLOW_STREAM_IDS)
    except (av.FFmpegError, OSError, ValueError) as error:
        cause = "a damaged or unfinished MP4" if is_mp4 else "not a video, or too damaged to open"
        raise InputError(path, f"it is {cause}") from error


def _video(path: str | os.PathLike[str], container: InputContainer) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError(path, "it is not a video: it has no moving picture")
    best = container.streams.best("video")
    stream = next((stream for stream in streams if stream is best), streams[0])
    if not stream.cctx:
        raise InputError(path, "its video codec is not supported")
    stream.cctx.options = dict(_DECODER_OPTIONS)
    return stream


def _is_too_large(source: Source) -> bool:
    """FFmpeg forgets a size that is past `max_pixels`; only a stream may not have told it yet."""
    pixels = source.stream.cctx.width * source.stream.cctx.height
    streamed = source.is_in("mpegts", "mpeg", "mpegvideo", "flv", "h264", "hevc", "m4v", "wtv")
    return pixels > limits.MAX_PIXELS or not (pixels or streamed)


def _is_too_long(source: Source) -> bool:
    """Headers lie, so one that claims too much is checked by seeking to the limit."""
    container, limit = source.container, source.origin + limits.MAX_SECONDS
    if (container.duration or 0) / av.time_base <= max(limit, limits.MAX_SECONDS):
        return False
    try:
        container.seek(round(limit * av.time_base))
        reached = (next(container.demux(source.stream)).pts or 0) * float(source.stream.time_base)
        container.seek(container.start_time or 0)
    except av.FFmpegError:
        return False
    return reached > limit - limits.MAX_SECONDS / 2
