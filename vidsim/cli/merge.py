"""`vidsim merge`."""

from pathlib import Path

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, db_option, examples, json_option
from vidsim.errors import LibraryError
from vidsim.library.database import CATALOGUE
from vidsim.library.library import Library
from vidsim.reports.library import merger_line


@click.command(
    "merge",
    epilog=examples("vidsim merge laptop-index/", "vidsim merge 2023/ 2024/ --db all-years/"),
)
@click.argument("sources", nargs=-1, required=True, type=PATH, metavar="LIBRARY...")
@db_option
@json_option
def command(sources: tuple[str, ...], db: str, as_json: bool) -> None:
    """Join libraries that were built apart.

    Each LIBRARY is copied into the one that --db names, which is made if need be. They must all
    have the same fingerprint settings. No video file is needed.
    """
    for source in sources:
        try:
            with Library(source) as original:
                config = None if Path(db, CATALOGUE).exists() else original.config
            with Library(db, config, create=True) as library, console.progress("Merging") as bar:
                merger = library.merge(source, progress=bar)
        except LibraryError as error:
            console.fail(error)
            continue
        for path in merger.conflicts:
            console.warn(f"{path}: the libraries hold different videos here; kept the current one")
        for path in merger.damaged:
            console.fail(f"{path}: its entry in {source} is damaged, and was left out")
        if as_json:
            console.echo_json(merger)
        else:
            console.echo(merger_line(merger))
