"""What `dedupe` finds."""

from dataclasses import dataclass

from vidsim.library.entry import Entry
from vidsim.results import Match
from vidsim.video.info import VideoInfo


@dataclass(frozen=True, kw_only=True)
class Copy:
    """A file that shows the same picture as the keeper of its group."""

    entry: Entry
    match: Match
    """This file as the query, and the keeper as the reference."""
    reasons: tuple[str, ...] = ()
    """Why it must stay, such as "its sound differs at 1:10"; none for a duplicate."""

    @property
    def path(self) -> str:
        return self.entry.path


@dataclass(frozen=True, kw_only=True)
class Group:
    """A keeper and the files that match it directly."""

    keep: Entry
    reason: str
    """Why this one is kept, such as "it has the highest resolution"."""
    duplicates: tuple[Copy, ...]
    """The files that hold nothing the keeper lacks, and that may be moved."""
    held: tuple[Copy, ...]
    """The files that are never moved, each with its reasons."""

    @property
    def space(self) -> int:
        """Bytes to be won by removing the duplicates."""
        return sum(copy.entry.stamp.size for copy in self.duplicates)


@dataclass(frozen=True, kw_only=True)
class Overlap:
    """Two videos that share footage without being the same video."""

    query: Entry
    reference: Entry
    match: Match
    """Its verdict tells a clip within a longer video from videos that only share a segment."""


@dataclass(frozen=True, kw_only=True)
class Survey:
    """All that a library holds more than once."""

    groups: tuple[Group, ...]
    """Those with the most space to be won come first."""
    overlaps: tuple[Overlap, ...]

    @property
    def space(self) -> int:
        """Bytes to be won by removing every duplicate."""
        return sum(group.space for group in self.groups)


def info_of(entry: Entry) -> VideoInfo:
    """The facts about a file of a group or an overlap."""
    assert entry.info, "a file that failed to index matches nothing"
    return entry.info
