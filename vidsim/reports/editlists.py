"""Edit lists for an editor's software, through OpenTimelineIO."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vidsim.reports.text import safe
from vidsim.video.info import VideoInfo

_ASSUMED_RATE = 25.0  # For a file that states none.
_WHOLE_RATES = (24, 25, 30, 48, 50, 60)  # Those that timecode counts in.
_NTSC_RATES = tuple(rate * 1000 / 1001 for rate in (24, 30, 60))


@dataclass(frozen=True, kw_only=True)
class Cut:
    """A run of a source, and its place in the edit. Times are seconds from the start of each."""

    source: str
    info: VideoInfo
    source_start: float
    """The moment of the source that the edit shows at `start`."""
    start: float
    end: float
    speed: float = 1.0
    """Source seconds for each second of the edit; negative to run backwards."""


def write_edit_lists(
    title: str, info: VideoInfo, cuts: Iterable[Cut], *, otio: Path | None, edl: Path | None
) -> None:
    """Write the edit that `cuts` make, as long as `info` and at its rate, to the files named.

    Where cuts overlap in the edit, the one that is given first is used.
    """
    if not (otio or edl):
        return
    timeline = _timeline(safe(Path(title).name), info, cuts)
    if otio:
        otio.write_text(timeline.to_json_string(), encoding="utf-8")
    if edl:
        edl.write_text("\n".join(_cmx_lines(timeline)) + "\n", encoding="utf-8")


def _rate(info: VideoInfo) -> float:
    return float(info.frame_rate or _ASSUMED_RATE)


def _without_overlaps(cuts: Iterable[Cut], rate: float) -> list[Cut]:
    """What is left of each cut once those before it have their frames, in the edit's order."""
    placed: list[Cut] = []
    for cut in cuts:
        free = [(cut.start, cut.end)]
        for other in placed:
            if other.start < cut.end and cut.start < other.end:
                before = [(start, min(end, other.start)) for start, end in free]
                after = [(max(start, other.end), end) for start, end in free]
                free = [(start, end) for start, end in before + after if start < end]
        for start, end in free:
            if round(end * rate) > round(start * rate):
                source_start = cut.source_start + (start - cut.start) * cut.speed
                placed.append(replace(cut, source_start=source_start, start=start, end=end))
    return sorted(placed, key=lambda cut: cut.start)


def _timeline(title: str, info: VideoInfo, cuts: Iterable[Cut]) -> Any:
    from opentimelineio import schema
    from opentimelineio.opentime import RationalTime

    rate = _rate(info)
    track = schema.Track(name="Video")
    position = 0
    for cut in _without_overlaps(cuts, rate):
        first, stop = round(cut.start * rate), round(cut.end * rate)
        if first > position:
            track.append(schema.Gap(duration=RationalTime(first - position, rate)))
        track.append(_clip(cut, RationalTime(stop - first, rate)))
        position = stop
    if (left := round(info.duration * rate) - position) > 0:
        track.append(schema.Gap(duration=RationalTime(left, rate)))
    return schema.Timeline(name=title, tracks=[track], global_start_time=RationalTime(0, rate))


def _clip(cut: Cut, duration: Any) -> Any:
    from opentimelineio import schema
    from opentimelineio.opentime import RationalTime, TimeRange

    rate = _rate(cut.info)
    origin, drop_frame = _start_timecode(cut.info)
    frames = round(cut.info.duration * rate)
    # A run that goes backwards begins with the frame that ends at its first moment.
    first = max(0, min(round(cut.source_start * rate) - (cut.speed < 0), frames - 1))
    return schema.Clip(
        name=safe(Path(cut.source).name),
        media_reference=schema.ExternalReference(
            target_url=Path(cut.source).absolute().as_uri(),
            available_range=TimeRange(RationalTime(origin, rate), RationalTime(frames, rate)),
        ),
        source_range=TimeRange(RationalTime(origin + first, rate), duration.rescaled_to(rate)),
        effects=[] if cut.speed == 1 else [schema.LinearTimeWarp(time_scalar=cut.speed)],
        metadata={"vidsim": {"drop_frame": drop_frame}},
    )


def _timecode_rate(rate: float) -> float:
    """The rate itself if timecode can count in it, and the nearest whole one otherwise."""
    standard = [ntsc for ntsc in _NTSC_RATES if abs(ntsc - rate) < 0.01]
    return min(standard or _WHOLE_RATES, key=lambda other: abs(other - rate))


def _start_timecode(info: VideoInfo) -> tuple[int, bool]:
    """The number of a source's first frame, and whether its timecode drops frames."""
    from opentimelineio.opentime import from_timecode

    rate = _rate(info)
    timecode = info.timecode or "00:00:00:00"
    try:
        start = from_timecode(timecode, _timecode_rate(rate))
    except ValueError:  # The tag is free text, and may not suit the file's rate.
        return 0, False
    frames = start.value if abs(start.rate - rate) < 0.01 else start.value_rescaled_to(rate)
    return round(frames), ";" in timecode


def _timecode(time: Any, drop_frame: bool = False) -> str:
    from opentimelineio.opentime import RationalTime, to_timecode

    rate = _timecode_rate(time.rate)
    frames = time.value if abs(time.rate - rate) < 0.01 else time.value_rescaled_to(rate)
    return str(to_timecode(RationalTime(max(0, round(frames)), rate), rate, drop_frame))


def _cmx_lines(timeline: Any) -> Iterator[str]:
    """CMX 3600. OpenTimelineIO's own writer would count every source at the edit's rate."""
    from opentimelineio.opentime import RationalTime
    from opentimelineio.schema import Clip

    yield f"TITLE: {timeline.name}"
    yield "FCM: NON-DROP FRAME"
    reels: dict[str, str] = {}
    events = 0
    record_out = timeline.global_start_time
    for item in timeline.tracks[0]:
        record_in = record_out
        record_out += item.duration().rescaled_to(record_in.rate)
        if not isinstance(item, Clip):
            continue
        events += 1
        url = item.media_reference.target_url
        if url not in reels:
            reels[url] = _reel(item.name, len(reels) + 1)
        speed = item.effects[0].time_scalar if item.effects else 1
        source_in = item.source_range.start_time
        source_out = source_in + RationalTime(item.duration().value * abs(speed), source_in.rate)
        drop_frame = item.metadata["vidsim"]["drop_frame"]
        source = [_timecode(time, drop_frame) for time in (source_in, source_out)]
        times = " ".join([*source, _timecode(record_in), _timecode(record_out)])
        yield ""
        yield f"{events:03}  {reels[url]:8} V     C        {times}"
        if speed != 1:
            yield f"M2   {reels[url]:8}       {speed * source_in.rate:05.1f}    {source[0]}"
        yield f"* FROM CLIP NAME:  {item.name}"
        yield f"* FROM CLIP: {url}"
        yield f"* SOURCE RATE: {source_in.rate:.5g}"


def _reel(name: str, number: int) -> str:
    """Eight plain characters that no other source of the list has."""
    letters = re.sub("[^A-Z0-9]", "", Path(name).stem.upper())
    return f"{letters[: 7 - len(str(number))]}_{number}"
