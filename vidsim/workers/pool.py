"""One task over many files, so that a file that hangs or crashes its decoder costs only itself.

A task is a picklable callable, `task(item, threads=int, progress=Progress)`. It is unpickled once
in each worker, so it may keep state there, and it must call `progress` at least once a deadline.
The `str()` of an item names its file.
"""

from collections.abc import Callable, Generator, Iterable
from importlib.util import find_spec
from typing import TypeVar

from vidsim.errors import ClusterError, InputError

Result = TypeVar("Result")
ItemProgress = Callable[[int, float], None]
"""Called now and then with an item's position and the share of it that is done."""

DEADLINE = 60.0
"""Seconds without progress after which a task has hung. A sleeping disk may need half of it."""


def run(
    task: Callable[..., Result],
    items: Iterable[object],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: ItemProgress = lambda position, share: None,
) -> Generator[tuple[int, Result | InputError], None, None]:
    """Yield each item's position and outcome as it finishes. Closing the generator stops the work.

    The work is done on `jobs` cores here, or by the workers of a Dask `scheduler`. `progress` is
    called in the caller's thread. A `VidsimError` that is not about one input ends the run.
    """
    items = list(items)
    if not items:
        return
    if scheduler is None:
        from vidsim.workers import local

        yield from local.run(task, items, jobs, DEADLINE, progress)
    elif find_spec("distributed") is None:
        raise ClusterError('a scheduler needs Dask: install vidsim with the extra "[cluster]"')
    else:
        from vidsim.workers import cluster

        yield from cluster.run(task, items, scheduler, DEADLINE, progress)
