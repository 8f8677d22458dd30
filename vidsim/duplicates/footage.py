"""What a match says about the footage of its two videos."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from vidsim.arrays import Doubles
from vidsim.duplicates.superposition import Superposition, agreeing_spans
from vidsim.features.thumbnails import Thumbnails
from vidsim.locate.coverage import unmatched_seconds
from vidsim.results import Match

SPARE_SECONDS = 1.0
"""Footage that one copy may have beyond another and still be no different."""
_NARROWED, _WIDENED = {"cropped", "inset"}, {"extended", "extracted"}
_SAMPLE = 24  # Moments on which the framing is fitted, and an overlay looked for.
_SPEED = 0.05  # Film that is shown at 25 frames a second runs 4% fast, and is the same film.
_STRAY = 1.0  # Seconds by which the end of a segment may lie off the line through them all.


@dataclass(frozen=True, kw_only=True, eq=False)
class Difference:
    """How the picture of a match's query differs from its reference's."""

    extra: float
    """Seconds, blank ones apart, that only the query shows."""
    lacking: float
    """Those that only the reference shows."""
    mapping: Doubles | None
    """The (3, 3) map from the query's frame to the reference's; None if they are framed apart."""
    edited: int
    """1 if the query is the cropped or overlaid one, -1 if the reference is, or else 0."""


def difference(query: Thumbnails, reference: Thumbnails, match: Match) -> Difference:
    """Tick by tick where the two are framed alike, and by the match's segments where not."""
    there, back = partial(to_reference, match), partial(to_query, match)
    times = np.linspace(match.segments[0].query_start, match.segments[-1].query_end, _SAMPLE + 2)
    laid = runs_in_step(match) and Superposition.fit(query, reference, times[1:-1], there)
    found = edits(match)
    edited = bool(found & _NARROWED) - bool(found & _WIDENED)
    if laid:
        ours = agreeing_spans(laid.ours, laid.theirs, there, laid.likeness)
        theirs = agreeing_spans(laid.theirs, laid.ours, back, laid.likeness)
        edited = edited or laid.overlaid
    else:
        ours = [segment.query_span for segment in match.segments]
        theirs = [segment.reference_span for segment in match.segments]
    return Difference(
        extra=unmatched_seconds(query, ours),
        lacking=unmatched_seconds(reference, theirs),
        mapping=laid.theirs.window @ np.linalg.inv(laid.ours.window) if laid else None,
        edited=edited,
    )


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
