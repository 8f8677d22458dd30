"""Pictures reduced to what a regrade, a blur or a resize leaves alone."""

from functools import lru_cache

import cv2
import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.locate.geometry import project
from vidsim.video.info import SIDE

Shape = tuple[int, int]

# Widths, in grid cells, of the blurs that set the finest detail kept, the coarsest, and the
# neighbourhood whose contrast is evened out.
_FINEST, _COARSEST, _NEIGHBOURHOOD = 0.6, 2.0, 3.0
# Contrast, in grey levels, that counts as noise. Less would see more of dark scenes, and of noise.
_NOISE = 0.8
# The share of a picture's mean energy added to each neighbourhood's, so that flat parts stay flat.
_CALM = 0.15


@lru_cache(maxsize=256)
def grid(shape: Shape) -> Doubles:
    """The (rows * columns, 2) centres, as x and y, of the cells of a square between -1 and 1."""
    rows, columns = ((2 * np.arange(cells) + 1) / cells - 1 for cells in shape)
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)


def blur(pictures: Floats, down: float, across: float) -> Floats:
    """Gaussian blur of (..., rows, columns) pictures, with nothing assumed beyond their edges."""
    rows, columns = pictures.shape[-2:]
    blurred = pictures.reshape(-1, columns) @ _gaussian(columns, across).T
    result: Floats = _gaussian(rows, down) @ blurred.reshape(pictures.shape)
    return result


def soften(frames: Floats, window: Doubles, shape: Shape) -> Floats:
    """Blur frames just enough for `warp` to sample that window without aliasing."""
    steps = np.linalg.norm(window[:2, :2] / window[2, 2] * 2 * SIDE / shape[::-1], axis=1)
    across, down = np.sqrt(np.maximum((_FINEST * steps) ** 2 - 0.25, 0.04)).round(1).tolist()
    return blur(frames, down, across)


def warp(frames: Floats, windows: Doubles, shape: Shape) -> Floats:
    """Sample (n, SIDE, SIDE) frames on a grid, through one (3, 3) window or (n, 3, 3) of them."""
    points = np.clip(project(windows, grid(shape)) * SIDE - 0.5, 0, SIDE - 1).astype(np.float32)
    y = points[..., 1] + np.arange(len(frames), dtype=np.float32)[:, None] * SIDE
    x = np.ascontiguousarray(np.broadcast_to(points[..., 0], y.shape))
    tall = frames.reshape(-1, SIDE)
    sampled = cv2.remap(tall, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(sampled, np.float32).reshape(-1, *shape)


def texture(pictures: Floats) -> Floats:
    """The detail of (n, rows, columns) pictures: about 1 in size, and about 0 where blank."""
    detail = pictures - blur(pictures, _COARSEST, _COARSEST)
    energy = blur(detail * detail, _NEIGHBOURHOOD, _NEIGHBOURHOOD)
    energy += _CALM * energy.mean(axis=(1, 2), keepdims=True) + _NOISE**2
    detail /= np.sqrt(energy, out=energy)
    return detail


@lru_cache(maxsize=1024)
def _gaussian(size: int, sigma: float) -> Floats:
    distances = np.subtract.outer(np.arange(size), np.arange(size)) / sigma
    weights = np.exp(-(distances**2) / 2) * (abs(distances) < 4)
    result: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return result
