"""A video as the two papers see it."""

from dataclasses import dataclass
from typing import NamedTuple

from vidsim.arrays import Bools, Doubles, Floats


class Boundary(NamedTuple):
    """Where a detector says that a shot begins."""

    frame: int
    """The first frame after a cut, or the middle one of a gradual transition."""
    gradual: bool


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
