"""All that a page shows of its matches: for each, two timelines and frames from both videos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from vidsim.progress import Progress
from vidsim.reports import wording
from vidsim.reports.html.footage import Footage
from vidsim.reports.html.pictures import jpeg
from vidsim.reports.timeline import Timeline
from vidsim.results import Match

# Each picture costs some decoding, and some kB in the page. So a crowded page, of more matches or
# segments than these, has small pictures, one moment of each segment, and no film strips.
ROOMY_MATCHES = 12
ROOMY_SEGMENTS = 100
FEW_SEGMENTS = 3
"""A match with more than this shows one moment of each segment on any page."""
EARLY = 90.0
"""Seconds into a segment that a lone moment lies at most, since a file is read up to it."""
STRIP_FRAME, NARROWEST = 10, 1.5
"""The usual and the least percentage of a film strip that one frame takes."""
HEIGHT, SMALL_HEIGHT, STRIP_HEIGHT = 216, 120, 72


@dataclass(frozen=True)
class Pair:
    """A match to show, the footage of its query and its reference, and what to call the two."""

    match: Match
    query: Footage
    reference: Footage
    labels: tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Side:
    """One video's half of the evidence."""

    label: str
    footage: Footage
    timeline: Timeline
    strip: dict[float, float]
    """The time of each frame along the timeline, and the percentage of it that the frame takes."""
    moments: list[list[float]]
    """For each segment, the times of the frames that are set beside the other video's."""


@dataclass(frozen=True)
class Pictures:
    """One video's frames as URLs, by their times."""

    strip: dict[float, str]
    moments: dict[float, str]
    stored: bool
    """Whether they are only the fingerprint's thumbnails."""


@dataclass(frozen=True)
class Evidence:
    """What the template `evidence.html` draws."""

    match: Match
    query: Side
    reference: Side
    pictures: dict[str, Pictures]
    """By path."""


def is_crowded(pairs: Sequence[Pair]) -> bool:
    """Whether a page of these matches must be sparing."""
    segments = sum(len(pair.match.segments) for pair in pairs)
    return len(pairs) > ROOMY_MATCHES or segments > ROOMY_SEGMENTS


def gather(pairs: Sequence[Pair], progress: Progress) -> list[Evidence]:
    """Fetch the frames that show the matches, in one pass over each video."""
    crowded = is_crowded(pairs)
    planned = [_sides(pair, crowded) for pair in pairs]
    by_path = defaultdict(list)
    for sides in planned:
        for side in sides:
            by_path[side.footage.path].append(side)
    pictures: dict[str, Pictures] = {}
    for path, uses in by_path.items():
        progress(len(pictures) / len(by_path))
        pictures[path] = _pictures(uses, SMALL_HEIGHT if crowded else HEIGHT)
    return [
        Evidence(pair.match, query, reference, pictures)
        for pair, (query, reference) in zip(pairs, planned, strict=True)
    ]


def _sides(pair: Pair, crowded: bool) -> list[Side]:
    timelines = Timeline.of(pair.match)
    lengths = [end - start for start, end in timelines[0].runs]
    if crowded or len(lengths) > FEW_SEGMENTS or wording.is_still(pair.query.path):
        shares = [[EARLY / max(length, 2 * EARLY)] for length in lengths]
    else:
        shares = [[1 / 6, 1 / 2, 5 / 6]] * len(lengths)
    sides = []
    for label, footage, timeline in zip(
        pair.labels, (pair.query, pair.reference), timelines, strict=True
    ):
        strip = {} if crowded or wording.is_still(footage.path) else _strip(timeline)
        moments = [
            [start + (end - start) * share for share in chosen]
            for (start, end), chosen in zip(timeline.runs, shares, strict=True)
        ]
        sides.append(
            Side(label=label, footage=footage, timeline=timeline, strip=strip, moments=moments)
        )
    return sides


def _strip(timeline: Timeline) -> dict[float, float]:
    """Frames change at the ends of segments, so that a segment shows only its own footage."""
    edges = [0.0]
    for edge in sorted(edge for span in timeline.scaled(100) for edge in span):
        if edges[-1] + NARROWEST <= edge <= 100 - NARROWEST:
            edges.append(edge)
    strip = {}
    for left, right in pairwise([*edges, 100]):
        count = max(1, round((right - left) / STRIP_FRAME))
        width = (right - left) / count
        for number in range(count):
            strip[timeline.duration * (left + (number + 0.5) * width) / 100] = round(width, 2)
    return strip


def _pictures(uses: Sequence[Side], height: int) -> Pictures:
    strip = {time for side in uses for time in side.strip}
    moments = {time for side in uses for times in side.moments for time in times}
    times = sorted(strip | moments)
    frames, stored = uses[0].footage.frames(times, height)
    at = dict(zip(times, frames, strict=True))
    return Pictures(
        {time: jpeg(at[time], STRIP_HEIGHT) for time in strip},
        {time: jpeg(at[time], height) for time in moments},
        stored,
    )
