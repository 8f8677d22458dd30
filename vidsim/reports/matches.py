"""What `compare` and `identify` found, as lines of text and rows for a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from vidsim.locate.segment import Segment
from vidsim.reports import text, wording
from vidsim.reports.timeline import Timeline
from vidsim.results import Comparison, Identification, Match

BAR_WIDTH = 40
_DRAWN, _PLAIN = ("█", "░"), ("#", "-")  # Matched and unmatched time, on a terminal and in a pipe.

COLUMNS = (
    "query", "reference", "verdict", "accepted", "score", "query_start", "query_end",
    "reference_start", "reference_end", "speed", "time_uncertain", "edits", "d0", "d1", "d2",
    "error",
)  # fmt: skip


def comparison(result: Comparison, *, terminal: bool) -> Iterator[str]:
    """The verdict on two videos, the seconds that they share, and the papers' distances."""
    yield f"{text.bold(wording.verdict(result.query, result))}  {_score(result)}"
    if result.segments:
        yield ""
        yield from timelines(result, ("A", "B"), terminal=terminal)
        yield ""
        cells = [[*wording.times(s), _remarks(s) or "none found"] for s in result.segments]
        yield from text.table(cells, header=("In A", "In B", "Edits"), indent=2)
    yield ""
    yield "How far apart the whole videos' colours are (0 is identical; no proof of a copy):"
    cells = [[n, text.distance(value), text.dim(m)] for n, value, m in wording.measures(result)]
    yield from text.table(cells, right={1}, indent=2)


def identification(result: Identification, *, terminal: bool) -> Iterator[str]:
    """Where a clip came from."""
    yield text.bold(wording.identified(result))
    still = wording.is_still(result.query)
    for match in result.matches:
        notes = [] if match.accepted else ["near miss, not accepted"]
        notes += ["file missing"] * match.missing
        heading = [_colour(match)(text.name(match.reference)), *(f"({note})" for note in notes)]
        yield ""
        yield "  " + "  ".join(
            [*heading, _score(match), text.dim("  ".join(wording.distances(match)))]
        )
        yield from timelines(match, ("clip", "source"), terminal=terminal, indent=4)
        for segment in match.segments:
            here, there = wording.times(segment)
            verb = "is" if match.accepted else "resembles"
            where = f"{here} of the clip {verb} {there} of the source"
            if still:
                where = f"at {text.clock(segment.reference_start, 1)}"
            yield f"    {where}: {remarks}" if (remarks := _remarks(segment)) else f"    {where}"


def timelines(
    match: Match, labels: tuple[str, str], *, terminal: bool = False, indent: int = 2
) -> list[str]:
    """A bar for the query and one for the reference, which show the time that matches."""
    lines = [
        [label, _bar(side, _colour(match), terminal), wording.matched(side)]
        for label, side in zip(labels, Timeline.of(match), strict=True)
        if side.duration  # A still picture has no timeline.
    ]
    return text.table(lines, indent=indent)


def rows(query: str, matches: Iterable[Match], error: str | None = None) -> list[list[object]]:
    """Under `COLUMNS`, a row for each segment. A query or a match that has none still gets one."""
    records: list[dict[str, object]] = []
    for match in matches:
        segments = [vars(s) | {"edits": " ".join(s.edits)} for s in match.segments]
        records += [segment | vars(match) for segment in segments or [{}]]
    common = {"query": query, "error": error}
    return [[(record | common).get(name) for name in COLUMNS] for record in records or [{}]]


def _bar(timeline: Timeline, colour: Callable[[str], str], terminal: bool) -> str:
    matched = [False] * BAR_WIDTH
    for start, end in timeline.scaled(BAR_WIDTH):
        first = min(round(start), BAR_WIDTH - 1)
        for cell in range(first, max(round(end), first + 1)):
            matched[cell] = True
    full, empty = _DRAWN if terminal else _PLAIN
    runs = [(on, len(list(cells))) for on, cells in groupby(matched)]
    return "".join(colour(full * n) if on else text.dim(empty * n) for on, n in runs)


def _colour(match: Match) -> Callable[[str], str]:
    return text.green if match.accepted else text.yellow


def _score(match: Match) -> str:
    return f"score {match.score:.2f}"


def _remarks(segment: Segment) -> str:
    return ", ".join(wording.edits(segment) + [wording.UNCERTAIN] * segment.time_uncertain)
