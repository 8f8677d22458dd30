"""Work on many items in workers, and answer in the order that they were given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from vidsim.errors import InputError
from vidsim.progress import Progress, Tally
from vidsim.workers import pool

Result = TypeVar("Result")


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
