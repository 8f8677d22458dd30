"""`vidsim list`."""

from itertools import chain

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, csv_option, db_option, examples, json_option
from vidsim.library.library import Library
from vidsim.reports.library import ENTRY_COLUMNS, ENTRY_HEADER, entry_line, entry_record


@click.command(
    "list",
    epilog=examples(
        "vidsim list",
        "vidsim list videos/2019/",
        "vidsim list --failed",
        "vidsim list --csv > videos.csv",
    ),
)
@click.argument("folder", required=False, type=PATH)
@db_option
@click.option("--failed", is_flag=True, help="Only the files that could not be indexed.")
@click.option("--partial", is_flag=True, help="Only the files that decoded in part.")
@click.option("--missing", is_flag=True, help="Only the files that are not where they were.")
@json_option
@csv_option
def command(folder: str | None, db: str, as_json: bool, as_csv: bool, **statuses: bool) -> None:
    """Show what is in a library, or in one FOLDER of it."""
    wanted = [status for status, flag in statuses.items() if flag]
    with Library(db) as library:
        entries = (entry for entry in library.list(folder) if not wanted or entry.status in wanted)
        if as_json:
            for record in map(entry_record, entries):
                console.echo_json(record)
        elif as_csv:
            console.echo_csv_header(ENTRY_COLUMNS)
            records = map(entry_record, entries)
            console.echo_csv([record[column] for column in ENTRY_COLUMNS] for record in records)
        elif first := next(entries, None):
            console.echo(ENTRY_HEADER)
            console.echo(map(entry_line, chain([first], entries)))
        elif wanted or folder:
            kind = f"{' or '.join(wanted)} videos".lstrip()
            console.note(f"The library has no {kind}{f' in {folder}' if folder else ''}.")
        else:
            console.note("The library is empty. Add videos with `vidsim index FOLDER`.")
