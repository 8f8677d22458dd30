"""`vidsim prune`."""

import click

from vidsim.cli import console
from vidsim.cli.options import db_option, examples, json_option
from vidsim.cli.remove import show
from vidsim.library.library import Library


@click.command("prune", epilog=examples("vidsim prune --dry-run", "vidsim prune"))
@db_option
@click.option("--dry-run", "-n", is_flag=True, help="Only show what would be removed.")
@json_option
def command(db: str, dry_run: bool, as_json: bool) -> None:
    """Take deleted files out of a library.

    It refuses a folder or drive in which none of the library's videos is left, since that is how
    an unplugged drive looks. If files were moved, run `vidsim index` on their new place first.
    """
    with Library(db) as library, console.progress("Pruning") as progress:
        removal = library.prune(dry_run=dry_run, progress=progress)
    show(removal, "Would remove" if dry_run else "Removed", as_json)
