"""What a match says about the footage of its two videos."""

from collections import defaultdict

from vidsim.fingerprints.model import Fingerprint
from vidsim.locate.coverage import unmatched_seconds
from vidsim.results import Match

SPARE_SECONDS = 1.0
"""Footage that one copy may have beyond another and still be no different."""
_SPEED = 0.05  # Film that is shown at 25 frames a second runs 4% fast, and is the same film.
_STRAY = 1.0  # Seconds by which the end of a segment may lie off the line through them all.


def to_reference(match: Match, seconds: float) -> float:
    """The reference's time for a time of the query, in two videos that run in step."""
    first = match.segments[0]
    return first.reference_start + (seconds - first.query_start) * _pace(match)


def to_query(match: Match, seconds: float) -> float:
    """The inverse of `to_reference`."""
    first = match.segments[0]
    return first.query_start + (seconds - first.reference_start) / (_pace(match) or 1)


def runs_in_step(match: Match) -> bool:
    """Whether the two show their footage in one order, with nothing between, at one speed."""
    strays = [
        abs(to_reference(match, here) - there)
        for s in match.segments
        if not s.time_uncertain
        for here, there in ((s.query_start, s.reference_start), (s.query_end, s.reference_end))
    ]
    first, last = match.segments[0], match.segments[-1]
    seconds = last.query_end - first.query_start
    drift = abs(_pace(match) - 1) * seconds
    forwards = all(segment.speed > 0 for segment in match.segments)
    return forwards and max(strays, default=0) <= _STRAY and drift <= max(_SPEED * seconds, _STRAY)


def unshared(query: Fingerprint, reference: Fingerprint, match: Match) -> tuple[float, float]:
    """The non-blank seconds that only the query shows, and those that only the reference does."""
    ours = [(s.query_start, s.query_end) for s in match.segments]
    ends = [(s.reference_start, s.reference_end) for s in match.segments]
    theirs = [(min(pair), max(pair)) for pair in ends]
    return unmatched_seconds(query.thumbnails, ours), unmatched_seconds(
        reference.thumbnails, theirs
    )


def edits(match: Match) -> set[str]:
    """The edits that were found in most of the matched footage."""
    seconds: dict[str, float] = defaultdict(float)
    for segment in match.segments:
        for edit in segment.edits:
            seconds[edit] += segment.query_end - segment.query_start
    matched = match.query_coverage * match.query_duration
    return {edit for edit, total in seconds.items() if total > matched / 2}


def _pace(match: Match) -> float:
    first, last = match.segments[0], match.segments[-1]
    seconds = last.query_end - first.query_start
    return (last.reference_end - first.reference_start) / seconds if seconds > 0 else 1.0
