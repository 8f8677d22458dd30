"""The errors that vidsim raises on purpose. Each message is one line, fit to show to a user."""

import os


class VidsimError(Exception):
    """The root of them all."""


class FileError(VidsimError):
    """Something is wrong with one file or folder."""

    def __init__(self, path: str | os.PathLike[str], cause: str) -> None:
        super().__init__(os.fspath(path), cause)
        self.path = os.fspath(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class InputError(FileError):
    """A video, picture or saved fingerprint cannot be read. Other files are unaffected."""


class LibraryError(FileError):
    """A library cannot be opened, read or changed."""


class ConfigError(VidsimError, ValueError):
    """A setting is unknown or out of range, or a config file cannot be read."""


class ClusterError(VidsimError):
    """A Dask scheduler or its workers cannot do the work."""
