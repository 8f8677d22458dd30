"""One sound track of a file, as a stream of samples on the clock of its picture."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import av
import numpy as np

from vidsim.arrays import Floats
from vidsim.errors import InputError
from vidsim.progress import Progress, unwatched
from vidsim.video.limits import MAX_SECONDS
from vidsim.video.packets import Packets
from vidsim.video.source import Source, open_video

SAMPLE_RATE = 16_000
"""Enough for speech and most of music, and within what nearly every codec keeps."""
_BLOCK = 2 * SAMPLE_RATE
_MAX_BAD_PACKETS = 40
"""About a second of sound. A file cut from a broadcast begins with a few."""


def samples(
    path: str | os.PathLike[str], track: int, *, mono: bool, progress: Progress = unwatched
) -> Iterator[Floats]:
    """Blocks of (1 or 2, n) samples of the sound track with that number. Raises InputError."""
    with open_video(path) as source:
        frames = _frames(source, track, progress)
        try:
            first = next(frames)
            yield from _silence(1 if mono else 2, (first.time or 0) - source.origin)
            # A broadcast changes between stereo and surround, which one resampler cannot follow.
            for _, run in groupby(chain([first], frames), _kind):
                yield from _resampled(run, "mono" if mono else "stereo")
        except (av.FFmpegError, IndexError, StopIteration, ValueError) as error:
            raise InputError(path, "its sound cannot be decoded") from error


def _frames(source: Source, track: int, progress: Progress) -> Iterator[av.AudioFrame]:
    stream = source.container.streams.audio[track]
    bad = 0
    for packet in Packets(source).demux():
        if packet.pos is not None:
            progress(min(packet.pos / source.size, 1))
        if packet.stream_index != stream.index:
            continue
        try:
            yield from stream.decode(packet)
        except av.FFmpegError:
            bad += 1
            if bad > _MAX_BAD_PACKETS:
                raise


def _resampled(frames: Iterable[av.AudioFrame], layout: str) -> Iterator[Floats]:
    resampler = av.AudioResampler("fltp", layout, SAMPLE_RATE, frame_size=_BLOCK)
    for frame in chain(frames, [None]):
        for block in resampler.resample(frame):
            yield np.asarray(block.to_ndarray(), np.float32)


def _kind(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _silence(channels: int, seconds: float) -> Iterator[Floats]:
    count = round(min(seconds, MAX_SECONDS) * SAMPLE_RATE)
    for start in range(0, count, _BLOCK):
        yield np.zeros((channels, min(_BLOCK, count - start)), np.float32)
