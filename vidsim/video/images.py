"""Read a still image, to search for as if it were a video of one frame."""

import os
from contextlib import suppress
from typing import BinaryIO

import av
import cv2
import numpy as np

from vidsim.arrays import Bytes
from vidsim.errors import InputError
from vidsim.video.facts import codec_name
from vidsim.video.files import open_input, size_of
from vidsim.video.identity import content_id
from vidsim.video.info import SIDE, VideoInfo
from vidsim.video.limits import MAX_IMAGE_PIXELS

_FORMATS = "bmp_pipe,jpeg_pipe,png_pipe,apng,tiff_pipe,webp_pipe,webp_anim,mov"


def read_image(path: str | os.PathLike[str]) -> tuple[Bytes, VideoInfo]:
    """The (SIDE, SIDE, 3) RGB picture, upright by its EXIF tag. Raises InputError."""
    with open_input(path) as file:
        codec = _check(path, file)
        file.seek(0)
        picture = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR)
        size = size_of(file)
    if picture is None:
        raise InputError(path, "the image is damaged")
    small = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(small[..., ::-1], np.uint8), VideoInfo(
        duration=0.0,
        width=picture.shape[1],
        height=picture.shape[0],
        codec=codec,
        size=size,
        bit_rate=0,
        frame_rate=None,
        content_id=content_id(path),
    )


def _check(path: str | os.PathLike[str], file: BinaryIO) -> str:
    """Name the image's codec, if it is within the limit and whole.

    FFmpeg is asked because OpenCV has no limit to set, and prints its complaints on the terminal.
    """
    guard = {"protocol_whitelist": "none", "format_whitelist": _FORMATS}
    options = {"max_pixels": str(MAX_IMAGE_PIXELS), "skip_frame": "all"}
    try:
        container = av.open(_Nameless(file), "r", options=options, container_options=guard)
    except (av.FFmpegError, OSError) as error:
        raise InputError(path, "it is not an image, or too damaged to open") from error
    with container, suppress(av.FFmpegError):
        for stream in container.streams.video[:1]:
            if stream.cctx:
                stream.cctx.options = {"max_pixels": str(MAX_IMAGE_PIXELS)}
                stream.cctx.thread_count = 1
                if next(container.decode(stream), None):
                    return codec_name(stream)
    limit = f"{MAX_IMAGE_PIXELS // 10**6} megapixels"
    raise InputError(path, f"the image is damaged, or larger than the limit, {limit}")


class _Nameless:
    """A file without its name, from which FFmpeg would guess a format or a numbered series."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell
