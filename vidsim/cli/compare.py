"""`vidsim compare`."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vidsim.cli import console, options
from vidsim.cli.inputs import videos_in
from vidsim.config.settings import DEFAULTS, Config
from vidsim.errors import InputError
from vidsim.workers.ordered import in_order

if TYPE_CHECKING:
    from vidsim.fingerprints.model import Fingerprint


@dataclass(frozen=True)
class _Run:
    """The options that apply to files and folders alike."""

    config: Config
    jobs: int | None
    html: Path | None
    as_json: bool
    as_csv: bool


@click.command(
    "compare",
    epilog=options.examples(
        "vidsim compare a.mp4 b.mp4",
        "vidsim compare clip.mp4 film.vsfp --html report.html",
        "vidsim compare a.mp4 b.mp4 --alignment --json",
        "vidsim compare copies/ originals/ --csv",
    ),
)
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--alignment", is_flag=True, help="Also list which shot was paired with which.")
@options.html_option
@options.json_option
@options.csv_option
@options.exit_code_option
@options.jobs_option
@options.config_option
def command(
    a: str,
    b: str,
    alignment: bool,
    html: Path | None,
    as_json: bool,
    as_csv: bool,
    exit_code: bool,
    jobs: int | None,
    config: Config | None,
) -> None:
    """Say whether two videos share footage, and which seconds.

    A and B are videos or saved fingerprints, and A may be a still picture. If either is a folder,
    this prints tables of how alike each video of A and each video of B look.
    """
    run = _Run(config or DEFAULTS, jobs, html, as_json, as_csv)
    if alignment and as_csv:
        raise click.UsageError("--alignment goes with text or --json, not with --csv.")
    if any(map(os.path.isdir, (a, b))):
        if alignment or exit_code:
            raise click.UsageError("--alignment and --exit-code need two files, not a folder.")
        _compare_folders(a, b, run)
    elif not _compare_files(a, b, run, alignment) and exit_code:
        console.exit_no_match()


def _compare_files(a: str, b: str, run: _Run, alignment: bool) -> bool:
    """Print the comparison, and return whether the two match."""
    from vidsim.comparison import compare, shot_alignment
    from vidsim.fingerprints.extraction import fingerprint
    from vidsim.reports import distances, matches

    found, errors = {}, []
    for path in dict.fromkeys([a, b]):
        try:
            with console.progress(f"Reading {Path(path).name}") as progress:
                found[path] = fingerprint(
                    path, run.config, threads=run.jobs, still=path != b, progress=progress
                )
            console.warn_of_damage(path, found[path].info.damage)
        except InputError as error:
            console.fail(error)
            errors.append(str(error))
    if errors:
        if run.as_json:
            console.echo_json({"query": a, "reference": b, "error": "; ".join(errors)})
        return False
    with console.progress("Comparing") as progress:
        result = compare(found[a], found[b], run.config, progress=progress)
    shots = shot_alignment(found[a], found[b]) if alignment else None
    if run.as_json:
        console.echo_json(
            {"query": a, **vars(result)} | ({"alignment": shots.path} if shots else {})
        )
    elif run.as_csv:
        console.echo_csv_header(matches.COLUMNS)
        console.echo_csv(matches.rows(a, [result]))
    else:
        console.echo(matches.comparison(result, terminal=console.on_terminal()))
        if shots:
            console.echo(["", *distances.alignment(shots)])
    if run.html:
        from vidsim.reports.html.pages import write_compare_page

        with console.progress("Making the page") as progress:
            write_compare_page(run.html, result, found[a], found[b], progress=progress)
    return result.accepted


def _compare_folders(a: str, b: str, run: _Run) -> None:
    from vidsim.comparison import distance_tables
    from vidsim.reports import distances

    (in_a, errors_a), (in_b, errors_b) = videos_in(a), videos_in(b)
    for error in errors_a + errors_b:
        _fail(error, run)
    found = _fingerprints(in_a + in_b, run)
    queries, references = ([found[p] for p in paths if p in found] for paths in (in_a, in_b))
    if not queries or not references:
        return
    with console.progress("Comparing") as progress:
        tables = distance_tables(queries, references, progress=progress)
    if run.as_json:
        for record in distances.records(tables):
            console.echo_json(record)
    elif run.as_csv:
        console.echo_csv_header(distances.COLUMNS)
        console.echo_csv(record.values() for record in distances.records(tables))
    else:
        console.echo(distances.tables(tables))
    if run.html:
        from vidsim.reports.html.pages import write_tables_page

        write_tables_page(run.html, tables)


def _fingerprints(paths: list[str], run: _Run) -> "dict[str, Fingerprint]":
    """Read each file once, in the workers, and report those that fail."""
    from vidsim.fingerprints.extraction import fingerprint

    files = list(dict.fromkeys(paths))
    found = {}
    with console.progress("Reading") as progress:
        task = partial(fingerprint, config=run.config)
        for outcome in in_order(task, files, [1] * len(files), run.jobs, progress):
            if isinstance(outcome, InputError):
                _fail(outcome, run)
            else:
                console.warn_of_damage(outcome.path, outcome.info.damage)
                found[outcome.path] = outcome
    return found


def _fail(error: InputError, run: _Run) -> None:
    console.fail(error)
    if run.as_json:
        console.echo_json({"path": error.path, "error": error.cause})
