"""Shan and Lee's six measures, with the paper's misprints put right.

Each takes the (M, N) distances between the items of U, the query, and those of V. The first
three are symmetric. The last three pair every item of the query, and are infinite if M > N.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from vidsim.align.distances import as_matrix
from vidsim.align.kernel import REPLICATE, Alignment, cheapest


def om(distances: ArrayLike) -> Alignment:
    """Optimal mapping: one to one, and all of the shorter sequence."""
    matrix = as_matrix(distances)
    if matrix.shape[0] <= matrix.shape[1]:
        return osm(matrix)
    return cheapest(matrix, up=0, left=math.inf)


def omr(distances: ArrayLike) -> Alignment:
    """Optimal mapping with replication: many to many, and all of both. This is plain DTW."""
    return cheapest(as_matrix(distances), up=REPLICATE, left=REPLICATE)


def dom(distances: ArrayLike, delta: float) -> Alignment:
    """Distance-constrained OM: one to one within `delta`; an unpaired item costs `delta` / 2.

    It is normalised by (M + N) / 2, which the paper does not do, and so lies in [0, `delta`].
    """
    matrix = as_matrix(distances)
    skip = _checked(delta) / 2
    best = cheapest(matrix, up=skip, left=skip)
    return replace(best, normalised=2 * best.distance / max(sum(matrix.shape), 1))


def osm(distances: ArrayLike) -> Alignment:
    """Optimal subsequence mapping: one to one, and all of the query. The rest of V is free."""
    return cheapest(as_matrix(distances), up=math.inf, left=0)


def osmr(distances: ArrayLike) -> Alignment:
    """OSM with replication: each item of V goes to one of the query's, and all of both."""
    return cheapest(as_matrix(distances), up=math.inf, left=REPLICATE)


def dosm(distances: ArrayLike, delta: float) -> Alignment:
    """Distance-constrained OSM: no pair may be further apart than `delta`."""
    matrix = as_matrix(distances)
    return osm(np.where(matrix <= _checked(delta), matrix, math.inf))


MEASURES: dict[str, Callable[[ArrayLike, float], Alignment]] = {
    "om": lambda distances, _: om(distances),
    "omr": lambda distances, _: omr(distances),
    "dom": dom,
    "osm": lambda distances, _: osm(distances),
    "osmr": lambda distances, _: osmr(distances),
    "dosm": dosm,
}
"""The six by name, each called with the distances and delta."""


def _checked(delta: float) -> float:
    if not delta >= 0:
        raise ValueError(f"delta must be 0 or more, not {delta}")
    return delta
