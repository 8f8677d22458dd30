"""`vidsim relocate`."""

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, db_option, examples, json_option
from vidsim.library.library import Library
from vidsim.reports import text


@click.command(
    "relocate",
    epilog=examples(
        "vidsim relocate /media/usb/videos /mnt/nas/videos",
        "vidsim relocate 'D:\\Videos' /srv/videos",
    ),
)
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@db_option
@json_option
def command(old: str, new: str, db: str, as_json: bool) -> None:
    """Follow videos to a new folder, drive or machine.

    Every path under OLD becomes the same path under NEW. No video file is moved or decoded.
    """
    with Library(db) as library:
        relocation = library.relocate(old, new)
    for path in relocation.conflicts:
        console.fail(f"{path}: not relocated, since the library has another video in its new place")
    if relocation.missing:
        absent = text.count(relocation.missing, "file")
        console.warn(f"{absent} not found in the new place; see `vidsim list --missing`")
    if as_json:
        console.echo_json(relocation)
    else:
        console.echo(f"Relocated {text.count(relocation.relocated, 'file')} to {text.name(new)}.")
