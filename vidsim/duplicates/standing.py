"""What rules a file out as a keeper, or keeps it from being moved, whatever it shows."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from vidsim.duplicates import record
from vidsim.errors import FileError
from vidsim.library.entry import Entry
from vidsim.library.library import Library


class Standing:
    """The state of a library's files during one survey. Each is looked at once."""

    def __init__(self, library: Library, keep_in: Iterable[str | os.PathLike[str]]) -> None:
        self._library = library
        self._protected = [Path(folder) for folder in keep_in]
        for folder in self._protected:
            if not folder.is_dir():  # A slip in its name must not leave the real one unprotected.
                raise FileError(folder, "no such folder to protect")
        self._moved_into = cache(_moved_into)
        self.doubt = cache(self._doubt)

    def is_gone(self, entry: Entry) -> bool:
        """Whether the file is missing, or has been moved out of the way by an earlier run."""
        path = Path(entry.path)
        return entry.missing or path.name in self._moved_into(path.parent)

    def is_protected(self, entry: Entry) -> bool:
        return any(is_inside(path, self._protected) for path in entry.paths)

    def obstacles(self, entry: Entry) -> list[str]:
        """Why the file must stay, even if it is a duplicate."""
        if doubt := self.doubt(entry):
            return [doubt]
        found = {
            "it is in a protected folder": self.is_protected(entry),
            "a link in the library points to it": bool(entry.links) or entry.path in self._linked,
            "it is a link": Path(entry.path).is_symlink(),
        }
        return [reason for reason, applies in found.items() if applies]

    def _doubt(self, entry: Entry) -> str | None:
        """Why nothing may be decided from what the library knows of the file."""
        if self.is_gone(entry):
            return "it is missing" if entry.missing else "it has been moved already"
        if entry.is_saved_fingerprint:
            return "it is a saved fingerprint, not a video"
        if entry.quick:
            return "it was indexed with --quick"
        if not entry.is_unchanged():
            return "it has changed since it was indexed"
        return None

    @cached_property
    def _linked(self) -> set[str]:
        return link_targets(self._library)


def is_inside(path: str, folders: Iterable[Path]) -> bool:
    """Whether a file lies under one of the folders, however they are spelt, linked or mounted."""
    for folder in folders:
        for parent in Path(path).parents:
            with suppress(OSError):
                if parent.samefile(folder):
                    return True
    return False


def link_targets(library: Library) -> set[str]:
    """The files that symbolic links in the library's folders point to now, whatever their names."""
    pending = list(library.roots())
    visited, targets = set(pending), set()
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as items:
            for item in items:
                if item.is_symlink():
                    targets.add(os.path.realpath(item))
                elif item.is_dir() and item.path not in visited:
                    visited.add(item.path)
                    pending.append(item.path)
    return targets


def _moved_into(folder: Path) -> set[str]:
    return {slip.name for path in record.within(folder) for slip in record.read(path)}
