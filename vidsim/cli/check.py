"""`vidsim check`."""

import click

from vidsim.cli import console
from vidsim.cli.options import db_option, examples, jobs_option, json_option
from vidsim.library.library import Library
from vidsim.reports import text


@click.command("check", epilog=examples("vidsim check", "vidsim check --db archive-index/"))
@db_option
@jobs_option
@json_option
def command(db: str, jobs: int | None, as_json: bool) -> None:
    """Verify a library and rebuild its search index.

    A video whose stored fingerprint is damaged is marked as failed, and the next `vidsim index`
    fingerprints it again. The video files themselves are not read.
    """
    with Library(db) as library, console.progress("Checking") as progress:
        checkup = library.check(jobs=jobs, progress=progress)
    for path in checkup.damaged:
        console.fail(f"{path}: its stored fingerprint was damaged; index it again")
    if as_json:
        console.echo_json(checkup)
    else:
        verdict = f"{len(checkup.damaged):,} damaged" if checkup.damaged else "all sound"
        checked = text.count(checkup.checked, "entry", "entries")
        console.echo(f"Checked {checked}: {verdict}. Rebuilt the search index.")
