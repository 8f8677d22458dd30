"""`vidsim identify`."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vidsim.cli import console, options
from vidsim.config.settings import Config
from vidsim.errors import InputError

if TYPE_CHECKING:
    from vidsim.library.library import Library
    from vidsim.results import Identification


@click.command(
    "identify",
    epilog=options.examples(
        "vidsim identify clip.mp4 --db index/",
        "vidsim identify screenshot.png --top 3",
        "vidsim identify incoming/ --csv > sources.csv",
        "vidsim identify trailer.mp4 --html report.html --edl trailer.edl",
        "vidsim identify clip.mp4 --db films/ --db adverts/ --json",
    ),
)
@click.argument("clips", metavar="CLIP...", type=options.PATH, nargs=-1, required=True)
@click.option(
    "--db",
    "folders",
    type=options.PATH,
    metavar="DIR",
    multiple=True,
    default=[options.DEFAULT_DB],
    show_default=True,
    help="The library's folder. Repeat it to search several.",
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="Add the nearest misses, until there are N results.",
)
@options.html_option
@options.otio_option
@options.edl_option
@options.json_option
@options.csv_option
@options.exit_code_option
@options.jobs_option
@options.config_option
def command(
    clips: tuple[str, ...],
    folders: tuple[str, ...],
    top: int | None,
    html: Path | None,
    otio: Path | None,
    edl: Path | None,
    as_json: bool,
    as_csv: bool,
    exit_code: bool,
    jobs: int | None,
    config: Config | None,
) -> None:
    """Trace clips to their sources in a library.

    A CLIP is a video of any length, a still picture, a saved fingerprint or a folder of videos.
    Only the library is needed, and not the videos that it was made from.
    """
    from vidsim.cli.inputs import videos_in
    from vidsim.library.identification import identify_many
    from vidsim.library.library import Library
    from vidsim.reports import matches

    found = [videos_in(clip) for clip in clips]
    paths = [path for videos, _ in found for path in videos]
    if (otio or edl) and len(paths) > 1:
        raise click.UsageError("--otio and --edl rebuild one edit, so give one clip.")
    results: list[Identification] = []
    failures: list[InputError] = []
    with ExitStack() as stack:
        distinct = {os.path.realpath(folder): folder for folder in folders}.values()
        libraries = [stack.enter_context(Library(folder, config)) for folder in distinct]
        if as_csv:
            console.echo_csv_header(matches.COLUMNS)
        with console.progress("Identifying") as progress:
            outcomes = identify_many(libraries, paths, top=top or 0, jobs=jobs, progress=progress)
            for outcome in chain(*(errors for _, errors in found), outcomes):
                if isinstance(outcome, InputError):
                    _print_failure(outcome, as_json, as_csv)
                    failures.append(outcome)
                else:
                    _print(outcome, as_json, as_csv, first=not results)
                    results.append(outcome)
        if html and results:
            from vidsim.reports.html.pages import write_identify_page

            with console.progress("Making the page") as progress:
                write_identify_page(html, libraries, results, failures, progress=progress)
        if (otio or edl) and results:
            _rebuild(results[0], libraries, otio, edl)
    if exit_code and not any(match.accepted for result in results for match in result.matches):
        console.exit_no_match()


def _print(result: "Identification", as_json: bool, as_csv: bool, *, first: bool) -> None:
    from vidsim.reports import matches

    console.warn_of_damage(result.query, result.damage)
    if as_json:
        console.echo_json(result)
    elif as_csv:
        console.echo_csv(matches.rows(result.query, result.matches))
    else:
        if not first:
            console.echo()
        console.echo(matches.identification(result, terminal=console.on_terminal()))


def _print_failure(error: InputError, as_json: bool, as_csv: bool) -> None:
    from vidsim.reports import matches

    console.fail(error)
    if as_json:
        console.echo_json({"query": error.path, "error": error.cause})
    elif as_csv:
        console.echo_csv(matches.rows(error.path, (), error.cause))


def _rebuild(
    result: "Identification", libraries: Sequence["Library"], otio: Path | None, edl: Path | None
) -> None:
    from vidsim.fingerprints.extraction import fingerprint
    from vidsim.reports.editlists import write_edit_lists
    from vidsim.reports.sources import cuts

    with console.progress("Making the edit list") as progress:
        config = libraries[0].config
        clip = fingerprint(result.query, config, quick=True, still=True, progress=progress)
    write_edit_lists(result.query, clip.info, cuts(result, libraries), otio=otio, edl=edl)
