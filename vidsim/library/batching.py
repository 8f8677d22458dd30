"""Commit results as they come, without making the workers wait for the disk."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

_BACKLOG = 64
"""Results that may wait in memory for a slow disk, and so the most that a kill can cost."""


@contextmanager
def batched(write: Callable[[list[Item]], None]) -> Iterator[Callable[[Item], None]]:
    """Give a function that has an item written at once, by another thread.

    The items that arrive during one `write` all go into the next, since a commit can take longer
    than fingerprinting a short clip. All are written before the block is left, even by Ctrl-C.
    """
    waiting: deque[Item] = deque()
    writes: deque[Future[None]] = deque()

    def drain() -> None:
        if waiting:
            write([waiting.popleft() for _ in range(len(waiting))])

    def put(item: Item) -> None:
        waiting.append(item)
        writes.append(thread.submit(drain))
        while writes and (writes[0].done() or len(writes) > _BACKLOG):
            writes.popleft().result()

    with ThreadPoolExecutor(1) as thread:
        yield put
    for pending in writes:
        pending.result()
