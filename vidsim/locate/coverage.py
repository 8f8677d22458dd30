"""How much of a video its matching spans account for."""

from collections.abc import Iterable

import numpy as np

from vidsim.features.thumbnails import CHUNK, RATE, Thumbnails
from vidsim.locate.segment import Span

# A frame whose grey levels spread less than this shows nothing.
_BLANK = 2.0


def coverage(spans: Iterable[Span], duration: float) -> float:
    """The share of `duration` seconds that lies in at least one (start, end) span."""
    covered = reached = 0.0
    for start, end in sorted(spans):
        covered += max(0, end - max(start, reached))
        reached = max(reached, end)
    return min(1, covered / duration) if duration else float(covered > 0)


def unmatched_seconds(thumbnails: Thumbnails, spans: Iterable[Span]) -> float:
    """The seconds outside every span in which the video shows anything."""
    times = np.arange(thumbnails.count) / RATE
    outside = np.ones(thumbnails.count, bool)
    for start, end in spans:
        outside[np.searchsorted(times, start) : np.searchsorted(times, end, "right")] = False
    shown = 0
    for first in range(0, thumbnails.count, CHUNK):
        if (chosen := outside[first : first + CHUNK]).any():
            frames = thumbnails.read(first, first + len(chosen))[chosen]
            shown += int((frames.std(axis=(1, 2)) > _BLANK).sum())
    return shown / RATE
