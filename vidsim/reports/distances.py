"""Zhou and Zhang's DTW path and their tables of distances, as text and as records."""

from collections.abc import Iterator

from vidsim.comparison import DistanceTables, ShotAlignment
from vidsim.reports import text

NAMES = ("d0", "d1", "d2")
COLUMNS = ("query", "reference", *NAMES)


def alignment(shots: ShotAlignment) -> Iterator[str]:
    """Which shot was paired with which."""
    yield "The best way to pair all the shots in order (the DTW path):"
    rows = [
        [
            str(pair.query_shot),
            text.span(pair.query_start, pair.query_end),
            str(pair.reference_shot),
            text.span(pair.reference_start, pair.reference_end),
            text.distance(pair.distance),
        ]
        for pair in shots.path
    ]
    header = ("Shot", "of A", "Shot", "of B", "Distance")
    yield from text.table(rows, header=header, right={0, 2, 4}, indent=2)


def tables(result: DistanceTables) -> Iterator[str]:
    """A table for each distance, in which a star marks each query's nearest reference."""
    yield "A row for each query, and a column for each of these references:"
    numbered = [[str(n), text.name(path)] for n, path in enumerate(result.references, 1)]
    yield from text.table(numbered, right={0}, indent=2)
    header = ["", *(f"{number} " for number, _ in numbered)]
    for name in NAMES:
        yield ""
        yield text.bold(name.upper())
        rows = [
            [text.name(query), *(_cell(value, min(values)) for value in values)]
            for query, values in zip(result.queries, getattr(result, name).tolist(), strict=True)
        ]
        yield from text.table(rows, header=header, right=range(1, len(header)), indent=2)
    yield ""
    yield "0 is identical, and * is the nearest in its row. Looking alike is no proof of a copy."


def _cell(value: float, least: float) -> str:
    return text.green(f"{text.distance(value)}*") if value == least else f"{text.distance(value)} "


def records(result: DistanceTables) -> Iterator[dict[str, object]]:
    """The `COLUMNS` of each pair."""
    for row, query in enumerate(result.queries):
        for column, reference in enumerate(result.references):
            values = {name: float(getattr(result, name)[row, column]) for name in NAMES}
            yield {"query": query, "reference": reference, **values}
