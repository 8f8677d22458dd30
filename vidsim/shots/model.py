"""A video as the two papers see it."""

from dataclasses import dataclass
from typing import NamedTuple

from vidsim.arrays import Bools, Doubles, Floats


class Transition(NamedTuple):
    """A change of shot, in frame numbers."""

    before: int
    """The last frame that is wholly the old shot's."""
    middle: int
    """Where the new shot is said to begin."""
    after: int
    """The first frame that is wholly the new shot's."""

    @property
    def gradual(self) -> bool:
        """Whether it takes more than a cut, which may itself have one blended frame."""
        return self.after - self.before > 2


@dataclass(frozen=True, eq=False)
class Shots:
    """Zhou and Zhang's description: n shots, each a mean histogram and a duration."""

    bounds: Doubles
    """(n + 1,) rising seconds; shot `i` runs from `bounds[i]` to `bounds[i + 1]`."""
    gradual: Bools
    """(n,) whether the shot begins with a gradual transition."""
    histograms: Floats
    """(n, 256) mean r-chromaticity histograms."""


@dataclass(frozen=True, eq=False)
class KeyFrames:
    """Shan and Lee's description: k frames chosen within the shots."""

    times: Doubles
    """(k,) rising seconds."""
    histograms: Floats
    """(k, 78) HSV histograms."""
