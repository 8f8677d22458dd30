"""Turn a file's timestamps, which may be missing, wild or restarted, into a player's times.

This works on packets, before any is decoded, so the times do not depend on what is skipped.
"""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

REORDER = 16
"""The most frames by which a codec moves a frame from its place in the order of showing."""
LOOKAHEAD = 2 * REORDER
"""How many later stamps `Timeline.place` should be shown."""
LEAP = 0.5
"""Seconds. A stamp this far from its neighbours is checked; nearer ones are mere jitter."""
BREAK = 10.0
"""Seconds. In a broadcast stream a longer leap is a restarted clock, and not a held picture."""
LAST_HOLD = 30.0
"""Seconds. A longer leap is not believed of a frame so near the end that few others follow it."""


class Stamp(NamedTuple):
    """What a packet says of itself, in seconds."""

    time: float | None
    duration: float
    key: bool = False


class Timeline:
    """Places packets, in the order of decoding, on a clock that starts at 0."""

    def __init__(self, origin: float, *, broadcast: bool) -> None:
        """`origin` is the container's first stamp. A `broadcast` clock may restart at any value."""
        self.end = 0.0
        """When the latest frame so far stops showing."""
        self.splices: list[float] = []
        """The times at which the file's clock restarted."""
        self._offset = -origin
        self._broadcast = broadcast
        self._latest: list[float] = []  # A heap of the REORDER + 1 latest times.
        self._top = 0.0

    def place(self, stamp: Stamp, later: Iterable[Stamp]) -> float:
        """The time of a packet, given the stamps of those that come next."""
        time = self.end if stamp.time is None else stamp.time + self._offset
        if time > self.end + LEAP:
            time = self._after_leap(time, self._times(later))
        elif time < self._floor(stamp.key) - LEAP:
            time = self._after_fall(time, self._times(later))
        if time >= self._top or not self._latest:
            self._top = max(time, 0)
            self.end = self._top + stamp.duration
        push = heapq.heappushpop if len(self._latest) > REORDER else heapq.heappush
        push(self._latest, time)
        return time

    def _times(self, stamps: Iterable[Stamp]) -> list[float]:
        return [stamp.time + self._offset for stamp in stamps if stamp.time is not None]

    def _floor(self, key: bool) -> float:
        """The earliest time that reordering can explain."""
        if key:
            return self._top
        return self._latest[0] if len(self._latest) > REORDER else 0

    def _after_leap(self, time: float, later: list[float]) -> float:
        leap = time - self.end
        if len(later) > REORDER:
            wild = min(later[REORDER:]) < time - LEAP and max(later[REORDER:]) < time
        else:
            wild = leap > LAST_HOLD and max(later, default=time) < time - LEAP
        if wild:
            return self._vacancy(later)
        if self._broadcast and self._latest and leap > BREAK:
            return self._splice(time)
        return time

    def _after_fall(self, time: float, later: list[float]) -> float:
        """A wild stamp is one that the next ones do not follow down."""
        followers = sorted(later[:REORDER])
        if followers and followers[len(followers) // 2] >= self._floor(key=True) - LEAP:
            return self._vacancy(later)
        return self._splice(time)

    def _vacancy(self, later: list[float]) -> float:
        """Where to put a frame that has lost its time, without passing the frames to come."""
        return min([self.end, *(time for time in later if time > self._top)])

    def _splice(self, time: float) -> float:
        self._offset += self.end - time
        self.splices.append(self.end)
        return self.end
