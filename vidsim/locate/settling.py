"""Decide between runs that claim the same ticks of the query."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vidsim.arrays import true_runs
from vidsim.features.thumbnails import RATE
from vidsim.locate.run import Run
from vidsim.locate.timeline import ENTRY
from vidsim.locate.tracing import REPEAT

# A rival that sees the same view, within this share of the frame, and fits better by this
# mean gain, shows a run to be another moment of its scene. The run then counts for this much.
_SAME_VIEW, _CLOSER, _LOOK_ALIKE = 0.17, 0.35, 0.65
# The correlation of pictures that have the whole backdrop in common, and more of a picture than
# a person in front of it hides.
_SAME_SCENE, _COVERED = 0.85, 0.3
# Runs within this many ticks have the same time; otherwise this mean gain decides between them.
_SAME_TIME, _BETTER = 3, 0.1
# The share of its gain that an unproven run has when it competes with a proven one.
_UNPROVEN = 0.5
# Ticks that must be left of a run after its rivals have had their share.
_SHORTEST = 3


def settle(runs: list[Run]) -> Iterator[Run]:
    """Keep, of each video's runs in one stretch, the best for each tick and any true repeats."""
    by_video = defaultdict(list)
    for run in runs:
        if run.strength > _LOOK_ALIKE and any(_outshines(other, run) for other in runs):
            run = replace(run, strength=_LOOK_ALIKE)
        by_video[run.video].append(run)
    for rivals in by_video.values():
        contenders = [run for run in rivals if not any(_beats(other, run) for other in rivals)]
        kept = list(_best_path(contenders or rivals))
        for run in sorted(rivals, key=lambda run: -run.gains.sum()):
            if run.beyond_doubt and _is_repeat(run, kept):
                kept.append(run)
        yield from kept


def _common(run: Run, other: Run) -> tuple[Run, Run] | None:
    """The parts of two runs that claim the same ticks."""
    first, stop = max(run.ticks[0], other.ticks[0]), min(run.ticks[-1], other.ticks[-1]) + 1
    if first >= stop:
        return None
    mine, theirs = (r.part(first - r.ticks[0], stop - r.ticks[0]) for r in (run, other))
    return mine, theirs


def _outshines(other: Run, run: Run) -> bool:
    if other.strength <= max(1, run.strength) or run.beyond_doubt:
        return False
    if abs(run.overlay.mapping - other.overlay.mapping)[:2].max() > _SAME_VIEW:
        return False
    if not (common := _common(run, other)) or len(common[0].ticks) <= len(run.ticks) / 2:
        return False
    # A look-alike has the backdrop right. A poor fit that edits account for is a damaged copy's.
    damaged = (
        run.evidence.picture < _SAME_SCENE
        or run.evidence.share < other.evidence.share - _COVERED
        or "regraded" in run.edits - other.edits
    )
    return not damaged and bool(common[1].gains.mean() - common[0].gains.mean() > _CLOSER)


def _beats(other: Run, run: Run) -> bool:
    """Whether one run shows another, on the same video, to have the wrong time."""
    if other.strength < 1 or other is run:
        return False
    if not (common := _common(run, other)):
        return False
    mine, theirs = common
    return bool(
        len(mine.ticks) >= min(len(run.ticks) / 2, 2 * RATE)
        and abs(mine.positions - theirs.positions).max() > _SAME_TIME
        and theirs.gains.mean() > mine.gains.mean() + _BETTER
    )


def _best_path(runs: list[Run]) -> Iterator[Run]:
    """The parts of runs that gain most in all, when each change of run has its price."""
    first, last = min(run.ticks[0] for run in runs), max(run.ticks[-1] for run in runs)
    gains = np.full((last + 1 - first, len(runs) + 1), -np.inf)
    gains[:, -1] = 0
    for number, run in enumerate(runs):
        weight = 1 if run.strength >= 1 else _UNPROVEN
        gains[run.ticks - first, number] = weight * np.maximum(run.gains, 0) + 0.01
    totals, sources = np.zeros(len(runs) + 1), []
    for row in gains:
        stays = totals >= (switched := totals.max() - ENTRY)
        sources.append(np.where(stays, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, switched) + row
    chosen = [totals.argmax()]
    for source in sources[:0:-1]:
        chosen.append(source[chosen[-1]])
    for number, run in enumerate(runs):
        mine = np.array(chosen[::-1])[run.ticks - first] == number
        for start, stop in true_runs(mine):
            if stop - start >= min(_SHORTEST, len(run.ticks)):
                yield run.part(start, stop)


def _is_repeat(run: Run, kept: list[Run]) -> bool:
    """Whether a run is a further occurrence of what is kept, and not another guess at it."""
    overlaps = [common for other in kept if (common := _common(run, other))]
    return all(
        abs(mine.positions - theirs.positions).min() >= max(len(mine.ticks) - RATE, RATE)
        and mine.gains.sum() >= REPEAT * theirs.gains.sum()
        for mine, theirs in overlaps
        if len(mine.ticks) >= min(_SHORTEST, len(run.ticks))
    )
