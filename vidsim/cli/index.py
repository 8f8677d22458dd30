"""`vidsim index`."""

from pathlib import Path

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, config_option, db_option, examples, jobs_option, json_option
from vidsim.config.settings import Config
from vidsim.library.indexing import Problem
from vidsim.library.library import Library
from vidsim.library.walk import unreadable
from vidsim.reports import text
from vidsim.reports.library import index_lines


@click.command(
    "index",
    epilog=examples(
        "vidsim index videos/",
        "vidsim index /mnt/archive --quick --exclude '*.gif' --db archive-index/",
        "vidsim index --retry",
        "vidsim index /mnt/archive --scheduler tcp://127.0.0.1:8786",
    ),
)
@click.argument("paths", nargs=-1, type=PATH, metavar="PATH...")
@db_option
@click.option(
    "--quick",
    is_flag=True,
    help="Decode key frames only, for a first pass. A later run without it upgrades them.",
)
@click.option(
    "--retry",
    is_flag=True,
    help="Try failed and partial files again: all of them, if no PATH is given.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="GLOB",
    help="Pass over the files and folders that match. May be repeated.",
)
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Fingerprint on this Dask cluster.")
@config_option
@json_option
def command(
    paths: tuple[str, ...],
    db: str,
    quick: bool,
    retry: bool,
    exclude: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    config: Config | None,
    as_json: bool,
) -> None:
    """Put videos and folders of them into a library.

    The library is made if need be. Files that have not changed are skipped, so run it again to
    update the library, or to resume after an interruption. It also takes .vsfp files.
    """
    if not paths and not retry:
        raise click.UsageError("Name the videos or folders to index.")
    if paths and not Path(db).exists() and _all_mistyped(paths):
        return
    with Library(db, config, create=bool(paths)) as library, console.progress("Indexing") as bar:
        report = library.index(
            paths or [entry.path for entry in library.list() if entry.cause and not entry.missing],
            quick=quick,
            retry=retry,
            exclude=exclude,
            jobs=jobs,
            scheduler=scheduler,
            progress=bar,
            on_problem=_show,
        )
    if report.skipped:
        console.warn(
            f"skipped {text.count(report.skipped, 'file')} that failed before; "
            "`vidsim list --failed` says why, and `vidsim index --retry` tries again"
        )
    if as_json:
        console.echo_json({"library": library.path, **vars(report)})
    else:
        console.echo(index_lines(report, str(library.path)))


def _all_mistyped(paths: tuple[str, ...]) -> bool:
    """Whether none of the paths exists, and if so say it, so as to leave no empty library."""
    errors = []
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            errors.append(unreadable(path, error))
        else:
            return False
    for failure in errors:
        console.fail(failure)
    return True


def _show(problem: Problem) -> None:
    (console.fail if problem.failed else console.warn)(problem)
