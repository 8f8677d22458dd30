"""The one spelling under which a library keeps a path."""

import os

AnyPath = str | os.PathLike[str]


def canonical(path: AnyPath) -> str:
    """Absolute, with links to folders resolved. A link to a file keeps its own name."""
    folder, name = os.path.split(path)
    if name in ("", os.curdir, os.pardir) or os.path.isdir(path):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


def prefix(folder: str) -> str:
    """What every path within a folder starts with."""
    return os.path.join(folder, "")


def is_within(path: str, folder: str) -> bool:
    """Whether a canonical path is that folder or lies under it."""
    return path == folder or path.startswith(prefix(folder))


def is_deleted(path: str) -> bool:
    """Whether there is surely no file, as against one that cannot be reached just now."""
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return os.path.isabs(path)  # If not, it is a path of another operating system.
    except OSError:
        pass
    return False


def ancestors(path: str) -> list[str]:
    """The folders that hold a path, nearest first."""
    folder = os.path.dirname(path)
    return [] if folder == path else [folder, *ancestors(folder)]
