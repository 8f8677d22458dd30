"""Share items among the cores of this machine."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from loky import cpu_count

from vidsim.workers.messages import PULSE, Done, Failed, Message
from vidsim.workers.worker import Worker

_AHEAD = 4
"""Items handed out for each worker. More keep it busy while the caller stores results, but every
result that waits is held in memory."""
_FEW = 3
"""Items a core. With more, the last one's wait is shorter than what threads would waste."""

News = SimpleQueue[tuple[int, Message]]


def run(
    task: Callable[..., object],
    items: Sequence[object],
    jobs: int | None,
    deadline: float,
    progress: Callable[[int, float], None],
) -> Iterator[tuple[int, Any]]:
    """Start a worker for each core, or for each item if they are fewer, and yield what they do."""
    cores = min(jobs or cpu_count(), cpu_count())
    workers = [Worker() for _ in range(min(cores, len(items)))]
    # Among a few items, one long one would end alone. Where no core is off limits, each item may
    # use them all, and the system shares them out.
    few = len(items) <= _FEW * cores and cores == cpu_count()
    threads = cores if few else cores // len(workers)
    orders: SimpleQueue[int | None] = SimpleQueue()
    news: News = SimpleQueue()

    def tell(position: int, message: Message) -> None:
        news.put((position, message))

    def tend(worker: Worker) -> None:
        for position in iter(orders.get, None):
            report = partial(tell, position)
            try:
                report(Done(worker.call(task, items[position], threads, deadline, report)))
            except Exception as error:
                report(Failed(error))
                break

    waiting = iter(range(len(items)))
    for position in islice(waiting, _AHEAD * len(workers)):
        orders.put(position)
    try:
        for worker in workers:
            threading.Thread(target=tend, args=(worker,), daemon=True).start()
        for _ in items:
            finished = _next_finished(news, progress)
            orders.put(next(waiting, None))
            yield finished
    finally:
        for worker in workers:
            orders.put(None)
            worker.close()


def _next_finished(news: News, progress: Callable[[int, float], None]) -> tuple[int, object]:
    while True:
        try:
            position, message = news.get(timeout=PULSE)  # Windows cannot interrupt an endless wait.
        except Empty:
            continue
        match message:
            case Done(outcome):
                return position, outcome
            case Failed(error):
                raise error
            case share:
                progress(position, share)
