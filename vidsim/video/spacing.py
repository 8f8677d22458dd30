"""Thin out frames that come faster than a fingerprint needs them."""

import math
from collections.abc import Iterable, Iterator
from typing import TypeVar

MIN_SPACING = 0.06
"""Seconds. Frames closer together than this add too little to be worth describing."""

Frame = TypeVar("Frame")


def spaced(frames: Iterable[tuple[float, Frame]]) -> Iterator[tuple[float, Frame]]:
    """Thin timed frames to `MIN_SPACING`, but keep any that stays on the screen, and the last."""
    spacing = MIN_SPACING
    kept = previous = -math.inf
    passed: tuple[float, Frame] | None = None
    for time, frame in frames:
        if time < previous:  # The times are shuffled, and all are needed to put them right.
            spacing = -math.inf
        if passed and time - previous > 2 * MIN_SPACING:
            yield passed
        previous, passed = time, (time, frame)
        if time - kept >= spacing:
            yield passed
            kept, passed = time, None
    if passed:
        yield passed
