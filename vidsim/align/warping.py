"""Zhou and Zhang's shot-level dynamic time warping, and their distances D0, D1 and D2."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vidsim.align.distances import as_matrix
from vidsim.align.measures import omr
from vidsim.arrays import Ints


@dataclass(frozen=True, eq=False)
class Warping:
    """The cheapest path from the first pair of shots to the last, and what it costs."""

    d0: float
    """The sum of the distances along the path: the paper's (3)."""
    d1: float
    """D0 over the length of the path: the paper's (4)."""
    d2: float
    """The mean distance along the path, with each second of each video counted once."""
    pairs: Ints
    """(k, 2) rising shot numbers, from 0."""


def warp(distances: ArrayLike, u_seconds: ArrayLike, v_seconds: ArrayLike) -> Warping:
    """Align M shots with N, given their (M, N) distances and their (M,) and (N,) durations.

    D2 is a reconstruction, since the paper's equation (5) is lost, and its values cannot be set
    beside the published ones. It is the "shared mean": a shot's duration is shared equally among
    the pairs that it is in, and each pair's distance is weighted by its two shares.
    """
    matrix = as_matrix(distances)
    u, v = np.asarray(u_seconds, np.float64), np.asarray(v_seconds, np.float64)
    if u.shape + v.shape != matrix.shape or not (np.concatenate([u, v]) >= 0).all():
        raise ValueError("each row and each column needs one duration, of 0 or more")
    best = omr(matrix)
    if not len(best.pairs):
        raise ValueError("there is no path: each side needs a shot, at a finite distance")
    p, q = best.pairs.T
    shares = u[p] / np.bincount(p)[p] + v[q] / np.bincount(q)[q]
    d2 = float(matrix[p, q] @ shares / shares.sum()) if shares.any() else best.normalised
    return Warping(best.distance, best.normalised, d2, best.pairs)
