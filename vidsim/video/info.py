"""What a file says about itself, and what decoding it showed."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

SIDE = 64
"""Every frame is shrunk to this many pixels each way, whatever its shape."""


@dataclass(frozen=True, kw_only=True)
class Track:
    """A sound or subtitle stream."""

    kind: Literal["audio", "subtitle"]
    codec: str
    language: str | None = None
    channels: int | None = None


@dataclass(frozen=True, kw_only=True)
class VideoInfo:
    """Facts about one video file."""

    duration: float
    """Seconds from the start of the file to the end of the last frame that decoded."""
    width: int
    """Pixels, upright and square, as a player shows them."""
    height: int
    codec: str
    size: int
    """Bytes in the file."""
    bit_rate: int
    """Bits a second of the video stream."""
    frame_rate: Fraction | None
    content_id: str
    """A cheap digest of the file's bytes, which outlives a rename."""
    timecode: str | None = None
    """The source timecode of the first frame, such as 01:00:00:00."""
    tracks: tuple[Track, ...] = ()
    splices: tuple[float, ...] = ()
    """The times at which the file's own clock jumped, as it does where recordings were joined."""
    damage: str | None = None
    """Why only a part of the file decoded; None if all of it did."""
