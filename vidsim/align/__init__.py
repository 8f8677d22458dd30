"""Distances between sequences of plain arrays. Knows nothing of video."""

from vidsim.align.distances import cosine_distances
from vidsim.align.kernel import Alignment
from vidsim.align.measures import MEASURES, dom, dosm, om, omr, osm, osmr
from vidsim.align.warping import Warping, warp

__all__ = [
    "MEASURES",
    "Alignment",
    "Warping",
    "cosine_distances",
    "dom",
    "dosm",
    "om",
    "omr",
    "osm",
    "osmr",
    "warp",
]
