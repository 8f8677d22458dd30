"""`vidsim info`."""

import click

from vidsim.cli import console
from vidsim.cli.options import db_option, examples, json_option
from vidsim.library.library import Library
from vidsim.reports.library import summary_lines


@click.command("info", epilog=examples("vidsim info", "vidsim info --db archive-index/ --json"))
@db_option
@json_option
def command(db: str, as_json: bool) -> None:
    """Sum up a library: its videos, folders and settings."""
    with Library(db) as library:
        summary = library.info()
    if as_json:
        console.echo_json(summary)
    else:
        console.echo(summary_lines(summary))
