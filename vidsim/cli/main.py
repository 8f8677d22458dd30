"""The `vidsim` command: finds the subcommand, and turns errors into messages and exit statuses."""

import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from vidsim import __version__
from vidsim.cli import console
from vidsim.cli.console import Status
from vidsim.cli.options import examples
from vidsim.errors import ConfigError, FileError, VidsimError

SECTIONS = {
    "Find copies": ("demo", "compare", "index", "identify"),
    "Clear out duplicates": ("dedupe", "undo", "ignore"),
    "Study videos": ("shots", "similar", "fingerprint"),
    "Look after a library": ("list", "info", "check", "remove", "prune", "relocate", "merge"),
}
"""The subcommands, as the help lists them. Each is the `command` of the module of its name."""


class Commands(click.Group):
    """Imports only the subcommand that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return _load(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            for nearest in get_close_matches(args[0], names, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {nearest!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(100)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            super().invoke(ctx)
        except BrokenPipeError:
            # Python flushes stdout once more as it exits, which must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(Status.CLOSED_PIPE)
        except KeyboardInterrupt:
            console.note("Interrupted.")
            ctx.exit(Status.INTERRUPTED)
        except ConfigError as error:
            console.fail(error)
            ctx.exit(Status.USAGE)
        except VidsimError as error:
            console.fail(error)
        except MemoryError:
            console.fail("out of memory; a smaller --jobs needs less")
        except OSError as error:
            cause = error.strerror or str(error)
            console.fail(FileError(error.filename, cause) if error.filename else cause)
        if console.has_failed():
            ctx.exit(Status.FAILED)


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"vidsim.cli.{name}").command
    return command


@click.group(
    "vidsim",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "vidsim demo",
        "vidsim compare a.mp4 b.mp4",
        "vidsim index videos/",
        "vidsim identify clip.mp4 --html report.html",
        "vidsim dedupe --help",
    ),
)
@click.version_option(__version__, prog_name="vidsim")
def main() -> None:
    """Compare videos, trace clips to their sources, and find duplicates."""
