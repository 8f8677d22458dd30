import numpy as np
import pytest

from vidsim.align import cosine_distances
from vidsim.features import chromaticity
from vidsim.features.hsv import hsv
from vidsim.video.synthetic import film

# Dimmed, so that a regrade clips no highlights: nothing could undo that.
FRAMES = np.uint8([0.9 * next(film(seed, 1, size=(64, 64))) for seed in range(8)])


def frame(*pixels):
    return np.array([[pixels]], np.uint8)


def test_the_literal_histogram_leaves_out_black():
    (found,) = chromaticity.literal(frame((9, 0, 0), (7, 7, 7), (2, 1, 1), (0, 9, 9), (0, 0, 0)))
    assert {n: share for n, share in enumerate(found) if share} == dict.fromkeys(
        [0, 85, 128, 255], 0.25
    )
    assert chromaticity.literal(frame((0, 0, 0)))[0, 85] == 1


@pytest.mark.parametrize(
    "regrade",
    [
        lambda x: x * [1.1, 0.9, 1],
        lambda x: x * [0.9, 1.1, 0.9],
        lambda x: 255 * (x / 255) ** (1 / 1.2),
        lambda x: 1.15 * x - 0.15 * x.mean(axis=-1, keepdims=True),
        lambda x: np.pad(x, [(0, 0), (9, 9), (0, 0), (0, 0)]),
    ],
    ids=["warm", "green", "gamma", "saturation", "bars"],
)
def test_the_balanced_histogram_outlasts_a_regrade(regrade):
    copies = regrade(FRAMES.astype(float)).clip(0, 255).astype(np.uint8)
    distances = cosine_distances(chromaticity.balanced(copies), chromaticity.balanced(FRAMES))
    assert distances[~np.eye(len(FRAMES), dtype=bool)].min() > 4 * distances.diagonal().max()


def test_hsv_uses_all_78_bins_and_no_more():
    levels = np.arange(0, 256, 5, dtype=np.uint8)
    (found,) = hsv(np.stack(np.meshgrid(levels, levels, levels), -1).reshape(1, 1, -1, 3))
    assert found.shape == (78,)
    assert found.all()
    assert found.sum() == pytest.approx(1)
