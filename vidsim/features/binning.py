"""The steps that all the histograms share, each done for a batch of frames at once."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vidsim.arrays import Bytes, Floats


def channels(frames: Bytes) -> list[Floats]:
    """R, G and B of (n, h, w, 3) frames, each (n, pixels)."""
    return [plane.astype(np.float32) for plane in cv2.split(frames.reshape(len(frames), -1, 3))]


def count(bins: NDArray[Any], size: int, weights: NDArray[Any] | None = None) -> Floats:
    """Count each row of (n, pixels) bin numbers, rounded down, into (n, size)."""
    slots = bins.astype(np.intp)
    slots += size * np.arange(len(bins))[:, None]
    flat_weights = None if weights is None else weights.ravel()
    counts = np.bincount(slots.ravel(), flat_weights, len(bins) * size)
    return counts.reshape(-1, size).astype(np.float32)


def shares(counts: Floats) -> Floats:
    """Scale each row to sum to 1."""
    scaled: Floats = counts / counts.sum(axis=1, keepdims=True)
    return scaled


def blur(bins: int, *, sigma: float) -> Floats:
    """The matrix that smooths histograms with a Gaussian."""
    apart = np.subtract.outer(np.arange(bins), np.arange(bins)) / sigma
    return np.where(abs(apart) < 4, np.exp(-(apart**2) / 2), 0).astype(np.float32)
