"""Zhou and Zhang's shot detector: dynamic clustering of histograms in their ICA plane.

The paper names the method but gives no distance, update rule or constant. All of those here are
a reconstruction.
"""

import numpy as np

from vidsim.arrays import Bytes, Doubles
from vidsim.features import chromaticity
from vidsim.shots.ica import independent_components
from vidsim.shots.model import Transition

SEED = 5
"""Steady frames that start a cluster. Fewer let one start within a transition."""
PATIENCE = 3
"""Frames in a row that must fall outside a cluster to end it. Fewer are a flash."""
QUIET_SHARE = 0.8
"""The share of the steps between frames, shortest first, that is taken for noise."""


def transitions(times: Doubles, frames: Bytes, dimensions: int) -> list[Transition]:
    """Where shots change among RGB frames."""
    points = independent_components(chromaticity.literal(frames), dimensions)
    if len(times) <= SEED or not points.size:
        return []
    noise = _noise(points)
    threshold = points.shape[1] ** 0.5 + 3
    found, start = [], 0
    while (end := _cluster_end(points, start, noise, threshold)) is not None:
        start = _next_steady(points, end, noise, threshold)
        found.append(Transition(end - 1, (end + start) // 2, start))
    return found


def _noise(points: Doubles) -> Doubles:
    steps = np.diff(points, axis=0)
    quiet = steps[np.argsort((steps**2).sum(axis=1))[: round(QUIET_SHARE * len(steps))]]
    return quiet.T @ quiet / len(quiet) + 1e-9 * np.eye(points.shape[1])


def _cluster_end(points: Doubles, start: int, noise: Doubles, threshold: float) -> int | None:
    """Grow a cluster from `start`, and give the first frame past it if it ever ends."""
    if start + SEED >= len(points):
        return None
    seed = points[start : start + SEED]
    count, mean = SEED, seed.mean(axis=0)
    scatter = (seed - mean).T @ (seed - mean)
    limit, total, squares, rejected = threshold, 0.0, 0.0, 0
    for frame in range(start + SEED, len(points)):
        offset = points[frame] - mean
        distance = _mahalanobis(offset, scatter / (count - 1) + noise)
        if distance > limit:
            rejected += 1
            if rejected == PATIENCE:
                return frame - PATIENCE + 1
            continue
        count, rejected = count + 1, 0
        mean = mean + offset / count
        scatter += np.outer(offset, points[frame] - mean)
        total, squares = total + distance, squares + distance**2
        usual = total / (count - SEED)
        limit = max(threshold, usual + 3 * max(squares / (count - SEED) - usual**2, 0) ** 0.5)
    return None


def _next_steady(points: Doubles, first: int, noise: Doubles, threshold: float) -> int:
    """The first frame from `first` on that the next few frames stay near."""
    return next(
        frame
        for frame in range(first, len(points))
        if all(
            _mahalanobis(point - points[frame], noise) <= threshold
            for point in points[frame + 1 : frame + SEED]
        )
    )


def _mahalanobis(offset: Doubles, covariance: Doubles) -> float:
    return float(abs(offset @ np.linalg.solve(covariance, offset)) ** 0.5)
