"""Open a file that a user named, and nothing that could block or is not a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vidsim.errors import InputError


@contextmanager
def open_input(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a regular file that is not empty. Any failure to read it becomes an InputError."""
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(path, "it is a folder, not a file")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "it is not a regular file")
        if not status.st_size:
            raise InputError(path, "the file is empty")
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError as error:
        raise InputError(path, "no such file") from error
    except OSError as error:
        raise InputError(path, f"it cannot be read: {error.strerror or error}") from error


def size_of(file: BinaryIO) -> int:
    """The bytes in an open file."""
    return os.fstat(file.fileno()).st_size
