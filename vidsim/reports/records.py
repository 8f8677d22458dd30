"""Results for programs and spreadsheets: lines of JSON and rows of CSV."""

import codecs
import csv
import dataclasses
import io
import json
import math
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction

from vidsim.reports.text import safe

_FORMULA_STARTS = ("=", "+", "-", "@")


def json_line(result: object) -> str:
    """A dataclass or a mapping as one line of strict, ASCII JSON."""
    return json.dumps(plain(result), allow_nan=False)


def plain(value: object) -> object:
    """A result as dicts, lists and scalars. A number that is not finite becomes None."""
    if dataclasses.is_dataclass(value):
        return {
            field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)
        }
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float | Fraction):
        return round(float(value), 9) if math.isfinite(value) else None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value


def csv_header(columns: Iterable[str]) -> bytes:
    """The first row, after the mark by which spreadsheets know UTF-8."""
    return codecs.BOM_UTF8 + csv_row(columns)


def csv_row(values: Iterable[object]) -> bytes:
    """One row, in which no text can be taken for a formula."""
    row = io.StringIO()
    csv.writer(row).writerow(map(_cell, values))
    return row.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, 6) if math.isfinite(value) else None
    if isinstance(value, str):
        shown = safe(value)
        return f"'{shown}" if shown.lstrip().startswith(_FORMULA_STARTS) else shown
    return value
