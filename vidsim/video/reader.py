"""One pass over a video file: small, upright, timed frames, and then the facts about it."""

import bisect
import math
from collections.abc import Iterator

import numpy as np

from vidsim.arrays import Bytes, Doubles
from vidsim.errors import InputError
from vidsim.progress import Progress, unwatched
from vidsim.video import facts, limits, skipping
from vidsim.video.decoder import Effort, chosen
from vidsim.video.identity import content_id
from vidsim.video.info import VideoInfo
from vidsim.video.lanes import Lanes
from vidsim.video.packets import Packets
from vidsim.video.source import Source
from vidsim.video.timeline import REORDER

BATCH = 128
"""Frames handed on together. Larger batches spread the cost of each call, but take memory."""


class Reader:
    """Reads an open video once: first `batches`, and when those have run out, `info`."""

    def __init__(
        self,
        source: Source,
        effort: Effort = Effort.ENOUGH,
        *,
        threads: int = 1,
        progress: Progress = unwatched,
    ) -> None:
        self._source = source
        self._effort = effort
        self._packets = Packets(source, progress)
        self._lanes = Lanes(source, effort, threads, self._packets.report)
        self._size = (0, 0)
        self._last = 0.0

    def batches(self) -> Iterator[tuple[Doubles, Bytes]]:
        """(n,) rising seconds with their (n, SIDE, SIDE, 3) RGB frames. Raises InputError.

        The decoder's order of pictures is always right, but in some files the times come out
        shuffled. So the times alone are sorted, and the last few wait for the next batch.
        """
        times: list[float] = []
        pictures: list[Bytes] = []
        latest = -math.inf
        for time, picture in self._pictures():
            if time > latest and time not in times[-REORDER:]:
                bisect.insort(times, time)
                pictures.append(picture)
            if len(times) == BATCH + REORDER:
                yield np.array(times[:BATCH]), np.stack(pictures[:BATCH])
                latest = times[BATCH - 1]
                del times[:BATCH], pictures[:BATCH]
        if not times:
            sized = self._source.stream.cctx.width
            cause = "no frame of it could be decoded" if sized else limits.TOO_LARGE
            raise InputError(self._source.path, cause)
        self._last = times[-1]
        yield np.array(times), np.stack(pictures)

    def info(self) -> VideoInfo:
        """What the file's headers say, and what reading it showed."""
        source, packets = self._source, self._packets
        duration, damage = packets.timeline.end, packets.damage()
        if self._lanes.errors:
            damage = damage or "it is damaged: some frames could not be decoded"
            gap = skipping.QUICK_GAP if self._effort is Effort.QUICK else skipping.MAX_GAP
            duration = min(duration, self._last + gap)
        return VideoInfo(
            duration=duration,
            width=self._size[0],
            height=self._size[1],
            codec=facts.codec_name(source.stream),
            size=source.size,
            bit_rate=round(8 * packets.bytes / packets.timeline.end),
            frame_rate=facts.frame_rate(source, packets.first_times),
            content_id=content_id(source.path),
            timecode=facts.timecode(source),
            tracks=facts.tracks(source),
            splices=tuple(packets.timeline.splices),
            damage=damage,
        )

    def _pictures(self) -> Iterator[tuple[float, Bytes]]:
        cues = chosen(self._packets, self._source.stream, self._effort)
        first = None  # Some files give the orientation with their first frame only.
        for time, picture in self._lanes.pictures(cues):
            first = first or picture
            self._size = first.shown_size
            yield max(time, 0), first.orientation.apply(picture.pixels)
