"""What a library knows of one file."""

from dataclasses import dataclass
from typing import Literal

from vidsim.library.stamp import Stamp, checksum
from vidsim.video.info import VideoInfo
from vidsim.video.suffixes import FINGERPRINT_SUFFIX

Status = Literal["ok", "partial", "failed", "missing"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One file, under however many names. A byte-identical copy is another entry."""

    id: int
    path: str
    """Absolute, with no symbolic link among its folders."""
    links: tuple[str, ...] = ()
    """The other paths, hard or symbolic links, by which the library has met this file."""
    missing: bool = False
    """Whether the file was at none of its paths when this entry was read."""
    stamp: Stamp
    """The file's size, times, device and inode when it was indexed."""
    checksum: str | None = None
    """Of all the file's bytes. None if it failed, or was being written to as it was read."""
    info: VideoInfo | None = None
    """None if the file failed."""
    quick: bool = False
    """Whether its fingerprint was made from key frames alone."""
    cause: str | None = None
    """Why it failed, or why only a part of it decoded."""

    def __hash__(self) -> int:
        return self.id

    def __str__(self) -> str:
        return self.path

    @property
    def status(self) -> Status:
        if self.missing:
            return "missing"
        if self.info is None:
            return "failed"
        return "partial" if self.cause else "ok"

    @property
    def duration(self) -> float:
        """Seconds of video in the fingerprint."""
        return self.info.duration if self.info else 0.0

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.links)

    @property
    def is_saved_fingerprint(self) -> bool:
        """Whether the file is a .vsfp, which holds no footage to keep."""
        return self.path.lower().endswith(FINGERPRINT_SUFFIX)

    def is_unchanged(self) -> bool:
        """Whether `path` holds what was indexed. Reads the file only if it has been touched."""
        now = Stamp.at(self.path)
        if now is None or now.size != self.stamp.size:
            return False
        try:
            return now.is_untouched(self.stamp) or checksum(self.path) == self.checksum
        except OSError:
            return False
