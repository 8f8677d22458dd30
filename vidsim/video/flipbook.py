"""Pack a run of tiny grey pictures into a few bytes, as a raw H.264 stream.

At the same size a video codec keeps far more of a slow or still scene than coding each picture
alone would, and those are the scenes in which small changes tell one moment from another.
"""

from fractions import Fraction

import av
import numpy as np

from vidsim.arrays import Bytes
from vidsim.video.info import SIDE

COMPACT_BYTES, FINE_BYTES = 120, 320
"""The most that a picture takes on average. In a library, more would pass 4 MB an hour. A query can
afford more, and needs it when the copy is a small part of a busy frame."""

_RATE = 25  # x264 counts in whole kbit/s, which is too coarse at four pictures a second.
# Quiet scenes get as many bits as busy ones, and there are no B-frames, since any flicker would
# hide their faint motion.
_PARAMETERS = "crf=12:bframes=0:scenecut=0:cpu-independent=1:vbv-maxrate={0}:vbv-bufsize={0}"
_START_CODE = b"\0\0\1"
_ENCODER_BANNER = 6  # The type of unit in which x264 spends 600 bytes on its name and options.


def pack(pictures: Bytes, budget: int) -> bytes:
    """Encode (n, SIDE, SIDE) pictures in about `budget` bytes each, or fewer."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width = encoder.height = SIDE
    encoder.pix_fmt = "gray"
    encoder.time_base = Fraction(1, _RATE)
    encoder.framerate = Fraction(_RATE)
    encoder.thread_count = 1
    encoder.options = {
        "preset": "faster",
        "tune": "psnr",
        "x264-params": _PARAMETERS.format(budget * 8 * _RATE // 1000),
    }
    packets = []
    for number, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(picture, "gray")
        frame.pts = number
        packets += encoder.encode(frame)
    packets += encoder.encode(None)
    units = b"".join(map(bytes, packets)).split(_START_CODE)[1:]
    return b"".join(_START_CODE + unit for unit in units if unit[0] & 31 != _ENCODER_BANNER)


def unpack(data: bytes, count: int) -> Bytes:
    """Decode what `pack` made of `count` pictures. Raises ValueError for anything else."""
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    decoder.options = {"max_pixels": str(SIDE * SIDE)}
    try:
        packets = [*decoder.parse(data), *decoder.parse(None)][:count]
        frames = [frame for packet in [*packets, None] for frame in decoder.decode(packet)]
    except av.FFmpegError as error:
        raise ValueError("its thumbnails are damaged") from error
    if [(frame.width, frame.height) for frame in frames] != [(SIDE, SIDE)] * count:
        raise ValueError("its thumbnails are damaged")
    planes = (np.frombuffer(memoryview(frame.planes[0]), np.uint8) for frame in frames)
    return np.stack([plane.reshape(SIDE, -1)[:, :SIDE] for plane in planes])
