"""The questions put to a library's tables, and the changes made to them.

A video is one file, and has one or more names. One that has lost its last name is hidden until
`sweep` deletes it, so that it can still be claimed while files are trading names.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from vidsim.errors import LibraryError
from vidsim.library.database import Database
from vidsim.library.entry import Entry
from vidsim.library.paths import prefix
from vidsim.library.record import Record, read_info, write_info
from vidsim.library.search.index import SearchIndex
from vidsim.library.search.source import seal
from vidsim.library.stamp import Stamp

MAX_VIDEOS = 2**23 - 1
"""An id and a place within its video share the 63 bits of a search key."""
_PAGE = 2000
"""Rows read at once. A writer waits for at most one page."""
_FACTS = """id, stamp, checksum, info, quick, cause,
    (SELECT count(*) FROM names AS others WHERE others.video = id)"""
_NAMED = "names JOIN videos ON id = video"
_NONSENSE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What parsing a damaged row may raise."""


class GoneError(LibraryError):
    """Another process has removed a video that was being read."""


class Catalogue(Database):
    """Methods that change it are to be called within `transaction`."""

    def entries(self, within: str | None = None) -> Iterator[Entry]:
        """In order of path: all of them, or those with a name at or under a canonical path."""
        met = set()
        for path, *facts in self._by_name(_FACTS, within):
            if facts[0] not in met:
                entry = self._entry(path, *facts)
                if entry.links:
                    met.add(entry.id)
                yield entry

    def count(self) -> int:
        return int(self.value("SELECT count(DISTINCT video) FROM names"))

    def entry(self, video: int) -> Entry | None:
        return next(iter(self._entries_where("id = ?", video)), None)

    def entry_at(self, path: str) -> Entry | None:
        return next(iter(self._entries_where("path = ?", os.fsencode(path))), None)

    def entries_of_size(self, size: int) -> list[Entry]:
        return self._entries_where("size = ?", size)

    def names(self, within: str | None = None) -> Iterator[tuple[str, int]]:
        """Each path, with its video. Unlike `entries`, this looks at no file."""
        return ((os.fsdecode(path), video) for path, video in self._by_name("id", within))

    def sound_stamps(self, within: str, *, quick: bool) -> dict[str, tuple[int, str]]:
        """Each path's video and stored stamp.

        The stamp is blank where the video failed, is partial, or is quick and `quick` won't do.
        """
        stamp = f"CASE WHEN cause ISNULL AND quick <= {quick:d} THEN stamp ELSE '' END"
        rows = self._by_name(f"id, {stamp}", within)
        return {os.fsdecode(path): (video, stamp) for path, video, stamp in rows}

    def fingerprint(self, video: int) -> bytes:
        data: bytes | None = self.value("SELECT data FROM fingerprints WHERE video = ?", video)
        if data is None:
            raise GoneError(self.folder, "a video was removed from the library while it was in use")
        return data

    def signpost_seals(self) -> dict[int, int]:
        return dict(self.rows("SELECT video, seal FROM signposts INDEXED BY seals"))

    def packed_signposts(self, video: int) -> bytes | None:
        data: bytes | None = self.value("SELECT data FROM signposts WHERE video = ?", video)
        return data

    def search_index(self) -> SearchIndex:
        """The search index, which sees the videos that there are when it is first used."""
        return SearchIndex(self.folder / "search", self)

    def record(self, video: int) -> Record | None:
        """All that is stored of a video's contents; None if any of it is absent or damaged."""
        try:
            [(checksum, info, quick, digest, fingerprint, sealed, signposts)] = self.rows(
                """SELECT checksum, info, quick, digest, f.data, seal, s.data FROM videos
                JOIN fingerprints AS f ON f.video = id JOIN signposts AS s ON s.video = id
                WHERE id = ?""",
                video,
            )
            record = Record(
                checksum=checksum,
                info=read_info(info),
                quick=bool(quick),
                fingerprint=fingerprint,
                signposts=signposts,
            )
            return record if (record.digest, seal(signposts)) == (digest, sealed) else None
        except _NONSENSE:
            return None

    def add(self, stamp: Stamp, record: Record) -> int:
        """Store a video, as yet without a name, and return its id."""
        video = self.add_failure(stamp, record.info.damage)
        self.rows(
            "UPDATE videos SET checksum = ?, info = ?, quick = ?, digest = ? WHERE id = ?",
            *(record.checksum, write_info(record.info), record.quick, record.digest, video),
        )
        self.rows("INSERT INTO fingerprints VALUES (?, ?)", video, record.fingerprint)
        posts = record.signposts
        self.rows("INSERT INTO signposts VALUES (?, ?, ?)", video, seal(posts), posts)
        return video

    def add_failure(self, stamp: Stamp, cause: str | None) -> int:
        """Store a file that gave no fingerprint, as yet without a name, and return its id."""
        self.rows(
            "INSERT INTO videos (size, stamp, quick, cause) VALUES (?, ?, 0, ?)",
            *(stamp.size, str(stamp), cause and cause.encode(errors="backslashreplace").decode()),
        )
        video: int = self.value("SELECT last_insert_rowid()")
        if video > MAX_VIDEOS:
            raise LibraryError(self.folder, "the library is full; `vidsim merge` it into a new one")
        return video

    def restamp(self, video: int, stamp: Stamp) -> None:
        self.rows("UPDATE videos SET stamp = ? WHERE id = ?", str(stamp), video)

    def name(self, video: int, paths: Iterable[str]) -> None:
        """Give these paths to a video, taking them from any other."""
        for path in paths:
            self.rows("REPLACE INTO names VALUES (?, ?)", os.fsencode(path), video)

    def unname(self, video: int, paths: Iterable[str]) -> None:
        """Take these paths from a video, if they are still its own."""
        for path in paths:
            self.rows("DELETE FROM names WHERE path = ? AND video = ?", os.fsencode(path), video)

    def sweep(self) -> int:
        """Delete the videos that have no name, and return how many."""
        self.rows("DELETE FROM videos WHERE id NOT IN (SELECT video FROM names)")
        return int(self.value("SELECT changes()"))

    def roots(self) -> set[str]:
        return {os.fsdecode(path) for (path,) in self.rows("SELECT path FROM roots")}

    def set_roots(self, roots: set[str]) -> None:
        if roots != self.roots():
            self.rows("DELETE FROM roots")
            for root in roots:
                self.rows("INSERT INTO roots VALUES (?)", os.fsencode(root))

    def ignore(self, a: str, b: str) -> None:
        """Record that the files with these content ids are not duplicates."""
        self.rows("INSERT OR IGNORE INTO ignored VALUES (?, ?)", *sorted([a, b]))

    def is_ignored(self, a: str, b: str) -> bool:
        return bool(self.rows("SELECT 1 FROM ignored WHERE a = ? AND b = ?", *sorted([a, b])))

    def ignored(self) -> list[tuple[str, str]]:
        return self.rows("SELECT a, b FROM ignored")

    def _by_name(self, columns: str, within: str | None) -> Iterator[Any]:
        """Rows of a path and `columns`, in order of path."""
        select = f"SELECT path, {columns} FROM {_NAMED} WHERE"
        after = b""
        if within is not None:
            yield from self.rows(f"{select} path = ?", os.fsencode(within))
            after = os.fsencode(prefix(within))
        end = after[:-1] + bytes([after[-1] + 1]) if after else b"\xff"
        query = f"{select} path > ? AND path < ? ORDER BY path LIMIT {_PAGE}"
        while page := self.rows(query, after, end):
            if not all(isinstance(row[0], bytes) and row[0] > after for row in page):
                raise self.damaged("its paths are out of order")
            yield from page
            after = page[-1][0]

    def _entries_where(self, condition: str, value: object) -> list[Entry]:
        query = f"SELECT path, {_FACTS} FROM {_NAMED} WHERE {condition} GROUP BY id"
        return [self._entry(*row) for row in self.rows(query, value)]

    def _entry(
        self,
        path: bytes,
        video: int,
        stamp: str,
        checksum: str | None,
        info: str | None,
        quick: int,
        cause: str | None,
        name_count: int,
    ) -> Entry:
        try:
            paths = [os.fsdecode(path)]
            if name_count > 1:
                rows = self.rows("SELECT path FROM names WHERE video = ?", video)
                paths = sorted((os.fsdecode(name) for (name,) in rows), key=_directness) or paths
            return Entry(
                id=video,
                path=paths[0],
                links=tuple(paths[1:]),
                missing=not os.path.exists(paths[0]),
                stamp=Stamp.parse(stamp),
                checksum=checksum,
                info=read_info(info) if info else None,
                quick=bool(quick),
                cause=cause,
            )
        except _NONSENSE as error:
            raise self.damaged("an entry cannot be read") from error


def _directness(path: str) -> tuple[bool, bool, str]:
    """Sorts a file's own name before symbolic links to it, and those before names that are gone."""
    return not os.path.exists(path), os.path.islink(path), path
