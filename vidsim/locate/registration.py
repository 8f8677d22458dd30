"""Fit the map between two videos' frames, by Gauss-Newton on their textures."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from vidsim.arrays import Doubles, Floats, Ints
from vidsim.locate.geometry import placing
from vidsim.locate.overlay import Overlay
from vidsim.locate.texture import (
    Shape,
    agreement,
    correlation,
    grid,
    shrink,
    soften,
    texture,
    warp,
)

# The ways in which a window may change, each a mix of the entries of its homography.
_PERSPECTIVE = np.eye(8, 9)
_AFFINE = np.eye(6, 9)
_PAN_AND_ZOOM = np.array([_AFFINE[2], _AFFINE[5], _AFFINE[0] + _AFFINE[4]])
# A step that moves no cell by this share of a cell is the last; no step exceeds `_STRIDE` of the
# window's half width.
_SETTLED, _STRIDE = 0.08, 0.15
# The weight left to cells that clash. With none, a fit from a poor start would never move.
_CLASHING = 0.15
# Frames that a track advances by at once, and the correlation at which it still holds on.
_HOP, _HOLDING = 2, 0.5


def register(
    overlay: Overlay, ours: Floats, theirs: Floats, *, coarse: bool = False
) -> tuple[Overlay, float]:
    """Improve a map on pairs of (n, SIDE, SIDE) frames, and give their median correlation.

    A `coarse` fit is affine and on half the cells, so it converges from twice as far away.
    """
    shape = _halved(overlay.shape) if coarse else overlay.shape
    square, window = placing(overlay.shared), overlay.windows[None]
    wanted = texture(shrink(theirs, overlay.shared, shape))[None]
    ours = soften(ours, window, shape)
    for _ in range(6 if coarse else 4):
        found = texture(warp(ours, window[0], shape))[None]
        step = _step(found, wanted, 1, _AFFINE if coarse else _PERSPECTIVE)
        window = window @ (np.eye(3) + step)
        if abs(step).max() * max(shape) / 2 < _SETTLED:
            break
    mapping = window[0] @ np.linalg.inv(square)
    weights = _CLASHING + agreement(found, wanted)
    likeness = np.median(correlation(found[0] * weights, wanted[0] * weights))
    return replace(overlay, mapping=mapping / mapping[2, 2]), float(likeness)


def follow(overlay: Overlay, ours: Floats, theirs: Floats, held: Ints) -> Overlay:
    """Track a picture that moves, outwards from the pairs of frames for which the map `held`."""
    whole = replace(overlay, query_picture=overlay.reference_picture.through(overlay.mapping))
    square, shape = placing(whole.shared), (whole.shape[0] * 3 // 4, whole.shape[1] * 3 // 4)
    windows = np.repeat(whole.windows[None], len(ours), axis=0)
    wanted, ours = (
        texture(shrink(theirs, whole.shared, shape))[:, None],
        soften(ours, windows, shape),
    )
    fits = np.zeros(len(ours), np.float32)
    fresh, tried = held, np.zeros(len(ours), bool)
    while len(fresh):
        for _ in range(3):
            found = texture(warp(ours[fresh], windows[fresh], shape))[:, None]
            visible = overlay.visible(windows[fresh], shape)[:, None]
            windows[fresh] @= np.eye(3) + _step(found, wanted[fresh], visible, _PAN_AND_ZOOM)
        fits[fresh], tried[fresh] = correlation(found * visible, wanted[fresh] * visible), True
        if not len(known := np.flatnonzero(fits > _HOLDING)):
            return overlay
        distances = abs(np.arange(len(ours))[:, None] - known)
        windows = windows[known[distances.argmin(axis=1)]]
        fresh = np.flatnonzero(~tried & (distances.min(axis=1) <= _HOP))
    return replace(overlay, track=windows @ np.linalg.inv(square))


def _halved(shape: Shape) -> Shape:
    return shape[0] // 2 + 2, shape[1] // 2 + 2


def _step(found: Floats, wanted: Floats, visible: Floats | int, ways: Doubles) -> Doubles:
    """The (groups, 3, 3) changes of window that bring `found` nearer to `wanted`.

    Both are (groups, n, rows, columns), and the n textures of a group share a window.
    """
    groups, count, rows, columns = found.shape
    weights = (_CLASHING + agreement(found, wanted))[:, None] * visible
    mean = (found + wanted) / 2
    terms = np.array([mean @ _slope(columns).T, _slope(rows) @ mean, wanted - found]) * weights
    across, down, errors = terms.reshape(3, groups, 1, count, -1)
    right, lower = (ways.astype(np.float32) @ _moves((rows, columns)))[:, :, None]
    jacobian = (across * right + down * lower).reshape(groups, len(ways), -1)
    normal = jacobian @ jacobian.swapaxes(1, 2)
    # Damped, since a picture such as a horizon does not fix every move.
    normal += np.eye(len(ways)) * (0.003 * normal.trace(0, 1, 2)[:, None, None] + 1)
    amounts = np.linalg.solve(normal, jacobian @ errors.reshape(groups, -1, 1))[..., 0]
    result: Doubles = (amounts.clip(-_STRIDE, _STRIDE) @ ways).reshape(-1, 3, 3)
    return result


@lru_cache(maxsize=256)
def _moves(shape: Shape) -> Floats:
    """(2, 9, cells): how far each entry of a homography moves each cell, across and down."""
    x, y, one = grid(shape)
    zero = 0 * one
    across = [x, y, one, zero, zero, zero, -x * x, -x * y, -x]
    down = [zero, zero, zero, x, y, one, -x * y, -y * y, -y]
    return np.array([across, down], np.float32)


@lru_cache(maxsize=64)
def _slope(cells: int) -> Floats:
    """The matrix that differentiates a row of cells between -1 and 1."""
    return np.asarray(np.gradient(np.eye(cells), 2 / cells, axis=0), np.float32)
