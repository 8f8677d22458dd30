"""Choose which of several files with the same picture to keep, and say why."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from vidsim.config.settings import KeeperRule
from vidsim.duplicates import footage
from vidsim.duplicates.appearance import Appearance
from vidsim.duplicates.model import info_of
from vidsim.duplicates.pairs import Pairs
from vidsim.duplicates.standing import Standing
from vidsim.errors import InputError
from vidsim.library.entry import Entry
from vidsim.video.stills import frames_at

RESOLUTION_TOLERANCE = 1.15
"""A ratio of pixels that nobody sees, such as that of 1920x1088 or 1920x1040 to 1920x1080."""
BIT_RATE_TOLERANCE = 1.1
"""A ratio of weighed bit rates that a change of container or of frame rate can explain."""

EFFICIENCY = {
    "av1": 1.8, "vvc": 2.0, "hevc": 1.5, "vp9": 1.4, "h264": 1.0, "vp8": 0.8, "vc1": 0.75,
    "wmv3": 0.7, "mpeg4": 0.6, "mpeg2video": 0.45, "mpeg1video": 0.4,
    "prores": 0.1, "dnxhd": 0.1, "dvvideo": 0.1, "mjpeg": 0.1, "gif": 0.02,
}  # fmt: skip
"""Roughly how many bits of H.264 a bit of each codec is worth. Others count as `_OLD_CODEC`."""
_OLD_CODEC = 0.5

_SAME_LENGTH = 0.1  # Seconds within which two files share a clock, truer than any match's.
_MOMENTS = (0.1, 0.2, 0.35, 0.5)  # Where frames are looked at. The file is read up to the last.


@dataclass(frozen=True)
class _Test:
    """Leaves in the running the files whose score is within `tolerance` of the best."""

    reason: str
    score: Callable[[Entry], float]
    tolerance: float = 0


class Contest:
    """Files that each match `anchor` directly, which gives them one clock and one yardstick."""

    def __init__(self, anchor: Entry, rivals: Sequence[Entry], pairs: Pairs) -> None:
        self._anchor = anchor
        self._running = [anchor, *rivals]
        self._pairs = pairs
        self._appearance = cache(self._look_at)

    def winner(self, rules: Sequence[KeeperRule], standing: Standing) -> tuple[Entry, str]:
        """The keeper, and the reasons that put out the others."""
        reasons = []
        for test in self._tests(rules, standing):
            if len(self._running) == 1:
                break
            scores = [test.score(entry) for entry in self._running]
            least = max(scores) - test.tolerance
            if min(scores) < least:
                reasons.append(test.reason)
                self._running = [
                    e for e, s in zip(self._running, scores, strict=True) if s >= least
                ]
        if len(self._running) > 1:
            reasons.append("it has the shortest path among equals")
        winner = min(self._running, key=lambda entry: (len(entry.path), entry.path))
        return winner, " and ".join(filter(None, [", ".join(reasons[:-1]), *reasons[-1:]]))

    def _tests(self, rules: Sequence[KeeperRule], standing: Standing) -> Iterator[_Test]:
        yield _Test("it is not missing", lambda entry: not standing.is_gone(entry))
        yield _Test("it is a video, not a saved fingerprint", lambda e: not e.is_saved_fingerprint)
        yield _Test("its entry is full and up to date", lambda entry: not standing.doubt(entry))
        yield _Test("it is in a protected folder", standing.is_protected)
        by_rule = {
            "complete": [
                _Test("it is undamaged", lambda entry: not entry.cause),
                _Test("it is the most complete", self._extra_seconds, footage.SPARE_SECONDS),
            ],
            "unedited": [
                _Test("it is not cropped or overlaid", self._purity),
                _Test("it is in colour", self._is_in_colour),
            ],
            "quality": [
                _Test("the larger picture is only an enlargement", self._is_genuine),
                _Test("it has the highest resolution", self._size, math.log(RESOLUTION_TOLERANCE)),
                _Test(
                    "it has the best bit rate for its codec", _bits, math.log(BIT_RATE_TOLERANCE)
                ),
            ],
        }
        for rule in rules:
            yield from by_rule[rule]
        yield _Test("it has the most sound and subtitle tracks", lambda e: len(info_of(e).tracks))
        yield _Test("links point to it", lambda e: bool(e.links))
        yield _Test("it is the oldest among equals", lambda entry: -entry.stamp.mtime_ns)

    def _extra_seconds(self, entry: Entry) -> float:
        """How much more it shows than the anchor does."""
        difference = self._pairs.difference(entry, self._anchor)
        return difference.extra - difference.lacking if difference else 0

    def _purity(self, entry: Entry) -> int:
        difference = self._pairs.difference(entry, self._anchor)
        return -difference.edited if difference else 0

    def _is_in_colour(self, entry: Entry) -> bool:
        appearance = self._appearance(entry)
        return not appearance or appearance.in_colour

    def _is_genuine(self, entry: Entry) -> bool:
        ours = self._appearance(entry)
        limit = self._size(entry) - math.log(RESOLUTION_TOLERANCE)
        smaller = (self._appearance(e) for e in self._running if self._size(e) < limit)
        return not (ours and any(theirs and ours.is_enlarged(theirs) for theirs in smaller))

    def _size(self, entry: Entry) -> float:
        picture = self._appearance(entry) or info_of(entry)
        return math.log(max(1, picture.width * picture.height))

    def _look_at(self, entry: Entry) -> Appearance | None:
        """None if there is nothing to tell apart, or if the file cannot be read."""
        if all(other.checksum == entry.checksum for other in self._running):
            return None
        times = [share * self._anchor.duration for share in _MOMENTS]
        match = self._pairs.match(entry, self._anchor)
        if match and abs(entry.duration - self._anchor.duration) > _SAME_LENGTH:
            times = [footage.to_query(match, seconds) for seconds in times]
        try:
            return Appearance.of(frames_at(entry.path, times, height=info_of(entry).height))
        except InputError:
            return None


def _bits(entry: Entry) -> float:
    info = info_of(entry)
    return math.log(max(1, info.bit_rate * EFFICIENCY.get(info.codec, _OLD_CODEC)))
