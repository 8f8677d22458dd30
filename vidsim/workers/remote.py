"""What a Dask worker does with one item.

Dask cannot stop a task that hangs, so each of its threads hands the work to a `Worker`.
"""

import os
import pickle
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from distributed import get_worker

from vidsim.errors import ClusterError, VidsimError
from vidsim.progress import Progress
from vidsim.workers.messages import Done, Failed
from vidsim.workers.worker import CrashError, Worker

_REPORT_EVERY = 1.0
"""Seconds between reports of progress, which all pass through the scheduler."""

_this_thread = threading.local()


class UnseenError(ClusterError):
    """The worker does not see the file that the client saw."""


@dataclass(frozen=True)
class Errand:
    """An item, as the client sent it."""

    item: object
    position: int
    size: int | None
    """The `readable_size` of its file on the client."""
    deadline: float
    topic: str
    """Where progress is published."""

    def __str__(self) -> str:
        return str(self.item)


def readable_size(item: object) -> int | None:
    """The bytes in an item's file, or None if this machine cannot read it."""
    try:
        return Path(str(item)).stat().st_size if os.access(str(item), os.R_OK) else None
    except OSError:
        return None


def perform(task: bytes, errand: bytes) -> Done | Failed:
    """Take a pickled task and a pickled `Errand`."""
    if not hasattr(_this_thread, "worker"):
        _this_thread.worker = Worker()
    order: Errand = pickle.loads(errand)
    call = partial(_this_thread.worker.call, _wrap(task), order, 1, order.deadline, _watch(order))
    try:
        outcome = call()
        if isinstance(outcome, CrashError):  # Perhaps only because this machine is shutting down.
            outcome = call()
    except VidsimError as error:
        return Failed(error)
    return Done(outcome)


def _watch(errand: Errand) -> Progress:
    """Publishes an item's progress, and gives the item up once its client has gone."""
    host = get_worker()
    state = host.state.tasks[host.get_current_task()]
    reported = time.monotonic()

    def progress(share: float) -> None:
        nonlocal reported
        if state.state == "cancelled":
            raise ClusterError("the work was stopped")
        if time.monotonic() - reported >= _REPORT_EVERY:
            reported = time.monotonic()
            host.log_event(errand.topic, (errand.position, share))

    return progress


@dataclass(frozen=True)
class _SharedFileTask:
    """A task that first checks that this machine sees the file that the client sees.

    Both that and the unpickling happen in the `Worker`: a network share can hang too.
    """

    pickled: bytes

    def __call__(self, errand: Errand, *, threads: int, progress: Progress) -> object:
        if readable_size(errand) != errand.size:
            raise UnseenError
        return _load(self.pickled)(errand.item, threads=threads, progress=progress)


_wrap = lru_cache(maxsize=1)(_SharedFileTask)
_load: Callable[[bytes], Callable[..., object]] = lru_cache(maxsize=1)(pickle.loads)
