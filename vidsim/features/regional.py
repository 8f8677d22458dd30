"""Histograms of each part of a frame, by which the default detector tells shots apart.

Unlike chromaticity, they see light and layout, and so work on black-and-white film.
"""

import numpy as np

from vidsim.arrays import Bytes, Floats
from vidsim.features.binning import blur, channels, count, shares

GRID = 4
"""Cells each way. More tell like-coloured shots apart, but mind motion more."""
STEPS = 16
"""Bins for each of light and the two colour differences."""
COLOUR_GAIN = 1.5
"""Spreads the colour differences over the bins. Vivid ones then share the outermost."""

_SMOOTHING = blur(STEPS, sigma=0.5)


def regional(frames: Bytes) -> Floats:
    """One row, summing to 1, for each of (n, side, side, 3) RGB frames."""
    red, green, blue = channels(frames)
    light = (red + green + blue) / 3
    colours = (128 + COLOUR_GAIN * difference for difference in (red - green, blue - light))
    values = np.hstack([np.sqrt(255 * light), *colours]).clip(0, 255).astype(np.uint8)
    strip = np.arange(frames.shape[1]) * GRID // frames.shape[1]
    histogram = np.add.outer(np.arange(3) * GRID**2, np.add.outer(strip * GRID, strip)).ravel()
    counts = count(histogram * STEPS + values // (256 // STEPS), 3 * GRID**2 * STEPS)
    return shares((counts.reshape(-1, STEPS) @ _SMOOTHING).reshape(len(frames), -1))
