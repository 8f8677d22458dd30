"""Work out which entry, if any, a file already has: it may have been touched, moved or linked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from vidsim.library.catalogue import Catalogue
from vidsim.library.entry import Entry
from vidsim.library.paths import ancestors, is_deleted
from vidsim.library.roots import Roots
from vidsim.library.stamp import Stamp


@dataclass(frozen=True)
class File:
    """A file that a walk has met, under one or more names."""

    stamp: Stamp
    paths: tuple[str, ...]
    """The first is no symbolic link."""


class Recogniser:
    """Holds every entry that some files could turn out to be, as it was before any change."""

    def __init__(self, catalogue: Catalogue, files: Sequence[File]) -> None:
        self._roots = Roots(catalogue)
        self._now_at: dict[tuple[int, int], list[tuple[Entry, str]]] = defaultdict(list)
        self._once_at: dict[tuple[int, int], list[Entry]] = defaultdict(list)
        self._contents: dict[int, dict[str, Entry]] = defaultdict(dict)
        self._vanished: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        self._claimed: set[int] = set()
        sizes = {file.stamp.size for file in files}
        entries = [entry for size in sizes for entry in catalogue.entries_of_size(size)]
        entries += filter(None, (catalogue.entry_at(path) for file in files for path in file.paths))
        for entry in {entry.id: entry for entry in entries}.values():
            self._hold(entry)

    def _hold(self, entry: Entry) -> None:
        self._once_at[entry.stamp.identity].append(entry)
        stamps = {path: stamp for path in entry.paths if (stamp := Stamp.at(path))}
        for path, stamp in stamps.items():
            self._now_at[stamp.identity].append((entry, path))
        if entry.checksum:
            contents = self._contents[entry.stamp.size]
            if entry.checksum not in contents or not entry.quick:
                contents[entry.checksum] = entry
            if entry.missing and is_deleted(entry.path):
                root = self._roots.of(entry.path)
                self._roots.looks_unplugged(root)  # Settle this before new files are added to it.
                self._vanished[entry.checksum][root].append(entry)

    def paths(self, file: File) -> set[str]:
        """All of a file's names, with those that the library knows and the walk did not meet."""
        return {*file.paths, *(path for _, path in self._now_at[file.stamp.identity])}

    def named(self, file: File) -> list[Entry]:
        """The entries that have one of the file's names."""
        return [entry for entry, _ in self._now_at[file.stamp.identity]]

    def formers(self, file: File) -> list[Entry]:
        """The entries that were made of this very file or of its path, whatever it holds now."""
        moved = [entry for entry in self._once_at[file.stamp.identity] if _was_moved(entry, file)]
        named = [entry for entry in self.named(file) if not _lives_elsewhere(entry, file)]
        return [entry for entry in moved + named if entry.id not in self._claimed]

    def untouched(self, file: File) -> Entry | None:
        """The file's entry, if it is certain without reading that it still holds good."""
        return next((e for e in self.formers(file) if file.stamp.is_untouched(e.stamp)), None)

    def contents(self, size: int) -> dict[str, Entry]:
        """For each checksum of a file of this size, the entry with the best fingerprint."""
        return self._contents[size]

    def owner(self, file: File, checksum: str | None) -> Entry | None:
        """The entry of a file that has been read; None if it is new, changed or a mere copy.

        A file with no checksum has failed, and so must its entry have. A copy of a file whose
        drive is unplugged may be its backup, and so is never taken for that file, moved.
        """
        for entry in self.formers(file):
            if entry.checksum == checksum if checksum else entry.info is None:
                return entry
        for root, entries in self._vanished.get(checksum or "", {}).items():
            if root == self._roots.of(file.paths[0]) or not self._roots.looks_unplugged(root):
                while entries and entries[-1].id in self._claimed:
                    entries.pop()
                if entries:
                    return entries[-1]
        return None

    def claim(self, entry: Entry) -> None:
        """Note that an entry's file has been found, so that no other is taken for it."""
        self._claimed.add(entry.id)


def _was_moved(entry: Entry, file: File) -> bool:
    """Whether an entry with the file's device and inode is of that file.

    Two drives that take turns in one socket may repeat both numbers. So either the times must
    agree as well, or the entry's old place must be on the file's drive now.
    """
    if entry.stamp == file.stamp:
        return True
    nearest = next(filter(None, map(Stamp.at, ancestors(entry.path))), None)
    return nearest is not None and nearest.device == file.stamp.device


def _lives_elsewhere(entry: Entry, file: File) -> bool:
    """Whether another of the entry's names leads to another file, as when a link is replaced."""
    stamps = filter(None, map(Stamp.at, entry.paths)) if entry.links else ()
    return any(stamp.identity != file.stamp.identity for stamp in stamps)
