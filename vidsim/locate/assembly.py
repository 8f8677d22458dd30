"""From the runs on one video to its segments: runs that continue one another are joined."""

from collections import Counter
from dataclasses import replace

import numpy as np

from vidsim.features.thumbnails import RATE, Thumbnails
from vidsim.locate.run import PLAUSIBLE, Run, speed
from vidsim.locate.segment import Finding, Segment

# Runs are one segment if they are this near in the query, and this near to one line, in ticks.
_GAP, _OFF_LINE = RATE, 3.5
# The mean gain by which a second use of the same footage may fit worse than the first.
_WORSE = 0.25
# Maps that differ by less than this share of the frame are the same edit.
_SAME_MAP = 0.05
# Ticks that make a piece where no cut shows, as when a fixed camera's footage is abridged.
_PIECE = 4 * RATE
# A speed within this much of 1 is the same speed.
_SAME_SPEED = 0.03


def assemble(
    runs: list[Run], query: Thumbnails, reference: Thumbnails, min_score: float
) -> Finding:
    """Make the finding for one video. A near miss keeps only its best segment."""
    chains = _without_false_replays(_chains(_corroborated(runs)))
    segments = [_segment(chain, query, reference) for chain in chains]
    best = max(segments, key=lambda segment: segment.score)
    accepted = tuple(segment for segment in segments if segment.score >= min_score)
    return Finding(
        video=runs[0].video, score=best.score, accepted=bool(accepted), segments=accepted or (best,)
    )


def _corroborated(runs: list[Run]) -> list[Run]:
    """Take the plausible pieces of a proven source for proven, if they were edited alike.

    A shot of a second, as in a trailer, seldom holds enough evidence to stand alone.
    """
    best = max(runs, key=lambda run: run.strength)

    def backed(run: Run) -> bool:
        alike = abs(run.overlay.mapping - best.overlay.mapping).max() < _SAME_MAP
        piece = run.bounded or len(run.ticks) >= _PIECE
        return alike and piece and run.overlay.track is None and PLAUSIBLE <= run.strength < 1

    return [replace(run, strength=1) if best.beyond_doubt and backed(run) else run for run in runs]


def _chains(runs: list[Run]) -> list[list[Run]]:
    chains: list[list[Run]] = []
    live: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.ticks[0]):
        live = [chain for chain in live if run.ticks[0] - chain[-1].ticks[-1] <= _GAP]
        chain = next((chain for chain in live if continues(chain[-1], run)), None)
        if chain is None:
            chains.append([run])
            live.append(chains[-1])
        elif run.ticks[-1] > chain[-1].ticks[-1]:
            chain.append(run)
    return chains


def continues(before: Run, run: Run) -> bool:
    """Whether a run, which starts no earlier than another, takes up where that leaves off."""
    if before.video != run.video or run.ticks[0] - before.ticks[-1] > _GAP:
        return False
    longer = max(before, run, key=lambda run: len(run.ticks))
    gap = max(0, run.ticks[0] - before.ticks[-1])
    expected = np.interp(run.ticks[0], before.ticks, before.positions) + gap * speed(longer, longer)
    if (
        min(before.strength, run.strength) < 1
        and abs(speed(before, before) - speed(run, run)) > 0.3
    ):
        return False
    return bool(abs(run.positions[0] - expected) <= _OFF_LINE)


def _without_false_replays(chains: list[list[Run]]) -> list[list[Run]]:
    """Drop the chains that claim the same part of the reference as a better one, without proof.

    Footage is seldom used twice, while a slow scene resembles itself for a long time.
    """
    spans = np.array([sorted((chain[0].positions[0], chain[-1].positions[-1])) for chain in chains])
    fits = np.array([np.concatenate([run.gains for run in chain]).mean() for chain in chains])
    proven = np.array([any(run.strength >= 1 for run in chain) for chain in chains])
    kept = []
    for chain, (low, high), fit in zip(chains, spans, fits, strict=True):
        common = np.minimum(spans[:, 1], high) - np.maximum(spans[:, 0], low)
        better = proven & (common > (high - low) / 2) & (fits > fit + _WORSE)
        if not better.any() or any(run.beyond_doubt for run in chain):
            kept.append(chain)
    return kept


def _segment(chain: list[Run], query: Thumbnails, reference: Thumbnails) -> Segment:
    pace = speed(chain[0], chain[-1])
    first, last = int(chain[0].ticks[0]), int(chain[-1].ticks[-1])
    start = max(first - 0.5, 0) / RATE
    end = query.duration if last == query.count - 1 else (last + 0.5) / RATE
    ends = (
        chain[0].positions[0] / RATE + (start - first / RATE) * pace,
        chain[-1].positions[-1] / RATE + (end - last / RATE) * pace,
    )
    low, high = np.clip(sorted(ends), 0, reference.duration).tolist()
    uncertain = all(run.uncertain or run.strength < 1 for run in chain)
    edits = _usual_edits(chain)
    edits += ["reversed"] * (pace < 0) + ["speed"] * (abs(abs(pace) - 1) > _SAME_SPEED)
    return Segment(
        query_start=round(start, 3),
        query_end=round(end, 3),
        reference_start=round(low, 3),
        reference_end=round(high, 3),
        speed=round(pace, 3),
        time_uncertain=uncertain and any(run.uncertain for run in chain),
        edits=tuple(edits),
        score=round(max(run.score for run in chain), 3),
    )


def _usual_edits(chain: list[Run]) -> list[str]:
    """The edits that show for at least half of the time that is proven."""
    proven = [run for run in chain if run.strength >= 1] or chain
    ticks: Counter[str] = Counter()
    for run in proven:
        ticks.update(dict.fromkeys(run.edits, len(run.ticks)))
    total = sum(len(run.ticks) for run in proven)
    return sorted(edit for edit, count in ticks.items() if count >= total / 2)
