"""Pictures reduced to what a regrade, a blur or a resize leaves alone."""

from functools import lru_cache

import cv2
import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.locate.geometry import Rect
from vidsim.video.info import SIDE

Shape = tuple[int, int]

# Widths, in grid cells, of the blurs that set the finest detail kept, the coarsest, and the
# neighbourhood whose contrast is evened out.
_FINEST, _COARSEST, _NEIGHBOURHOOD = 0.6, 2.0, 3.0
# Contrast, in grey levels, that counts as noise. Less would see more of dark scenes, and of noise.
_NOISE = 0.8
# The share of a picture's mean energy added to each neighbourhood's, so that flat parts stay flat.
_CALM = 0.15
# The width in cells of the patches that agree or clash, and the energy too faint to clash.
_PATCH, _FAINT = 1.2, 0.3


@lru_cache(maxsize=256)
def grid(shape: Shape) -> Floats:
    """(3, rows * columns): x, y and 1 for the centre of each cell of a square between -1 and 1."""
    rows, columns = ((2 * np.arange(cells) + 1) / cells - 1 for cells in shape)
    return np.array(np.meshgrid(columns, rows, 1), np.float32).reshape(3, -1)


def project(windows: Doubles, shape: Shape) -> Floats:
    """(2, n, cells): the x and y to which one window, or n of them, take each cell of a grid."""
    points = windows.astype(np.float32).reshape(-1, 3, 3).swapaxes(0, 1) @ grid(shape)
    result: Floats = points[:2] / points[2]
    return result


def blur(pictures: Floats, down: float, across: float) -> Floats:
    """Gaussian blur of (..., rows, columns) pictures, with nothing assumed beyond their edges."""
    rows, columns = pictures.shape[-2:]
    blurred = pictures.reshape(-1, columns) @ _gaussian(columns, across).T
    result: Floats = _gaussian(rows, down) @ blurred.reshape(pictures.shape)
    return result


def soften(frames: Floats, windows: Doubles, shape: Shape) -> Floats:
    """Blur frames just enough for `warp` to sample those windows without aliasing."""
    window = windows.reshape(-1, 3, 3).mean(axis=0)
    steps = np.linalg.norm(window[:2, :2] / window[2, 2] * 2 * SIDE / shape[::-1], axis=1)
    across, down = np.sqrt(np.maximum((_FINEST * steps) ** 2 - 0.25, 0.04)).round(1).tolist()
    return blur(frames, down, across)


def warp(frames: Floats, windows: Doubles, shape: Shape) -> Floats:
    """Sample (n, SIDE, SIDE) frames on a grid, through one (3, 3) window or (n, 3, 3) of them."""
    across, down = (project(windows, shape) * SIDE - 0.5).clip(0, SIDE - 1)
    tops = np.arange(len(frames), dtype=np.float32)[:, None] * SIDE
    x, y = across + 0 * tops, down + tops
    tall = frames.reshape(-1, SIDE)
    sampled = cv2.remap(tall, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(sampled, np.float32).reshape(-1, *shape)


def shrink(frames: Floats, rect: Rect, shape: Shape) -> Floats:
    """What `soften` and `warp` give for an upright rectangle, in a third of the time."""
    down, across = _sampler(*rect[1::2], shape[0]), _sampler(*rect[::2], shape[1])
    result: Floats = down @ (frames.reshape(-1, SIDE) @ across.T).reshape(len(frames), SIDE, -1)
    return result


def texture(pictures: Floats) -> Floats:
    """The detail of (n, rows, columns) pictures: about 1 in size, and about 0 where blank."""
    detail = pictures - blur(pictures, _COARSEST, _COARSEST)
    energy = blur(detail * detail, _NEIGHBOURHOOD, _NEIGHBOURHOOD)
    energy += _CALM / energy[0].size * energy.sum(axis=(1, 2), keepdims=True) + _NOISE**2
    detail /= np.sqrt(energy, out=energy)
    return detail


def textures(frames: Floats, windows: Doubles, shape: Shape) -> Floats:
    """The textures of what `warp` samples."""
    return texture(warp(soften(frames, windows, shape), windows, shape))


def correlation(a: Floats, b: Floats) -> Floats:
    """The cosine between each pair along the first axis; 0 where either is blank."""
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    result: Floats = np.vecdot(a, b) / np.sqrt((np.vecdot(a, a) + 1) * (np.vecdot(b, b) + 1))
    return result


def agreement(a: Floats, b: Floats) -> Floats:
    """Where (..., n, rows, columns) textures agree over their n pairs, as (..., rows, columns).

    It is near 1 where they are alike or both blank, and 0 where they clash.
    """
    clash, energy = blur(np.array([(a - b) ** 2, a * a + b * b]).sum(axis=-3), _PATCH, _PATCH)
    result: Floats = np.maximum(1 - clash / (energy + _FAINT * a.shape[-3]), 0)
    return result


def mask(a: Floats, b: Floats) -> Floats:
    """Weights that leave out the cells in which paired textures never agree, as under a logo.

    A cell counts in full from 0.8 of the usual agreement, and hardly at all below half of it.
    """
    agree = agreement(a, b)
    usual = max(float(np.sort(agree, None)[agree.size * 7 // 10]), 0.3)
    result: Floats = np.clip(2.5 * agree / usual - 1, 0.1, 1)
    return result


def _sampler(low: float, high: float, cells: int) -> Floats:
    step = (high - low) * SIDE / cells
    centres = low * SIDE + (np.arange(cells) + 0.5) * step - 0.5
    return _bells(centres, SIDE, max(_FINEST * step, 0.55))


@lru_cache(maxsize=1024)
def _gaussian(size: int, sigma: float) -> Floats:
    return _bells(np.arange(size, dtype=float), size, sigma)


def _bells(centres: Doubles, size: int, sigma: float) -> Floats:
    """For each centre, Gaussian weights over `size` pixels that add up to 1."""
    distances = np.subtract.outer(centres, np.arange(size)).astype(np.float32) / sigma
    weights = np.exp(np.maximum(distances * distances / -2, -20))
    result: Floats = weights / weights.sum(axis=1, keepdims=True)
    return result
