"""The SQLite file in a library's folder: its format, its transactions and its errors.

It keeps SQLite's default rollback journal. By SQLite's documentation, write-ahead logging works
neither over a network file system nor, in general, on read-only media. The price is that a commit
waits for readers, so no read is ever left open: rows are fetched a page at a time.
"""

import dataclasses
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from vidsim.config.settings import FingerprintSettings
from vidsim.errors import LibraryError

FORMAT = 1
"""Rises with any change to the tables, or to the fingerprints and signposts in them."""
CATALOGUE = "catalogue.sqlite"
_LOCK = "lock"
_APPLICATION_ID = int.from_bytes(b"vsim")
_PATIENCE = 60
"""Seconds to wait for another process's transaction, which seldom takes even one."""

_TABLES = (
    "CREATE TABLE settings (fingerprint TEXT NOT NULL)",
    """CREATE TABLE videos (
        id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, stamp TEXT NOT NULL,
        checksum TEXT, info TEXT, quick INTEGER NOT NULL, cause TEXT, digest TEXT)""",
    "CREATE INDEX videos_by_size ON videos (size)",
    """CREATE TABLE names (
        path BLOB PRIMARY KEY, video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE
    ) WITHOUT ROWID""",
    "CREATE INDEX names_by_video ON names (video)",
    """CREATE TABLE fingerprints (
        video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE, data BLOB NOT NULL)""",
    """CREATE TABLE signposts (
        video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
        seal INTEGER NOT NULL, data BLOB NOT NULL)""",
    "CREATE INDEX seals ON signposts (video, seal)",
    "CREATE TABLE roots (path BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE ignored (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID",
)

_NO_LIBRARY = "there is no library here; make one with `vidsim index`, or name one with --db"
_FOREIGN = "not a vidsim library"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program is holding the library; try again when it has finished",
    sqlite3.SQLITE_CANTOPEN: "the library cannot be opened; is it read-only, or someone else's?",
    sqlite3.SQLITE_FULL: "the disk is full; all that was finished is safe",
    sqlite3.SQLITE_IOERR: "the disk failed or is full; all that was finished is safe",
    sqlite3.SQLITE_NOTADB: f"{_FOREIGN}, or a damaged one",
    sqlite3.SQLITE_READONLY: "the library is read-only",
}


class DamageError(LibraryError):
    """What was read from a library makes no sense."""


class Database:
    """An open catalogue file. Given `create_with`, makes one if the folder is new or empty."""

    def __init__(self, folder: Path, *, create_with: FingerprintSettings | None = None) -> None:
        self.folder = folder
        self._prepare_folder(create=create_with is not None)
        with self._explained():
            self._connection = sqlite3.connect(
                folder / CATALOGUE, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
            )
        try:
            self.rows("PRAGMA trusted_schema = OFF")
            self.rows("PRAGMA foreign_keys = ON")
            if self._is_blank():
                if create_with is None:
                    raise LibraryError(folder, _NO_LIBRARY)
                self._create(create_with)
            self.settings = self._read_settings()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, statement: str, *values: object) -> list[Any]:
        """Run one statement to its end."""
        with self._explained():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row; None if there is no row."""
        rows = self.rows(statement, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all of the changes within, or none."""
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Keep other commands from changing the library for a while. Readers are not held up.

        The lock is SQLite's own, on an empty file: it works wherever the catalogue does, and
        ends with the process however that dies.
        """
        with self._explained():
            lock = sqlite3.connect(self.folder / _LOCK, timeout=0, isolation_level=None)
        with closing(lock):
            with self._explained():
                try:
                    lock.execute("PRAGMA journal_mode = MEMORY")
                    lock.execute("BEGIN IMMEDIATE")
                    lock.execute("PRAGMA user_version = 1")  # Only a write notices read-only media.
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise
                    cause = "another vidsim is changing this library; wait until it has finished"
                    raise LibraryError(self.folder, cause) from None
            yield

    def version(self) -> tuple[int, int]:
        """Differs after any change, by this process or another."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    def structural_fault(self) -> str | None:
        """The first thing that SQLite finds wrong with its file."""
        try:
            verdict: str = self.value("PRAGMA integrity_check(1)")
        except DamageError as error:
            return str(error.__cause__)
        return None if verdict == "ok" else verdict.splitlines()[-1]

    def damaged(self, detail: object) -> DamageError:
        return DamageError(self.folder, f"the library is damaged ({detail}); see `vidsim check`")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise (LibraryError(self.folder, cause) if cause else self.damaged(error)) from error

    def _prepare_folder(self, *, create: bool) -> None:
        try:
            if (self.folder / CATALOGUE).is_file():
                return
            if self.folder.exists() and not self.folder.is_dir():
                raise LibraryError(self.folder, f"{_FOREIGN}, which is a folder")
            if not create:
                raise LibraryError(self.folder, _NO_LIBRARY)
            self.folder.mkdir(parents=True, exist_ok=True)
            names = {item.name for item in self.folder.glob("[!.]*")} - {"lost+found"}
            if names and CATALOGUE not in names:
                raise LibraryError(self.folder, f"{_FOREIGN}; name a new or empty folder with --db")
        except OSError as error:
            raise LibraryError(self.folder, str(error.strerror).lower()) from error

    def _is_blank(self) -> bool:
        return not self.rows("SELECT 1 FROM sqlite_master LIMIT 1")

    def _create(self, settings: FingerprintSettings) -> None:
        self.rows("PRAGMA auto_vacuum = FULL")
        with self.transaction():
            if self._is_blank():  # Another process may have got here first.
                self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
                self.rows(f"PRAGMA user_version = {FORMAT}")
                for table in _TABLES:
                    self.rows(table)
                text = json.dumps(dataclasses.asdict(settings))
                self.rows("INSERT INTO settings VALUES (?)", text)

    def _read_settings(self) -> FingerprintSettings:
        version = self.value("PRAGMA user_version")
        if self.value("PRAGMA application_id") != _APPLICATION_ID or version < FORMAT:
            raise LibraryError(self.folder, _FOREIGN)
        if version > FORMAT:
            cause = f"made by a newer vidsim (format {version}, not {FORMAT}); upgrade vidsim"
            raise LibraryError(self.folder, cause)
        try:
            return FingerprintSettings(**json.loads(self.value("SELECT fingerprint FROM settings")))
        except (TypeError, ValueError) as error:
            raise LibraryError(self.folder, "the library's settings are damaged") from error
