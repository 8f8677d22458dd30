"""`vidsim undo`."""

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, db_option, examples, json_option
from vidsim.duplicates.undoing import undo
from vidsim.reports import text


@click.command("undo", epilog=examples("vidsim undo", "vidsim undo spare/"))
@click.argument("moved_to", required=False, type=PATH, metavar="[DIR|RECORD]")
@db_option
@json_option
def command(moved_to: str | None, db: str, as_json: bool) -> None:
    """Put back the files that `dedupe --move-to` moved.

    By itself it undoes the library's last run of moves, even one that was killed half way. Given
    a folder, it undoes every run into that folder, and needs no library. It overwrites nothing.
    """
    with console.progress("Putting back") as progress:
        steps = undo(moved_to, db=db, progress=progress)
    for step in steps:
        if step.error:
            console.fail(f"{step.path}: not put back: {step.error}")
        if as_json:
            console.echo_json(step)
        elif not step.error:
            console.echo(f"  {text.name(step.path)}")
    if not as_json:
        console.echo(f"Put back {text.count(sum(not step.error for step in steps), 'file')}.")
