"""Choose, from their times alone, which packets need decoding.

A plan takes groups of packets in the order of decoding, leaves some out and marks others.
"""

import bisect
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from vidsim.video import vp9
from vidsim.video.packets import BUFFER_BYTES, Cue
from vidsim.video.timeline import LOOKAHEAD

MAX_GAP = 0.251
"""The most seconds that skipping may leave between frames. Cuts are placed no better than this."""
INTRA_GAP = 0.14
"""The same where every frame stands alone, and so any can be chosen: about 8 frames a second."""
TAIL_GAP = 0.21
"""The same just before a key frame, which is where cuts tend to be."""
QUICK_GAP = 5.1
"""The same for a quick pass. A clip must be twice as long to be sure of two frames."""
QUICK_SPACING = 0.9
"""Seconds. A quick pass leaves out key frames that come closer together than this."""
QUIET = 0.05
"""A B-frame this much smaller than its key frame changes little. Twice this lets pictures smear."""
UNFILTERED = 6.0
"""Seconds for which VP9 may drift without its deblocking filter. Key frames are seldom rarer."""

Group = list[Cue]
"""A frame that is shown later than all before it, then the B-frames that lead up to it."""


def groups(cues: Iterable[Cue]) -> Iterator[Group]:
    """Gather packets into groups.

    In a file whose stamps merely count the packets no B-frame is found, and so none is skipped.
    That is as it should be, since the times of the other frames would then be unknown.
    """
    group: Group = []
    for cue in cues:
        if group and (cue.time >= group[0].time or cue.key or len(group) > LOOKAHEAD):
            yield group
            group = []
        group.append(cue)
    if group:
        yield group


def without_b_frames(plan: Iterable[Group]) -> Iterator[Group]:
    """Skip the B-frames that nothing is built on, but for those that keep the gaps short."""
    shown = -math.inf
    for group in plan:
        for cue, following in pairwise(sorted(group, key=lambda cue: cue.time)):
            if following.time - shown > MAX_GAP:
                shown = cue.time
            elif cue is not group[0]:
                cue.skip = "NONREF"
        shown = group[0].time
        yield group


def without_b_references(plan: Iterable[Group]) -> Iterator[Group]:
    """Skip the other B-frames too, in H.264 where only B-frames are built on them."""
    for group in plan:
        _skip_b_references(group)
        yield group


def without_quiet_b_references(plan: Iterable[Group], seconds: float) -> Iterator[Group]:
    """The same in any H.264, where little moves in the last `seconds` before a key frame.

    The frames that are built on them drift from the truth, until the key frame puts that right.
    """
    key_size = 0
    for group, key in _with_next_key(plan, seconds):
        if group[0].key:
            key_size = group[0].packet.size
        if key and all(cue.packet.size < QUIET * key_size for cue in group[1:]):
            _skip_b_references(group)
        yield group


def without_vp9_filter(plan: Iterable[Group]) -> Iterator[Group]:
    """Skip VP9's deblocking where a key frame will soon put the picture right."""
    for group, key in _with_next_key(plan, UNFILTERED):
        for cue in group if key else ():
            vp9.unfilter(cue.packet)
        yield group


def without_tails(plan: Iterable[Group]) -> Iterator[Group]:
    """Leave out the last frames before each key frame, since nothing is built on them."""
    shown = -math.inf
    dropping = False
    for group, key in _with_next_key(plan, TAIL_GAP):
        if group[0].key:
            dropping = False
        elif key and not dropping:
            # A key frame that is no larger than its neighbours may only begin a gradual refresh.
            clean = len(key) == 1 and key[0].key and _size(key) > 2 * group[0].packet.size
            dropping = clean and key[0].time - shown <= TAIL_GAP
        if not dropping:
            shown = -math.inf if group[0].packet.is_discard else group[0].time
            yield group


def without_spare_key_frames(plan: Iterable[Group]) -> Iterator[Group]:
    """Thin out a video for as long as every frame of it is a key frame."""
    shown = -math.inf
    intra = True
    for group, following in pairwise(chain(plan, [[]])):
        intra = intra and len(group) == len(following) == 1 and group[0].key and following[0].key
        if not (intra and following[0].time - shown <= INTRA_GAP):
            shown = -math.inf if group[0].packet.is_discard else group[0].time
            yield group


def key_frames(plan: Iterable[Group]) -> Iterator[Group]:
    """Keep key frames, and what follows one only until the next is within `QUICK_GAP`."""
    shown = -math.inf
    broken = False
    for group, key in _with_next_key(plan, QUICK_GAP):
        first = group[0]
        needed = not key or key[0].time - shown > QUICK_GAP
        keep = (
            (needed or first.time - shown >= QUICK_SPACING) if first.key else needed and not broken
        )
        if keep:
            first.fresh = broken
            shown = -math.inf if first.packet.is_discard else first.time
            yield group[:1] if broken else group
        broken = not keep


def leading_to(plan: Iterable[Group], times: Sequence[float]) -> Iterator[Group]:
    """Keep only what it takes to show the frames at some rising `times`."""
    waiting: list[Group] = []  # Since the last key frame, and not yet known to be needed.
    held = passed = 0
    for group in plan:
        reached = bisect.bisect_left(times, group[0].time)
        if group[0].key and reached == passed and waiting:
            group[0].fresh = True
            group, waiting, held = group[:1], [], 0
        waiting.append(group)
        held += _size(group)
        if reached > passed or held > BUFFER_BYTES:
            yield from waiting
            waiting, held, passed = [], 0, reached
        if passed == len(times):
            return
    yield from waiting


def _skip_b_references(group: Group) -> None:
    if all(cue.skip for cue in group[1:]):
        for cue in group[1:]:
            cue.skip = "BIDIR"


def _with_next_key(plan: Iterable[Group], reach: float) -> Iterator[tuple[Group, Group | None]]:
    """Each group with the next key frame's, or else the last one; None if that is out of reach."""
    waiting: deque[Group] = deque()
    held = 0
    for group in plan:
        while waiting and (group[0].time - waiting[0][0].time > reach or held > BUFFER_BYTES):
            held -= _size(waiting[0])
            yield waiting.popleft(), None
        if group[0].key:
            yield from ((earlier, group) for earlier in waiting)
            waiting.clear()
            held = 0
        waiting.append(group)
        held += _size(group)
    yield from ((group, waiting[-1]) for group in waiting)


def _size(group: Group) -> int:
    return sum(cue.packet.size for cue in group)
