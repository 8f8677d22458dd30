"""Rank videos by how alike their colours run: Shan and Lee's retrieval of similar scenes.

A low distance is no sign of copying. `identify` answers that question.
"""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from vidsim.config.checks import nearest
from vidsim.config.settings import DEFAULTS, MeasureSettings
from vidsim.errors import ConfigError

if TYPE_CHECKING:
    from vidsim.fingerprints.model import Fingerprint

Measure = Literal["om", "omr", "dom", "osm", "osmr", "dosm", "d0", "d1", "d2"]
MEASURE_NAMES: tuple[Measure, ...] = get_args(Measure)
DEFAULT_MEASURE: Measure = "dom"
DEFAULT_TOP = 10


@dataclass(frozen=True, kw_only=True)
class Resemblance:
    """How far one video is from the query."""

    reference: str
    distance: float
    """Normalised, for Shan and Lee's measures."""


def similar(
    fingerprints: Iterable["Fingerprint"],
    query: "Fingerprint",
    *,
    measure: str = DEFAULT_MEASURE,
    delta: float = DEFAULTS.measures.delta,
    top: int = DEFAULT_TOP,
) -> list[Resemblance]:
    """The `top` nearest, nearest first. Videos that the measure cannot pair are left out."""
    if measure not in MEASURE_NAMES:
        meant = nearest(measure, MEASURE_NAMES)
        raise ConfigError(f"unknown measure {measure!r}; did you mean {meant!r}?")
    settings = MeasureSettings(delta=delta)
    ranked = (
        Resemblance(reference=other.path, distance=_distance(query, other, measure, settings))
        for other in fingerprints
    )
    paired = (item for item in ranked if math.isfinite(item.distance))
    return heapq.nsmallest(top, paired, key=lambda item: (item.distance, item.reference))


def _distance(
    query: "Fingerprint", other: "Fingerprint", measure: str, settings: MeasureSettings
) -> float:
    from vidsim.align import MEASURES
    from vidsim.comparison import key_frame_distances, warp_shots

    if measure in MEASURES:
        return MEASURES[measure](key_frame_distances(query, other), settings.delta).normalised
    return float(getattr(warp_shots(query.shots, other.shots), measure))
