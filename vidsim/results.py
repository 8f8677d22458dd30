"""The answers that vidsim gives. Field names are those of the JSON output."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vidsim.locate.segment import Segment
from vidsim.video.info import VideoInfo

Verdict = Literal["same", "contained", "contains", "overlap", "unrelated"]
""""contained" means that the query lies within the reference."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """One reference that a query shares footage with."""

    reference: str
    verdict: Verdict
    score: float
    accepted: bool
    segments: tuple[Segment, ...]
    query_duration: float
    reference_duration: float
    query_coverage: float
    """The share of the query's seconds that the segments cover."""
    reference_coverage: float
    d0: float
    d1: float
    d2: float
    missing: bool = False
    """Whether the reference's file is not where the library last saw it."""


@dataclass(frozen=True, kw_only=True)
class Identification:
    """Where one clip came from."""

    query: str
    duration: float
    matches: tuple[Match, ...]
    """Best first, with any near misses last."""
    damage: str | None = None
    """Why only a part of the clip decoded."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Match):
    """How two videos relate. D0, D1, D2 and the measures are those of the whole videos."""

    query: str
    measures: Mapping[str, float | None]
    """Shan and Lee's six, normalised; None where a measure allows no pairing."""


@dataclass(frozen=True, kw_only=True)
class Shot:
    """One shot. Times are seconds."""

    start: float
    end: float
    transition: Literal["cut", "gradual"] | None
    """How it begins; None for a video's first. A gradual transition's middle is the `start`."""


@dataclass(frozen=True, kw_only=True)
class ShotList:
    """All the shots of one video."""

    video: str
    info: VideoInfo
    shots: tuple[Shot, ...]
