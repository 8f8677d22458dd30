"""Choose, from their times alone, which packets need decoding.

Each plan takes cues in the order of decoding, leaves some out and marks others as optional.
"""

import bisect
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from vidsim.video.packets import BUFFER_BYTES, Cue
from vidsim.video.timeline import LOOKAHEAD

MAX_GAP = 0.25
"""The most seconds that skipping may leave between frames. Cuts are placed no better than this."""
INTRA_GAP = 0.14
"""The same where every frame stands alone, and so any can be chosen: about 8 frames a second."""
QUICK_GAP = 5.1
"""The same for a quick pass. A clip must be twice as long to be sure of two frames."""
QUICK_SPACING = 0.9
"""Seconds. A quick pass leaves out key frames that come closer together than this."""


def without_b_frames(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Make the B-frames optional, but for those that keep the gaps within `MAX_GAP`.

    A B-frame is known by being shown before a packet that precedes it. So nothing is skipped in a
    file whose stamps merely count the packets, where the times of the rest would be unknown.
    """
    shown = -math.inf
    for group in _groups(cues):
        for cue, following in pairwise(sorted(group, key=lambda cue: cue.time)):
            cue.optional = following.time - shown <= MAX_GAP + 1e-3
            if not cue.optional:
                shown = cue.time
        shown = group[0].time
        yield from group


def without_spare_key_frames(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Thin out the packets for as long as all are key frames, on which nothing else is built."""
    shown = -math.inf
    intra = True
    for cue, following in pairwise(chain(cues, [None])):
        assert cue
        intra = (
            intra and cue.packet.is_keyframe and bool(following and following.packet.is_keyframe)
        )
        if not (intra and following and following.time - shown <= INTRA_GAP):
            shown = shown if cue.packet.is_discard else cue.time
            yield cue


def key_frames(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Keep key frames, and what follows one only until the next is within `QUICK_GAP`."""
    shown = -math.inf
    broken = False
    for cue, next_key in _with_next_key(cues):
        if cue.packet.is_keyframe:
            keep = cue.time - shown >= QUICK_SPACING or next_key - shown > QUICK_GAP
            cue.fresh = broken
        else:
            keep = not broken and next_key - shown > QUICK_GAP
        broken = not keep
        if keep:
            shown = shown if cue.packet.is_discard else max(shown, cue.time)
            yield cue


def leading_to(times: Sequence[float], cues: Iterable[Cue]) -> Iterator[Cue]:
    """Keep the first frame, and what it takes to show those at some rising `times`."""
    waiting: list[Cue] = []  # Since the last key frame, and not known to be needed.
    held = passed = 0
    broken = False
    for number, group in enumerate(_groups(cues)):
        reached = bisect.bisect_left(times, group[0].time)
        needed = reached > passed or number <= 1
        if group[0].packet.is_keyframe and not needed:
            broken, waiting, held = broken or bool(waiting), [], 0
        waiting += group
        held += sum(cue.packet.size for cue in group)
        if needed or held > BUFFER_BYTES:
            waiting[0].fresh = broken
            yield from waiting
            broken, waiting, held, passed = False, [], 0, reached
        if passed == len(times):
            return
    if waiting:
        waiting[0].fresh = broken
    yield from waiting


def _groups(cues: Iterable[Cue]) -> Iterator[list[Cue]]:
    """Each frame that is later than all before it, with the B-frames that lead up to it."""
    group: list[Cue] = []
    for cue in cues:
        if group and (cue.time >= group[0].time or len(group) > LOOKAHEAD):
            yield group
            group = []
        group.append(cue)
    if group:
        yield group


def _with_next_key(cues: Iterable[Cue]) -> Iterator[tuple[Cue, float]]:
    """Each cue with the time of the next key frame or of the end; infinity if that is far off."""
    waiting: deque[Cue] = deque()
    held, end = 0, -math.inf
    for cue in cues:
        if cue.packet.is_keyframe:
            yield from ((earlier, cue.time) for earlier in waiting)
            waiting.clear()
            held = 0
        waiting.append(cue)
        held += cue.packet.size
        end = max(end, cue.time)
        while len(waiting) > 1 and (end - waiting[0].time > QUICK_GAP or held > BUFFER_BYTES):
            held -= waiting[0].packet.size
            yield waiting.popleft(), math.inf
    yield from ((cue, end) for cue in waiting)
