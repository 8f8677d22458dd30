"""Lists of shots and rankings of similar videos, as text and as rows."""

from collections.abc import Iterator, Sequence

from vidsim.library.similar import Resemblance
from vidsim.reports import text
from vidsim.results import ShotList

SHOT_COLUMNS = ("video", "shot", "start", "end", "transition")
SIMILAR_COLUMNS = ("query", "measure", "rank", "reference", "distance")


def shots(listed: ShotList) -> list[str]:
    rows = (
        [
            str(number),
            text.clock(shot.start, 2),
            text.clock(shot.end, 2),
            f"{shot.end - shot.start:.2f}",
            shot.transition or "",
        ]
        for number, shot in enumerate(listed.shots, 1)
    )
    header = ["Shot", "Start", "End", "Seconds", "Begins with"]
    title = f"{text.bold(text.name(listed.video))}: {text.count(len(listed.shots), 'shot')}"
    return [title, *text.table(rows, header=header, right=range(4), indent=2)]


def shot_rows(listed: ShotList) -> Iterator[list[object]]:
    for number, shot in enumerate(listed.shots, 1):
        yield [listed.video, number, shot.start, shot.end, shot.transition]


def similar(query: str, measure: str, ranked: Sequence[Resemblance]) -> list[str]:
    name, label = text.bold(text.name(query)), measure.upper()
    if not ranked:
        return [f"The library has no video that {label} can pair with {name}."]
    rows = (
        [str(rank), text.distance(item.distance), text.name(item.reference)]
        for rank, item in enumerate(ranked, 1)
    )
    return [
        f"Videos whose colours run most like those of {name}:",
        *text.table(rows, header=["Rank", label, "Video"], right=range(2), indent=2),
        text.dim("Looking alike is no sign of copying. To find copies, use vidsim identify."),
    ]


def similar_rows(query: str, measure: str, ranked: Sequence[Resemblance]) -> Iterator[list[object]]:
    for rank, item in enumerate(ranked, 1):
        yield [query, measure, rank, item.reference, item.distance]
