"""`vidsim ignore`."""

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, db_option, examples, json_option
from vidsim.library.library import Library
from vidsim.library.paths import canonical
from vidsim.reports import text


@click.command("ignore", epilog=examples("vidsim ignore videos/take1.mp4 videos/take2.mp4"))
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@db_option
@json_option
def command(a: str, b: str, db: str, as_json: bool) -> None:
    """Record that two videos are not duplicates.

    `vidsim dedupe` then leaves the pair out. The record goes by the files' contents, so it still
    holds when they are renamed or moved.
    """
    if canonical(a) == canonical(b):
        raise click.UsageError("Name two different files.")
    with Library(db) as library:
        library.ignore(a, b)
    if as_json:
        console.echo_json({"ignored": [canonical(a), canonical(b)]})
    else:
        console.echo(f"{text.name(a)} and {text.name(b)} will not be listed as duplicates.")
