"""Find the videos among files and folders."""

import fnmatch
import os
import re
import stat
from collections.abc import Iterable, Iterator

from vidsim.errors import InputError
from vidsim.library.paths import AnyPath, canonical, is_within
from vidsim.library.stamp import Stamp
from vidsim.video.suffixes import FINGERPRINT_SUFFIX, VIDEO_SUFFIXES

_SUFFIXES = (*VIDEO_SUFFIXES, FINGERPRINT_SUFFIX)
_APPLE_SIDECAR = "._"
_CLUTTER = (
    "#recycle", "#snapshot", "$RECYCLE.BIN", "$Recycle.Bin", ".@__thumb", ".AppleDouble",
    ".DocumentRevisions-V100", ".Spotlight-V100", ".TemporaryItems", ".Trash", ".Trash-*",
    ".Trashes", ".fseventsd", ".git", ".local/share/Trash", ".recycle", ".snapshot", ".snapshots",
    ".stversions", ".thumbnails", ".zfs", "@Recently-Snapshot", "@Recycle", "@eaDir", "RECYCLER",
    "System Volume Information", "__MACOSX", "lost+found", "node_modules",
)  # fmt: skip
"""Folders of deleted files, snapshots and previews, which would all pass for duplicates."""


class Globs:
    """Patterns for a name (`*.gif`) or, if they hold a slash, for the end of a path (`old/*`)."""

    def __init__(self, globs: Iterable[str]) -> None:
        tidy = [os.path.normpath(glob) for glob in globs]
        self._names = _any_of(glob for glob in tidy if os.sep not in glob)
        self._paths = _any_of(os.path.join("*", glob) for glob in tidy if os.sep in glob)

    def match(self, path: str) -> bool:
        return bool(self._names.match(os.path.basename(path)) or self._paths.match(path))


def _any_of(globs: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")


class Walk:
    """Yields each video's canonical path and stamp, opening no file, and notes what it meets.

    Links are followed. A link to a file yields both that file and the link.
    """

    def __init__(self, exclude: Iterable[str] = ()) -> None:
        self.errors: list[InputError] = []
        self.roots: set[str] = set()
        """The folders that may come and go: those given, those linked to, and mount points."""
        globs = tuple(exclude)
        self._excluded_files = Globs(globs) if globs else None
        self._excluded_folders = Globs(globs + _CLUTTER)
        self._visited: set[str] = set()

    def under(self, given: AnyPath) -> Iterator[tuple[str, Stamp]]:
        """The videos in a folder; or a file itself, whatever its suffix."""
        try:
            mode = os.stat(given).st_mode
        except OSError as error:
            self.errors.append(unreadable(given, error))
            return
        path = canonical(given)
        if stat.S_ISDIR(mode):
            yield from self._tree(path)
        elif stat.S_ISREG(mode):
            yield from self._file(path, is_link=os.path.islink(path))
        else:
            self.errors.append(InputError(given, "not a regular file"))

    def _tree(self, top: str) -> Iterator[tuple[str, Stamp]]:
        pending: list[tuple[str, int | None]] = [(top, None)]
        while pending:
            folder, device_above = pending.pop()
            if folder in self._visited:
                continue
            self._visited.add(folder)
            try:
                device = os.stat(folder).st_dev
                items = list(os.scandir(folder))
            except OSError as error:
                self.errors.append(unreadable(folder, error))
                continue
            if device != device_above:
                self.roots.add(folder)
            for item in items:
                is_link = item.is_symlink()
                if os.path.isdir(item) if is_link else item.is_dir():
                    if self._excluded_folders.match(item.path):
                        continue
                    if not is_link:
                        pending.append((item.path, device))
                    elif not is_within(top, target := os.path.realpath(item)):
                        pending.append((target, device if is_within(target, top) else None))
                elif item.name.lower().endswith(_SUFFIXES) and item.name[:2] != _APPLE_SIDECAR:
                    yield from self._file(item.path, is_link=is_link)

    def _file(self, path: str, *, is_link: bool) -> list[tuple[str, Stamp]]:
        if self._excluded_files and self._excluded_files.match(path):
            return []
        try:
            status = os.stat(path)
        except OSError as error:
            if not is_link:  # A link may well lead to a drive that is away.
                self.errors.append(unreadable(path, error))
            return []
        if not stat.S_ISREG(status.st_mode):
            return []
        stamp = Stamp.of(status)
        return [(os.path.realpath(path), stamp), (path, stamp)] if is_link else [(path, stamp)]


def unreadable(path: AnyPath, error: OSError) -> InputError:
    """The system's complaint about a path, as an error for a user."""
    return InputError(path, (error.strerror or str(error)).lower())
