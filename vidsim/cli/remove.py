"""`vidsim remove`."""

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, db_option, examples, json_option
from vidsim.library.library import Library
from vidsim.library.removal import Removal
from vidsim.reports import text


@click.command(
    "remove",
    epilog=examples("vidsim remove videos/old.mp4", "vidsim remove /mnt/retired-drive"),
)
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@db_option
@json_option
def command(paths: tuple[str, ...], db: str, as_json: bool) -> None:
    """Take files or whole folders out of a library.

    The video files themselves are not touched, and need not exist.
    """
    with Library(db) as library, console.progress("Removing") as progress:
        removal = library.remove(paths, progress=progress)
    show(removal, "Removed", as_json)


def show(removal: Removal, verb: str, as_json: bool) -> None:
    """Print what was forgotten, and what was refused."""
    for error in removal.refused:
        console.fail(error)
    if as_json:
        for path in removal.removed:
            console.echo_json({"path": path})
        for error in removal.refused:
            console.echo_json({"path": error.path, "error": error.cause})
    else:
        console.echo(f"  {text.name(path)}" for path in removal.removed)
        console.echo(f"{verb} {text.count(len(removal.removed), 'file')} from the library.")
