"""Matrices of distances between the items of two sequences."""

import numpy as np
from numpy.typing import ArrayLike

from vidsim.align.kernel import Matrix

_BLOCK = 256
"""Rows computed at once in double precision, so that only the result is ever large."""
_ROUNDING = 1e-12
"""A distance below this is rounding error. Making it 0 lets equal items tie exactly."""


def cosine_distances(u: ArrayLike, v: ArrayLike) -> Matrix:
    """The (M, N) values of 1 - cos between (M, f) and (N, f) features: Zhou and Zhang's (2).

    They lie in [0, 1] for histograms, and are float32 if both inputs are. A row of zeros is at
    distance 1 from everything.
    """
    u, v = np.asarray(u), np.asarray(v)
    if u.ndim != 2 or v.ndim != 2 or u.shape[1] != v.shape[1]:
        raise ValueError(f"features must have shapes (M, f) and (N, f), not {u.shape}, {v.shape}")
    distances = np.empty((len(u), len(v)), np.result_type(u, v, np.float32))
    rows, columns = _unit(u), _unit(v)
    for first in range(0, len(u), _BLOCK):
        block = 1 - rows[first : first + _BLOCK] @ columns.T
        block[block < _ROUNDING] = 0
        distances[first : first + _BLOCK] = block
    return distances


def as_matrix(distances: ArrayLike) -> Matrix:
    """Check a caller's (M, N) distances."""
    matrix = np.asarray(distances)
    if matrix.ndim != 2:
        raise ValueError(f"distances must have shape (M, N), not {matrix.shape}")
    if not matrix.min(initial=0) >= 0:
        raise ValueError("distances must not be negative or NaN")
    return matrix.astype(np.result_type(matrix, np.float32), copy=False)


def _unit(features: Matrix) -> Matrix:
    features = features.astype(np.float64)
    lengths = np.linalg.norm(features, axis=1, keepdims=True)
    unit: Matrix = features / np.where(lengths == 0, 1, lengths)
    return unit
