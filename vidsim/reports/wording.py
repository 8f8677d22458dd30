"""Results in plain words, the same on a terminal and on a page."""

from vidsim.locate.segment import Segment
from vidsim.reports import text
from vidsim.reports.timeline import Timeline
from vidsim.results import Comparison, Identification, Match
from vidsim.video.suffixes import IMAGE_SUFFIXES

UNCERTAIN = "time uncertain"

_VERDICTS = {
    "same": "{query} and {reference} are the same video.",
    "contained": "{query} is a part of {reference}.",
    "contains": "{query} contains all of {reference}.",
    "overlap": "{query} and {reference} share some footage.",
    "unrelated": "{query} and {reference} are unrelated.",
}
# The edits whose names alone would puzzle a reader.
_EDITS = {
    "extended": "wider view",
    "inset": "inset in another picture",
    "extracted": "taken from an inset",
    "bars": "bars added",
    "unbarred": "bars removed",
    "moving": "moving frame",
    "regraded": "tones changed",
}
DISTANCES = {
    "d0": "total over the paired shots",
    "d1": "average for a pair",
    "d2": "average, by the shots' lengths",
}
_MEASURES = {
    "om": "key frames paired one to one",
    "omr": "key frames may be repeated",
    "dom": "only close key frames are paired",
    "osm": "all of A within B, one to one",
    "osmr": "all of A, stretched over B",
    "dosm": "all of A within B, close pairs only",
}


def verdict(query: str, match: Match) -> str:
    """How a query relates to a reference, as a sentence."""
    names = {"query": text.name(query), "reference": text.name(match.reference)}
    return _VERDICTS[match.verdict].format_map(names)


def identified(result: Identification) -> str:
    """What was found for a clip, as a sentence."""
    accepted = [match for match in result.matches if match.accepted]
    if len(accepted) == 1 and not is_still(result.query):
        return verdict(result.query, accepted[0])
    query, videos = text.name(result.query), text.count(len(accepted), "video")
    if not accepted:
        return f"No match for {query} in the library."
    if is_still(result.query):
        return f"{query} is a frame of {videos} in the library."
    return f"{query} shares footage with {videos} in the library."


def is_still(path: str) -> bool:
    """Whether a query is a picture, which has no times of its own."""
    return path.lower().endswith(tuple(IMAGE_SUFFIXES))


def matched(timeline: Timeline) -> str:
    """How much of a video matches."""
    is_instant = timeline.runs and not timeline.coverage
    share = "one frame" if is_instant else text.percent(timeline.coverage)
    return f"{share:>4} of {text.clock(timeline.duration)}"


def times(segment: Segment) -> tuple[str, str]:
    """A segment's range in the query, and in the reference."""
    return (
        text.span(segment.query_start, segment.query_end),
        text.span(segment.reference_start, segment.reference_end),
    )


def edits(segment: Segment) -> list[str]:
    """What was done to a segment, a phrase for each edit."""
    words = _EDITS | {"speed": f"{abs(segment.speed):.3g}x speed"}
    return [words.get(edit, edit) for edit in segment.edits]


def distances(match: Match) -> list[str]:
    """D0, D1 and D2, each with its name."""
    return [f"{name.upper()} {text.distance(getattr(match, name))}" for name in DISTANCES]


def measures(result: Comparison) -> list[tuple[str, float | None, str]]:
    """The name, value and meaning of D0, D1, D2 and the six measures."""
    values = {name: getattr(result, name) for name in DISTANCES} | dict(result.measures)
    return [
        (name.upper(), values[name], meaning + " (not possible)" * (values[name] is None))
        for name, meaning in (DISTANCES | _MEASURES).items()
    ]
