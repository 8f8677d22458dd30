"""The pages of `compare`, `identify` and `dedupe`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import jinja2

from vidsim import __version__
from vidsim.comparison import DistanceTables, shot_alignment
from vidsim.duplicates.model import Survey
from vidsim.errors import InputError
from vidsim.fingerprints.model import Fingerprint
from vidsim.library.library import Library
from vidsim.progress import Progress, unwatched
from vidsim.reports import text, wording
from vidsim.reports.html.evidence import Evidence, Pair, gather, is_crowded
from vidsim.reports.html.footage import Footage
from vidsim.reports.html.pictures import plot
from vidsim.reports.sources import holder
from vidsim.results import Comparison, Identification


def write_compare_page(
    path: Path,
    result: Comparison,
    a: Fingerprint,
    b: Fingerprint,
    *,
    progress: Progress = unwatched,
) -> None:
    """Show how two videos relate."""
    pair = Pair(result, Footage.of_file(a.path), Footage.of_file(b.path), ("A", "B"))
    [shown] = gather([pair], progress)
    _write(path, "compare", result=result, shown=shown, a=a, b=b, plot=plot(shot_alignment(a, b)))


def write_tables_page(path: Path, tables: DistanceTables) -> None:
    """Show the distances between two folders' videos."""
    _write(path, "tables", tables=tables)


def write_identify_page(
    path: Path,
    libraries: Sequence[Library],
    results: Sequence[Identification],
    failures: Sequence[InputError] = (),
    *,
    progress: Progress = unwatched,
) -> None:
    """Show where clips came from."""
    pairs = [
        Pair(
            match,
            Footage.of_file(result.query),
            Footage.of_entry(*holder(libraries, match.reference)),
            ("Clip", "Source"),
        )
        for result in results
        for match in result.matches
    ]
    shown = iter(gather(pairs, progress))
    _write(
        path,
        "identify",
        compact=is_crowded(pairs),
        results=[(result, _beside(result.matches, shown)) for result in results],
        found=sum(any(match.accepted for match in result.matches) for result in results),
        failures=failures,
    )


def write_dedupe_page(
    path: Path, library: Library, survey: Survey, *, progress: Progress = unwatched
) -> None:
    """Show a library's duplicates, and the overlaps that the survey holds."""
    footage = partial(Footage.of_entry, library)
    pairs = [
        Pair(copy.match, footage(copy.entry), footage(group.keep), ("Copy", "Keeper"))
        for group in survey.groups
        for copy in group.duplicates + group.held
    ]
    pairs += [
        Pair(overlap.match, footage(overlap.query), footage(overlap.reference), ("A", "B"))
        for overlap in survey.overlaps
    ]
    shown = iter(gather(pairs, progress))
    _write(
        path,
        "dedupe",
        compact=is_crowded(pairs),
        survey=survey,
        groups=[(group, _beside(group.duplicates + group.held, shown)) for group in survey.groups],
        overlaps=_beside(survey.overlaps, shown),
    )


def _beside(items: Iterable[object], shown: Iterator[Evidence]) -> list[tuple[object, Evidence]]:
    """Each item with the next piece of evidence."""
    return [(item, next(shown)) for item in items]


def _write(path: Path, template: str, *, compact: bool = False, **values: object) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(text=text, wording=wording, version=__version__)
    page = templates.get_template(f"{template}.html").render(compact=compact, **values)
    path.write_text(page, encoding="utf-8")
