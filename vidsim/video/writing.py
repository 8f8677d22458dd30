"""Write frames to a video file, for the demo and the tests."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

import av

from vidsim.arrays import Bytes

_X264 = {"preset": "veryfast", "x264-params": "cpu-independent=1"}  # The same bytes every time.


def write_video(
    path: str | os.PathLike[str],
    frames: Iterable[Bytes],
    *,
    fps: float | Fraction = 25,
    codec: str = "libx264",
    pixel_format: str = "yuv420p",
    options: Mapping[str, str] | None = None,
) -> None:
    """Encode (height, width, 3) RGB frames of one size. The suffix chooses the container.

    `options` are the encoder's, such as `{"crf": "30"}`.
    """
    with av.open(Path(path).absolute(), "w") as container:
        stream = container.add_stream(codec, Fraction(fps).limit_denominator(1001))
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.pix_fmt = pixel_format
        encoder.thread_count = 1
        encoder.options = dict(_X264) if codec == "libx264" else {}
        encoder.options.update(options or {})
        for number, picture in enumerate(frames):
            if number == 0:
                encoder.height, encoder.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = number
            container.mux(stream.encode(frame.reformat(format=pixel_format, threads=1)))
        container.mux(stream.encode(None))
