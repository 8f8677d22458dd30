"""HSV histograms, which describe a key frame in Shan and Lee's method."""

import cv2
import numpy as np

from vidsim.arrays import Bytes, Floats
from vidsim.features.binning import count, shares

BINS = 78
COLOURLESS = 40
"""Below this saturation or value, out of 255, a pixel's hue is mostly noise."""


def hsv(frames: Bytes) -> Floats:
    """The (n, 78) histograms of (n, h, w, 3) RGB frames.

    The paper gives only the number of bins. The layout is a reconstruction: 8 hues by 3
    saturations by 3 values, and then 6 greys.
    """
    pixels = cv2.cvtColor(frames.reshape(len(frames), -1, 3), cv2.COLOR_RGB2HSV_FULL)
    hue, saturation, value = (np.asarray(plane, np.uint8) for plane in cv2.split(pixels))
    third = (256 - COLOURLESS) // 3
    colours = hue // 32 * 9 + (saturation - COLOURLESS) // third * 3 + (value - COLOURLESS) // third
    bins = np.where(np.minimum(saturation, value) < COLOURLESS, 72 + value // 43, colours)
    return shares(count(bins, BINS))
