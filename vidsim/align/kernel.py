"""The one dynamic programme behind every measure."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidsim.arrays import Ints

Matrix = NDArray[np.floating[Any]]

REPLICATE = None
"""In place of a price for skipping: pair the item with the partner of the one before it."""

_DIAGONAL, _UP, _LEFT = range(3)


@dataclass(frozen=True, eq=False)
class Alignment:
    """The cheapest order-preserving pairing of two sequences."""

    distance: float
    """Its total cost; infinite if the measure allows no pairing."""
    normalised: float
    """The cost for each pair, which can be compared between sequences of any length."""
    pairs: Ints
    """(k, 2) rising indices into the two sequences, from 0."""


def cheapest(distances: Matrix, *, up: float | None, left: float | None) -> Alignment:
    """Solve C[i, j] = min(C[i-1, j-1] + d, C[i-1, j] + up, C[i, j-1] + left), with C[0, 0] = 0.

    `up` is the price of skipping a row and `left` that of skipping a column; `REPLICATE` charges
    d and makes a pair instead. Ties go to the diagonal, then up, then left.
    """
    distance, moves = _fill(distances, up, left)
    pairs = []
    i, j = distances.shape if distance < math.inf else (0, 0)
    paired = (True, up is REPLICATE, left is REPLICATE)
    while i and j:
        move = moves.item(i - 1, j - 1)
        if paired[move]:
            pairs.append((i - 1, j - 1))
        i, j = i - (move != _LEFT), j - (move != _UP)
    path = np.array(pairs[::-1], np.int64).reshape(-1, 2)
    return Alignment(distance, distance / max(len(pairs), 1), path)


def _fill(
    distances: Matrix, up: float | None, left: float | None
) -> tuple[float, NDArray[np.int8]]:
    """C[M, N], and the best move into each cell.

    The cells of an anti-diagonal do not depend on one another, so each is one vector step. Only
    the last two are kept, indexed by row, so the table costs a byte a cell.
    """
    rows, columns = distances.shape
    moves = np.empty((rows, columns), np.int8)
    flat_distances, flat_moves = distances.ravel(), moves.ravel()
    older, old, new = np.zeros((3, rows + 1))
    for k in range(1, rows + columns + 1):
        first, last = max(1, k - columns), min(rows, k - 1)
        if first <= last:
            start = (first - 1) * columns + k - first - 1
            cells = slice(start, start + (last - first) * (columns - 1) + 1, max(columns - 1, 1))
            d = flat_distances[cells].astype(np.float64)
            across = older[first - 1 : last] + d
            down = old[first - 1 : last] + (d if up is REPLICATE else up)
            along = old[first : last + 1] + (d if left is REPLICATE else left)
            aside = np.minimum(down, along)
            flat_moves[cells] = (aside < across) << (along < down)
            np.minimum(across, aside, out=new[first : last + 1])
        new[0] = math.inf if left is REPLICATE else k * left
        if k <= rows:
            new[k] = math.inf if up is REPLICATE else k * up
        older, old, new = old, new, older
    return float(old[rows]), moves
