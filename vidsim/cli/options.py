"""The options and argument types that several commands share."""

import codecs
import os
from importlib.util import find_spec
from pathlib import Path

import click

from vidsim.config.settings import Config
from vidsim.video.suffixes import FINGERPRINT_SUFFIX, IMAGE_SUFFIXES, VIDEO_SUFFIXES
from vidsim.workers import threads

DEFAULT_DB = "index"
PATH = click.Path(readable=False)
"""An input. It is left unchecked, so that a bad one is a failed input and not wrong usage."""


def examples(*commands: str) -> str:
    """The `epilog` with which every help text ends."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


class ReportFile(click.Path):
    """A text file to write. Checked before any work is done, and never a video."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)

    def convert(
        self,
        value: str | os.PathLike[str],
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> Path:
        super().convert(value, param, ctx)
        path = Path(value)
        name = repr(click.format_filename(value))
        if not path.name or not path.parent.is_dir():
            self.fail(f"There is no folder for {name}.", param, ctx)
        if path.suffix.lower() in {*VIDEO_SUFFIXES, *IMAGE_SUFFIXES, FINGERPRINT_SUFFIX}:
            self.fail(f"{name} is named like an input. Name the file to write.", param, ctx)
        if path.is_file() and not _is_text(path):
            self.fail(f"{name} is not a report, so it will not be overwritten.", param, ctx)
        return path


def _is_text(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(1 << 16)
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False


def _read_config(ctx: click.Context, param: click.Parameter, path: str | None) -> Config | None:
    if path is None or ctx.resilient_parsing:
        return None
    from vidsim.config.loading import load_config

    return load_config(path)


def _limit_threads(ctx: click.Context, param: click.Parameter, jobs: int | None) -> int | None:
    if jobs and jobs < (os.cpu_count() or 1):
        os.environ.update(threads.environment(jobs))
    return jobs


def _one_format(ctx: click.Context, param: click.Parameter, wanted: bool) -> bool:
    if wanted and True in (ctx.params.get("as_json"), ctx.params.get("as_csv")):
        raise click.UsageError("Choose --json or --csv, not both.", ctx)
    return wanted


def _needs_editing_extra(
    ctx: click.Context, param: click.Parameter, path: Path | None
) -> Path | None:
    if path and not find_spec("opentimelineio"):
        raise click.BadParameter(
            'This needs OpenTimelineIO. In a checkout of vidsim, run: pip install ".[editing]"'
        )
    return path


json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=_one_format,
    help="Print JSON, one result a line.",
)
csv_option = click.option(
    "--csv",
    "as_csv",
    is_flag=True,
    callback=_one_format,
    help="Print CSV, for a spreadsheet.",
)
config_option = click.option(
    "--config",
    type=PATH,
    metavar="FILE",
    callback=_read_config,
    help="Read settings from this TOML file.",
)
db_option = click.option(
    "--db",
    type=PATH,
    metavar="DIR",
    default=DEFAULT_DB,
    show_default=True,
    help="The library's folder.",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    callback=_limit_threads,
    help="Use at most N cores, and not all of them.",
)
exit_code_option = click.option(
    "--exit-code",
    is_flag=True,
    help="Exit with status 3 when nothing matches.",
)
html_option = click.option(
    "--html",
    type=ReportFile(),
    help="Also write a web page that shows the result.",
)
otio_option = click.option(
    "--otio",
    type=ReportFile(),
    callback=_needs_editing_extra,
    help="Also write an OpenTimelineIO timeline, for an editor.",
)
edl_option = click.option(
    "--edl",
    type=ReportFile(),
    callback=_needs_editing_extra,
    help="Also write a CMX 3600 edit list, for an editor.",
)
