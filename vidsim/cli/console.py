"""All that a command prints: results on stdout; warnings, errors and progress on stderr."""

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum

import click

from vidsim.progress import Progress, unwatched
from vidsim.reports import records, text


class Status(IntEnum):
    """Exit statuses, other than 0 for work that was done."""

    FAILED = 1
    USAGE = 2
    NO_MATCH = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


# Keys of `click.Context.meta`, which lasts for one run of `vidsim`.
_FAILED = "vidsim.failed"
_BARS = "vidsim.bars"


def echo(lines: str | Iterable[str] = "") -> None:
    """Print text for people, whose names have been through `text.safe`.

    Its colours are dropped in a pipe, and under NO_COLOR.
    """
    for line in [lines] if isinstance(lines, str) else lines:
        _write(line)


def on_terminal() -> bool:
    """Whether results go to a terminal, and not to a pipe or a file."""
    return sys.stdout.isatty()


def echo_json(result: object) -> None:
    """Print a dataclass or a mapping as one line of JSON."""
    _write(records.json_line(result))


def echo_csv_header(columns: Iterable[str]) -> None:
    """Begin CSV output."""
    _write(records.csv_header(columns), end=False)


def echo_csv(rows: Iterable[Iterable[object]]) -> None:
    """Print rows under the header."""
    for row in rows:
        _write(records.csv_row(row), end=False)


def note(message: str) -> None:
    """Say something that is no result, on stderr."""
    _write(text.safe(message), err=True)


def warn(message: object) -> None:
    """Print a one-line warning."""
    _write(f"{text.yellow('Warning:')} {text.safe(str(message))}", err=True)


def warn_of_damage(path: str, damage: str | None) -> None:
    """Warn if only a part of a file decoded."""
    if damage:
        warn(f"{path}: {damage}")


def fail(error: object) -> None:
    """Print a one-line error. The command goes on, and exits with status 1 in the end."""
    click.get_current_context().meta[_FAILED] = True
    _write(f"{text.red('Error:')} {text.safe(str(error))}", err=True)


def has_failed() -> bool:
    """Whether `fail` has been called in this run."""
    return _FAILED in click.get_current_context().meta


def exit_no_match() -> None:
    """End the command as `--exit-code` asks. A failure outranks it."""
    click.get_current_context().exit(Status.FAILED if has_failed() else Status.NO_MATCH)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Show a progress bar, on a terminal only. It is safe to print while it shows."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())
    size = shutil.get_terminal_size()  # Left to itself, tqdm hides where a terminal tells no size.
    bars = click.get_current_context().meta.setdefault(_BARS, [])
    with tqdm(
        desc=text.safe(label),
        total=1,
        leave=False,
        miniters=0,
        smoothing=0,
        ncols=size.columns - 1,
        nrows=size.lines,
        bar_format="{desc} {percentage:5.1f}% |{bar:24}| {elapsed}, {remaining} left",
    ) as bar:

        def advance(share: float) -> None:
            bar.update(min(max(share, 0), 1) - bar.n)

        bars.append(bar)
        try:
            yield advance
        finally:
            bars.pop()


def _write(message: str | bytes, *, err: bool = False, end: bool = True) -> None:
    bars = click.get_current_context().meta.get(_BARS, [])
    for bar in bars:
        bar.clear()
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(message, err=err, nl=end, color=False if plain else None)
    for bar in bars:
        bar.refresh()
