"""Work on many items, with one measure of progress for them all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from vidsim.errors import InputError
from vidsim.progress import Progress
from vidsim.workers import pool

Result = TypeVar("Result")


class Tally:
    """Takes each item's own share of progress, and reports their weighted sum."""

    def __init__(self, weights: Sequence[float], progress: Progress) -> None:
        self._weights = weights
        self._total = sum(weights) or 1
        self._shares = [0.0] * len(weights)
        self._done = 0.0
        self._progress = progress

    def __call__(self, position: int, share: float) -> None:
        gain = max(0.0, share - self._shares[position])
        self._shares[position] += gain
        self._done += gain * self._weights[position]
        self._progress(min(1.0, self._done / self._total))

    def part(self, position: int) -> Progress:
        """The `Progress` of one item."""
        return partial(self, position)


def in_order(
    task: Callable[..., Result],
    items: Sequence[object],
    weights: Sequence[float],
    jobs: int | None,
    progress: Progress,
) -> Iterator[Result | InputError]:
    """Run a task over items in workers, and yield the outcomes in the items' order."""
    tally = Tally(weights, progress)
    early: dict[int, Result | InputError] = {}
    due = 0
    with closing(pool.run(task, items, jobs=jobs, progress=tally)) as outcomes:
        for position, outcome in outcomes:
            tally(position, 1)
            early[position] = outcome
            while due in early:
                yield early.pop(due)
                due += 1
