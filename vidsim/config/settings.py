"""Every setting. Each section checks itself when it is built.

sample_configs/default.toml explains them.
"""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Literal

from vidsim.config.checks import Between, Checked, spelled

KeeperRule = Literal["complete", "unedited", "quality"]
Share = Annotated[float, Between(0, 1)]


@dataclass(frozen=True, kw_only=True)
class FingerprintSettings(Checked):
    """How a video becomes a fingerprint. Only fingerprints made alike can be compared."""

    skip_frames: bool = True
    histogram: Literal["balanced", "paper"] = "balanced"
    detector: Literal["confirmed", "paper"] = "confirmed"
    ica_dimensions: Annotated[int, Between(1, 32)] = 8
    key_frame_change: Share = 0.1

    def differences(self, other: "FingerprintSettings") -> str:
        """How these differ from `other`, as in: histogram = "paper", not "balanced"."""
        return "; ".join(
            f"{name} = {spelled(value)}, not {spelled(getattr(other, name))}"
            for name, value in asdict(self).items()
            if value != getattr(other, name)
        )


@dataclass(frozen=True, kw_only=True)
class MeasureSettings(Checked):
    """Shan and Lee's sequence measures."""

    delta: Share = 0.25


@dataclass(frozen=True, kw_only=True)
class MatchSettings(Checked):
    """What counts as a copy."""

    method: Literal["locator", "paper"] = "locator"
    min_score: Share = 0.5
    max_d2: Share = 0.05


@dataclass(frozen=True, kw_only=True)
class DedupeSettings(Checked):
    """Which file of a group is kept."""

    keep: tuple[KeeperRule, ...] = ("complete", "unedited", "quality")


@dataclass(frozen=True, kw_only=True)
class Config(Checked):
    """All settings; each field is a table of the TOML file."""

    fingerprint: FingerprintSettings = field(default_factory=FingerprintSettings)
    measures: MeasureSettings = field(default_factory=MeasureSettings)
    match: MatchSettings = field(default_factory=MatchSettings)
    dedupe: DedupeSettings = field(default_factory=DedupeSettings)


DEFAULTS = Config()
