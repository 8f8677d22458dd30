"""Odd and broken video files, made from healthy ones, and a plain way to read them back."""

import random
from functools import cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc

from vidsim.video.decoder import Effort
from vidsim.video.info import SIDE, VideoInfo
from vidsim.video.reader import Reader
from vidsim.video.source import open_video
from vidsim.video.synthetic import film

SIZE = (160, 96)


class Reading(NamedTuple):
    times: np.ndarray
    frames: np.ndarray
    info: VideoInfo


def read(path, effort=Effort.ENOUGH, threads=1):
    with open_video(path) as source:
        reader = Reader(source, effort, threads=threads)
        times, frames = zip(*reader.batches(), strict=True)
        return Reading(np.concatenate(times), np.concatenate(frames), reader.info())


def shrunk(picture):
    return cv2.resize(np.ascontiguousarray(picture), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def difference(a, b):
    """The mean absolute difference of two pictures, or of each pair in two stacks."""
    return abs(np.asarray(a, int) - b).mean(axis=(-1, -2, -3))


def lateness(reading, fps=25):
    """By how many seconds each frame's time is later than its picture's place in 4 s of film 1."""
    frames, truth = reading.frames.reshape(len(reading.times), -1).astype(float), _film(fps)
    places = ((truth**2).sum(axis=1) - 2 * frames @ truth.T).argmin(axis=1)
    return reading.times - places / fps


@cache
def _film(fps):
    return np.array([shrunk(frame).ravel() for frame in film(1, 4, fps=fps, size=SIZE)], float)


def remux(source, target, *, retime=None, prepare=None, keep=None, **opening):
    """Copy a video's packets to another file.

    `retime(number, seconds)` gives each packet's new time, and `keep(number)` says whether it is
    copied. `prepare(container, stream)` may change the new file before the first packet.
    """
    with av.open(source) as old, av.open(target, "w", **opening) as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        if prepare:
            prepare(new, stream)
        for number, packet in enumerate(p for p in old.demux(video=0) if p.size):
            if retime:
                tick = float(packet.time_base)
                packet.pts = round(retime(number, packet.pts * tick) / tick)
                packet.dts = round(retime(None, packet.dts * tick) / tick)
            if not keep or keep(number):
                packet.stream = stream
                new.mux(packet)
    return target


def encode(path, frames, *, times=None, codec="libx264", options=None, **attributes):
    """Encode PyAV frames as they are, at `times` or 25 a second. `attributes` are the encoder's."""
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, 25, options or {})
        first = frames[0]
        shape = {"width": first.width, "height": first.height, "pix_fmt": first.format.name}
        for name, value in (shape | {"thread_count": 1} | attributes).items():
            setattr(stream.cctx, name, value)
        for number, frame in enumerate(frames):
            frame.pts = number if times is None else round(times[number] * 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def converted(pictures, pixel_format="yuv420p", **conversion):
    """RGB pictures as PyAV frames."""
    frames = (av.VideoFrame.from_ndarray(picture, "rgb24") for picture in pictures)
    return [frame.reformat(format=pixel_format, threads=1, **conversion) for frame in frames]


def as_hdr(path, pictures, transfer):
    """Encode SDR pictures as 10-bit BT.2020 with the PQ or HLG transfer."""
    gamut = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
    curve = _pq if transfer == ColorTrc.SMPTE2084 else _hlg
    signals = (65535 * curve((picture / 255) ** 2.4 @ gamut.T) for picture in pictures)
    deep = (av.VideoFrame.from_ndarray(signal.astype(np.uint16), "rgb48le") for signal in signals)
    frames = [f.reformat(format="yuv420p10le", dst_colorspace="BT2020", threads=1) for f in deep]
    tags = {"color_trc": transfer, "color_primaries": ColorPrimaries.BT2020, "colorspace": 9}
    return encode(path, frames, options={"crf": "8"}, **tags)


def _pq(light):
    power = (light * 203 / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def _hlg(light):
    display = light * 203 / 1000
    scene = display * (display @ [0.2627, 0.678, 0.0593] + 1e-9)[..., None] ** (-1 / 6)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def add_silence(container, seconds, codec="aac", **tags):
    """Add a sound track to a file that is being written, after all of its other streams."""
    stream = container.add_stream(
        codec, 48000, {"strict": "experimental"} if codec == "vorbis" else {}, layout="stereo"
    )
    stream.metadata.update(tags)
    sound = av.AudioFrame.from_ndarray(np.zeros((2, seconds * 48000), np.float32), "fltp", "stereo")
    sound.sample_rate, sound.pts = 48000, 0
    container.mux([*stream.encode(sound), *stream.encode(None)])


def truncate(path, share=0.5):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def overwrite(path, start, stop, *, noise=False):
    """Replace the bytes between two shares of a file with zeros or noise."""
    data = bytearray(path.read_bytes())
    start, stop = int(len(data) * start), int(len(data) * stop)
    data[start:stop] = random.Random(1).randbytes(stop - start) if noise else bytes(stop - start)
    path.write_bytes(data)
    return path
