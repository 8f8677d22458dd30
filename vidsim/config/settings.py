"""Every setting. Each section checks itself when it is built."""

from dataclasses import dataclass, field
from typing import Literal

KeeperRule = Literal["complete", "unedited", "quality"]


@dataclass(frozen=True, kw_only=True)
class FingerprintSettings:
    """How a video becomes a fingerprint. Only fingerprints made alike can be compared."""

    skip_frames: bool = True


@dataclass(frozen=True, kw_only=True)
class MeasureSettings:
    """Shan and Lee's sequence measures."""

    delta: float = 0.15


@dataclass(frozen=True, kw_only=True)
class MatchSettings:
    """What counts as a copy."""

    method: Literal["locator", "paper"] = "locator"
    min_score: float = 0.5
    max_d2: float = 0.05


@dataclass(frozen=True, kw_only=True)
class DedupeSettings:
    """Which file of a group is kept."""

    keep: tuple[KeeperRule, ...] = ("complete", "unedited", "quality")


@dataclass(frozen=True, kw_only=True)
class Config:
    """All settings; each field is a table of the TOML file."""

    fingerprint: FingerprintSettings = field(default_factory=FingerprintSettings)
    measures: MeasureSettings = field(default_factory=MeasureSettings)
    match: MatchSettings = field(default_factory=MatchSettings)
    dedupe: DedupeSettings = field(default_factory=DedupeSettings)


DEFAULTS = Config()
