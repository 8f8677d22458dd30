"""A closer look at videos that hardly move.

Thumbnails tell films apart by their motion. Two sets of slides on one template, or two days from
one camera, may differ only in details that no thumbnail holds.
"""

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from vidsim.arrays import Bytes, Doubles, Floats
from vidsim.duplicates.superposition import Clock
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
_FITTING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-4)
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
    copy: str, keeper: str, moments: Sequence[float], clock: Clock, mapping: Doubles, height: int
) -> float | None:
    """The first of the copy's moments at which its picture is not the keeper's, or None.

    `clock` and `mapping` take a time and a point of the copy to the keeper's.
    """
    steps = (-1 / RATE, 0, 1 / RATE)
    times = [clock(moment) + step for moment in moments for step in steps]
    theirs = iter(frames_at(keeper, times, height=height))
    for moment, ours in zip(moments, frames_at(copy, moments, height=height), strict=True):
        if _differs(ours, [next(theirs) for _ in steps], mapping):
            return moment
    return None


def _differs(frame: Bytes, around: Sequence[Bytes], mapping: Doubles) -> bool:
    """Whether a frame departs from the keeper's frames around it, where those agree."""
    ours, *greys = (
        cv2.cvtColor(f, cv2.COLOR_RGB2GRAY).astype(np.float32) for f in (frame, *around)
    )
    warp = _fitted(ours, greys[1], mapping)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    *laid, covered = (
        cv2.warpAffine(grey, warp, ours.shape[::-1], flags=flags)
        for grey in (*greys, np.ones_like(greys[0]))
    )
    soft, *theirs = (cv2.GaussianBlur(grey, (0, 0), _BLUR) for grey in (ours, *laid))
    unsure = (np.ptp(theirs, axis=0) > _MOTION) | (covered < 0.99)
    calm = cv2.dilate(unsure.astype(np.uint8), np.ones((9, 9))) == 0
    if not calm.any():
        return True
    # A curve from the keeper's tones to the copy's forgives a regrade, but nothing local.
    tones = np.vander(theirs[1][calm] / 255, 4)
    curve = np.linalg.lstsq(tones, soft[calm])[0]
    return bool(abs(tones @ curve - soft[calm]).max() > _TOLERANCE)


def _fitted(ours: Floats, theirs: Floats, mapping: Doubles) -> Floats:
    """The (2, 3) map between two frames' pixels, made exact from a rough one where it can be."""
    to_ours, to_theirs = (
        np.array([[width, 0, -0.5], [0, height, -0.5], [0, 0, 1]])
        for height, width in (ours.shape, theirs.shape)
    )
    warp = (to_theirs @ mapping @ np.linalg.inv(to_ours))[:2].astype(np.float32)
    with suppress(cv2.error):  # A picture with too little in it gives nothing to fit.
        warp = cv2.findTransformECC(ours, theirs, warp.copy(), cv2.MOTION_AFFINE, _FITTING)[1]
    return np.asarray(warp, np.float32)
