"""`vidsim dedupe`."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path

import click

from vidsim.cli import console
from vidsim.cli.options import (
    config_option,
    csv_option,
    db_option,
    examples,
    exit_code_option,
    html_option,
    jobs_option,
    json_option,
)
from vidsim.config.settings import Config
from vidsim.duplicates.model import Survey
from vidsim.duplicates.moving import Plan, move, plan_moves
from vidsim.errors import FileError
from vidsim.library.library import Library
from vidsim.reports import text


@click.command(
    "dedupe",
    epilog=examples(
        "vidsim dedupe",
        "vidsim dedupe --overlaps --html duplicates.html",
        "vidsim dedupe --keep-in videos/archive --move-to spare/",
    ),
)
@db_option
@click.option(
    "--overlaps",
    is_flag=True,
    help="Also list clips of longer videos, and videos that share a segment.",
)
@click.option(
    "--keep-in",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Prefer the files in this folder, and never move them. May be repeated.",
)
@click.option(
    "--move-to",
    metavar="DIR",
    type=click.Path(file_okay=False),
    help="Show a plan, ask, and move the duplicates into this folder.",
)
@click.option("--yes", "-y", is_flag=True, help="Move without asking.")
@json_option
@csv_option
@html_option
@exit_code_option
@config_option
@jobs_option
def command(
    db: str,
    overlaps: bool,
    keep_in: tuple[str, ...],
    move_to: str | None,
    yes: bool,
    as_json: bool,
    as_csv: bool,
    html: Path | None,
    exit_code: bool,
    config: Config | None,
    jobs: int | None,
) -> None:
    """Find what a library holds twice, and which copy to keep.

    Nothing is changed without --move-to, and nothing is ever deleted: `vidsim undo` puts moved
    files back. A file that has anything its keeper lacks, such as other sound, subtitles or more
    footage, is listed with that reason and is never moved.
    """
    from vidsim.duplicates.grouping import dedupe
    from vidsim.reports import duplicates as report

    if move_to == "":
        raise click.UsageError("--move-to needs the name of a folder.")
    if yes and move_to is None:
        raise click.UsageError("--yes is for --move-to.")
    for_people = not (as_json or as_csv)
    moved: dict[str, str] = {}
    with Library(db, config) as library:
        with console.progress("Looking for duplicates") as progress:
            survey = dedupe(
                library, keep_in=keep_in, overlaps=overlaps, jobs=jobs, progress=progress
            )
        if for_people:
            console.echo(report.lines(survey, terminal=console.on_terminal()))
        try:
            if html:
                _write_page(html, library, survey)
            if move_to and (plan := plan_moves(survey.groups, move_to)).moves:
                say = console.echo if for_people else console.note
                for line in report.plan_lines(plan):
                    say(line)
                if yes or _is_agreed(plan):
                    _carry_out(library, plan, moved, say)
        finally:
            if as_json:
                for result in report.objects(survey, moved):
                    console.echo_json(result)
            if as_csv:
                console.echo_csv_header(report.COLUMNS)
                console.echo_csv(report.rows(survey, moved))
    if exit_code and not (survey.overlaps or any(group.duplicates for group in survey.groups)):
        console.exit_no_match()


def _write_page(path: Path, library: Library, survey: Survey) -> None:
    from vidsim.reports.html.pages import write_dedupe_page

    with console.progress("Writing the page") as progress:
        write_dedupe_page(path, library, survey, progress=progress)


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _is_agreed(plan: Plan) -> bool:
    if not _has_terminal():
        raise click.UsageError("Nothing was moved, as there is no terminal to ask on. Add --yes.")
    files = text.count(len(plan.moves), "file")
    if not (agreed := click.confirm(f"Move {files} ({text.size(plan.space)})?", err=True)):
        console.note("Nothing was moved.")
    return agreed


def _carry_out(
    library: Library, plan: Plan, moved: dict[str, str], say: Callable[[str], None]
) -> None:
    """Note each move in `moved` as it is made, so that an error loses none of them."""
    try:
        with console.progress("Moving") as progress:
            for outcome in move(library, plan, progress=progress):
                if isinstance(outcome, FileError):
                    console.fail(outcome)
                else:
                    moved[outcome.duplicate.path] = outcome.target
    finally:
        if moved:
            folder = text.name(plan.folder)
            files = text.count(len(moved), "file")
            say(f"Moved {files} to {folder}. To undo it: vidsim undo {shlex.quote(folder)}")
