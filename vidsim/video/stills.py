"""Frames at chosen times, for people to look at."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

import av

from vidsim.arrays import Bytes
from vidsim.errors import InputError
from vidsim.video import facts, skipping
from vidsim.video.decoder import Decoder, Effort, TimedFrame
from vidsim.video.orientation import orientation_of
from vidsim.video.packets import Packets
from vidsim.video.shrinker import Shrinker
from vidsim.video.source import Source, open_video

_ROUNDING = 0.002  # Seconds by which a container may have moved a frame's time.
_WIDEST = 16  # Times the height.


def frames_at(path: str | os.PathLike[str], times: Sequence[float], *, height: int) -> list[Bytes]:
    """The upright RGB picture on the screen at each time, `height` rows tall. Raises InputError."""
    wanted = sorted({0, *times})  # Some files give the orientation with their first frame only.
    pictures: dict[float, Bytes] = {}
    with open_video(path) as source:
        shrink = None
        for time, frame in _showing(source, wanted):
            if shrink is None:
                shown = facts.shown_size(source, frame)
                width = min(max(1, round(height * shown[0] / shown[1])), _WIDEST * height)
                shrink = Shrinker(width, height, orientation_of(frame))
            pictures[time] = shrink(frame).copy()
    if any(time not in pictures for time in times):
        raise InputError(path, "a frame of it could not be decoded")
    return [pictures[time] for time in times]


def _showing(source: Source, times: list[float]) -> Iterator[TimedFrame]:
    """Each of some rising times, with the frame that is on the screen then.

    A file with no index is read from its start, as a seek would be misled by the very timestamps
    that `Timeline` repairs. Either way, only the packets that lead up to a time are decoded.
    """
    decoder = Decoder(source.stream, Effort.EVERYTHING, threads=1)
    indexed = source.is_in("mov", "matroska", "avi")
    for run in ([time] for time in times) if indexed else [times]:
        if run[0] > 0:
            with suppress(av.FFmpegError):
                source.container.seek(round((source.origin + run[0]) * av.time_base))
        left = deque(run)
        plan = skipping.leading_to(skipping.groups(Packets(source)), [t + _ROUNDING for t in run])
        for end, frame in _with_ends(decoder.frames(chain.from_iterable(plan))):
            while left and left[0] + _ROUNDING < end:
                yield left.popleft(), frame


def _with_ends(frames: Iterable[TimedFrame]) -> Iterator[TimedFrame]:
    """Each frame with the time at which the next one replaces it."""
    showing = None
    for time, frame in frames:
        if showing:
            yield time, showing
        showing = frame
    if showing:
        yield float("inf"), showing
