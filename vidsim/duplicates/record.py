"""The record of one run of moves. It lies beside the moved files, and is written before them."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from vidsim.duplicates.transfer import write_new
from vidsim.errors import FileError

_PATTERN = "vidsim-undo-*.json"
_FORMAT = "vidsim moves 1"
_LOG = "moves.log"
"""In a library's folder: the records of the moves made from it, oldest first."""


@dataclass(frozen=True, kw_only=True)
class Slip:
    """One file that was to be moved. Whether it was is told by where it is."""

    name: str
    """Its name in the record's folder."""
    origin: str
    mount: str
    """The mount point of the drive that it came from."""
    size: int
    checksum: str


def write(folder: Path, slips: Iterable[Slip], library: Path) -> Path:
    """Make a new record in `folder`, and tell the library where it is."""
    path = folder / _PATTERN.replace("*", f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
    content = {"format": _FORMAT, "files": [asdict(slip) for slip in slips]}
    write_new(path, json.dumps(content, indent=1).encode())
    # With a read-only library, `undo` has to be given the folder.
    with suppress(OSError), (library / _LOG).open("ab") as log:
        log.write(os.fsencode(path) + b"\0")
    return path


def read(path: Path) -> list[Slip]:
    """The files that a record lists."""
    try:
        content = json.loads(path.read_bytes())
        slips = [Slip(**fields) for fields in content["files"]]
        if content["format"] != _FORMAT or not all(map(_is_sound, slips)):
            raise ValueError(path)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise FileError(path, "not a record of moves, or a damaged one") from error
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    return slips


def _is_sound(slip: Slip) -> bool:
    return (
        all(
            isinstance(field, str) and "\0" not in field
            for field in (slip.name, slip.origin, slip.mount)
        )
        and slip.name == Path(slip.name).name
        and slip.name not in ("", "..")
        and Path(slip.origin).is_absolute()
    )


def within(folder: Path) -> list[Path]:
    """The records in a folder, newest first."""
    return sorted(folder.glob(_PATTERN), reverse=True)


def is_record(path: Path) -> bool:
    return path.match(_PATTERN) and path.is_file()


def latest(library: Path) -> Path | None:
    """The record of the last run from a library that has not been undone."""
    with suppress(FileNotFoundError):
        paths = [Path(os.fsdecode(line)) for line in (library / _LOG).read_bytes().split(b"\0")]
        return next(filter(is_record, reversed(paths)), None)
    return None
