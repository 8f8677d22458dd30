"""Two ways to tell whether a file has changed: a free one that may cry wolf, and a sure one."""

import os
from typing import NamedTuple, Self

import xxhash

from vidsim.progress import Progress, unwatched

_BLOCK = 1 << 20


class Stamp(NamedTuple):
    """What the file system says of a file. Links to one file have one stamp."""

    size: int
    mtime_ns: int
    ctime_ns: int
    """Gives away an edit that puts the modification time back, as tag editors do."""
    device: int
    inode: int

    @classmethod
    def of(cls, stat: os.stat_result) -> Self:
        return cls(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_dev, stat.st_ino)

    @classmethod
    def at(cls, path: str) -> Self | None:
        """The stamp of the file at `path` now; None if there is none to be seen."""
        try:
            return cls.of(os.stat(path))
        except OSError:
            return None

    def is_untouched(self, earlier: "Stamp") -> bool:
        """Whether nothing has written to the file. Devices and inodes change with each mount."""
        return self[:3] == earlier[:3]

    @property
    def identity(self) -> tuple[int, int]:
        """Which file this is, for as long as it exists and its drive stays mounted."""
        return self.device, self.inode

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*map(int, text.split()))

    def __str__(self) -> str:
        """The stored form. Some of the numbers outgrow SQLite's integers."""
        return f"{self.size} {self.mtime_ns} {self.ctime_ns} {self.device} {self.inode}"


def checksum(path: str, progress: Progress = unwatched) -> str:
    """A digest of every byte of a file, at a tiny share of the cost of decoding it."""
    digest = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        while block := file.read(_BLOCK):
            digest.update(block)
            progress(file.tell() / max(size, file.tell()))
    return digest.hexdigest()
