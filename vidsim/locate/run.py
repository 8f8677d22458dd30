"""The locator's working unit: a piece of the query that follows a piece of one reference."""

from dataclasses import dataclass, replace

from vidsim.arrays import Doubles, Floats, Ints
from vidsim.locate.evidence import Evidence, as_score
from vidsim.locate.overlay import Overlay

PLAUSIBLE = 0.7
"""The strength that does for a further piece of a video that is already proven to be a source."""
# Motion this much more alike than proof needs is never another moment of the same scene.
_CERTAIN = 1.15
# The strength at which a run needs no second opinion.
_AMPLE = 1.3


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    """Consecutive ticks of the query, each paired with a moment of the reference."""

    video: int
    ticks: Ints
    positions: Doubles
    """The reference's tick for each."""
    gains: Floats
    """How well each pair fits."""
    overlay: Overlay
    evidence: Evidence
    strength: float
    """How far the evidence goes to prove a copy; 1 is enough."""
    bounded: bool
    """Whether it begins and ends at cuts."""
    uncertain: bool
    """Whether other times in the reference fit as well."""
    edits: frozenset[str]

    @property
    def score(self) -> float:
        return as_score(self.strength)

    @property
    def proven_by_motion(self) -> bool:
        return min(self.evidence.motion, self.strength) >= 1

    @property
    def ample(self) -> bool:
        """Whether it is so strong that other leads and maps on its video need not be tried."""
        return self.strength > _AMPLE

    @property
    def beyond_doubt(self) -> bool:
        """Whether it is a copy however well others fit."""
        return self.strength >= 1 and self.overlay.track is None and self.evidence.alike > _CERTAIN

    def part(self, first: int, stop: int) -> "Run":
        """The pairs from one index to another."""
        cut = slice(first, stop)
        return replace(
            self, ticks=self.ticks[cut], positions=self.positions[cut], gains=self.gains[cut]
        )


def speed(first: Run, last: Run) -> float:
    """Reference ticks for each query tick, from the start of one run to the end of another."""
    ticks = last.ticks[-1] - first.ticks[0]
    travelled = last.positions[-1] - first.positions[0]
    return 1.0 if abs(travelled - ticks) <= 1 else float(travelled / ticks)
