"""A closer look at videos that hardly move.

Thumbnails tell films apart by their motion. Two sets of slides on one template, or two days from
one camera, may differ only in details that no thumbnail holds.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vidsim.arrays import Bytes, Doubles, Floats
from vidsim.features.thumbnails import CHUNK, RATE, Thumbnails
from vidsim.video.stills import frames_at

_MOTION = 6  # Grey levels by which a pixel must change to be moving, and not noisy.
_MOVING_SHARE = 0.03  # Of a thumbnail's pixels, below which it is still.
_SPECK = 0.002  # Of a thumbnail's pixels, which noise alone can change.
_STILL_SHARE = 0.5  # Of a video's time, above which it needs a closer look.
_MARGIN = 2  # Still ticks on each side of a moment, since the match's times are a little rough.
_SPACING = 3 * RATE
_MOST_MOMENTS = 60  # Each costs the decoding of a few seconds of both files.

HEIGHT = 360
"""Pixels. Shows a changed word on a slide, and averages away most of a codec's noise."""
_BLUR = 1.5
_TOLERANCE = 24  # Grey levels, after the blur.


def motion(thumbnails: Thumbnails) -> Doubles:
    """The share of the picture that changes between each tick and the next."""
    shares = []
    for first in range(0, thumbnails.count, CHUNK):
        pictures = thumbnails.read(first, min(first + CHUNK + 1, thumbnails.count)).astype(np.int16)
        shares.append((abs(np.diff(pictures, axis=0)) > _MOTION).mean(axis=(1, 2)))
    return np.concatenate(shares)


def is_frozen(motion: Doubles) -> bool:
    """Whether nothing moves at all, so that no picture can show two recordings to be one."""
    return bool(motion.max(initial=0) < _SPECK)


def still_moments(motion: Doubles) -> list[float]:
    """Seconds at which to look closely; none in a video that moves enough to go by."""
    still = motion < _MOVING_SHARE
    if still.mean() < _STILL_SHARE:
        return []
    width = 2 * _MARGIN
    calm = np.convolve(still, np.ones(width))[width - 1 :] == width
    ticks: list[int] = []
    for tick in np.flatnonzero(calm).tolist():
        if not ticks or not calm[tick - 1] or tick - ticks[-1] >= _SPACING:
            ticks.append(tick)
    return [(tick + _MARGIN) / RATE for tick in ticks[:: 1 + len(ticks) // _MOST_MOMENTS]]


def first_difference(
    copy: str,
    keeper: str,
    moments: Sequence[float],
    to_keeper: Callable[[float], float],
    height: int,
) -> float | None:
    """The first of the copy's moments at which its picture is not the keeper's, or None."""
    steps = (-1 / RATE, 0, 1 / RATE)
    times = [to_keeper(moment) + step for moment in moments for step in steps]
    theirs = iter(frames_at(keeper, times, height=height))
    for moment, ours in zip(moments, frames_at(copy, moments, height=height), strict=True):
        if _differs(ours, [next(theirs) for _ in steps]):
            return moment
    return None


def _differs(frame: Bytes, around: Sequence[Bytes]) -> bool:
    """Whether a frame departs from the keeper's frames around it, where those agree."""
    size = frame.shape[1], frame.shape[0]
    ours = _soften(frame, size)
    theirs = np.stack([_soften(other, size) for other in around])
    moving = cv2.dilate((np.ptp(theirs, axis=0) > _MOTION).astype(np.uint8), np.ones((9, 9)))
    difference = ours - theirs.mean(axis=0)
    return bool((abs(difference - np.median(difference)) * (moving == 0)).max() > _TOLERANCE)


def _soften(frame: Bytes, size: tuple[int, int]) -> Floats:
    grey = cv2.resize(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), _BLUR), np.float32)
