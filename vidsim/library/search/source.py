"""What the search index needs of a catalogue."""

import zlib
from collections.abc import Mapping
from typing import Protocol

CODE_BYTES, PLACE_BYTES = 32, 5
"""The two parts of a packed signpost."""

Seals = Mapping[int, int]
"""The `seal` of each of some videos, by id."""


class Source(Protocol):
    """The keeper of every video's packed signposts."""

    def signpost_seals(self) -> Seals:
        """Every video that can be found."""

    def packed_signposts(self, video: int) -> bytes | None:
        """None if the video has been removed."""


def seal(packed: bytes) -> int:
    """The number of some packed signposts and their checksum, as one integer."""
    return len(packed) // (CODE_BYTES + PLACE_BYTES) << 32 | zlib.crc32(packed)


def count(seals: Seals) -> int:
    """How many signposts those videos have."""
    return sum(value >> 32 for value in seals.values())
