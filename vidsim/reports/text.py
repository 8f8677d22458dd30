"""The makings of text for people: names, times, sizes, colours and tables.

Colours are always written; whoever prints the text drops them where they are not wanted.
"""

import os
import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

# Control characters, line breaks, marks that reorder text, and bytes that were not UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR = re.compile("\x1b\\[[0-9;]*m")


def safe(text: str) -> str:
    """Someone else's text, such as a file name, on one line and with no power over a terminal."""
    return _UNSAFE.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    if "\udc80" <= found[0] <= "\udcff":
        return f"\\x{ord(found[0]) - 0xDC00:02x}"
    return found[0].encode("unicode_escape").decode()


def name(path: str) -> str:
    """A path made `safe`, and relative if it lies under the current folder."""
    return safe(path.removeprefix(f"{Path.cwd()}{os.sep}"))


def clock(seconds: float, decimals: int = 0) -> str:
    """A time as a player shows it: 0:07, 12:34.5, 1:02:03."""
    whole, fraction = divmod(round(max(seconds, 0) * 10**decimals), 10**decimals)
    minutes, second = divmod(whole, 60)
    hour, minute = divmod(minutes, 60)
    shown = f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
    return f"{shown}.{fraction:0{decimals}}" if decimals else shown


def span(start: float, end: float) -> str:
    """A range of times, to a tenth of a second."""
    return f"{clock(start, 1)}-{clock(end, 1)}"


def size(amount: float) -> str:
    """Bytes in round figures: 999 B, 1.5 MB."""
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if amount < 999.5:
            return f"{amount:.{int(unit != 'B' and amount < 99.95)}f} {unit}"
        amount /= 1000
    return f"{amount:.1f} PB"


def percent(share: float) -> str:
    """A share of 0 to 1, which is never rounded down to nothing."""
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def distance(value: float | None) -> str:
    """One of the papers' distances, or a dash where there is none."""
    return "-" if value is None else f"{value:.4f}"


def count(number: int, noun: str, plural: str = "") -> str:
    """A number of things: 1 video, 2,000 videos."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m"


def dim(text: str) -> str:
    return f"\x1b[2m{text}\x1b[0m"


def red(text: str) -> str:
    return f"\x1b[31m{text}\x1b[0m"


def green(text: str) -> str:
    return f"\x1b[32m{text}\x1b[0m"


def yellow(text: str) -> str:
    return f"\x1b[33m{text}\x1b[0m"


def table(
    rows: Iterable[Sequence[str]],
    *,
    header: Sequence[str] = (),
    right: Container[int] = (),
    indent: int = 0,
) -> list[str]:
    """Lines of aligned columns. Those whose numbers are in `right` are set to the right."""
    body = [[dim(title) if title else "" for title in header], *rows] if header else list(rows)
    widths = [max(map(_width, column)) for column in zip(*body, strict=True)]
    lines = []
    for row in body:
        cells = []
        for number, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if number in right else cell + padding)
        lines.append((" " * indent + "  ".join(cells)).rstrip(" "))
    return lines


def _width(cell: str) -> int:
    """The columns that a terminal gives to the text."""
    shown = _COLOUR.sub("", cell)
    if shown.isascii():
        return len(shown)
    spacing = (char for char in shown if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)
