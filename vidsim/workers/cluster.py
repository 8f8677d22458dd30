"""Share items among the workers of a Dask scheduler."""

import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, Future, KilledWorker
from distributed.comm.addressing import get_address_host_port

import vidsim
from vidsim.errors import ClusterError, InputError
from vidsim.workers.messages import Done, Failed
from vidsim.workers.remote import Errand, UnseenError, readable_size

PATIENCE = 30.0
"""Seconds to wait for the scheduler, and for a worker whenever it has none."""
_AHEAD = 3
"""Items submitted for each thread. More hide the network's delay, but hold results in memory."""
_ROLL_CALL = 1.0
"""Seconds between counts of the workers, which may come and go."""

Answer = tuple[str, str | None, bytes]
"""A worker's address, its version of vidsim, and its pickled `Done` or `Failed`."""


def run(
    task: Callable[..., object],
    items: Sequence[object],
    address: str,
    deadline: float,
    progress: Callable[[int, float], None],
) -> Iterator[tuple[int, Any]]:
    """Yield each item's position and outcome as it finishes."""
    topic = f"vidsim-{uuid.uuid4().hex}"
    errands = (
        Errand(item, position, readable_size(item), deadline, topic)
        for position, item in enumerate(items)
    )
    pickled, envoy = pickle.dumps(task), _envoy(vidsim.__version__)
    news: SimpleQueue[Future[Answer] | tuple[int, float]] = SimpleQueue()
    running: dict[Future[Answer], Errand] = {}
    left = len(items)
    with _connection(address) as (client, threads):
        client.subscribe_topic(topic, lambda event: news.put(event[1]))
        counted = time.monotonic()
        while left:
            if time.monotonic() - counted >= _ROLL_CALL:
                threads, counted = _threads(client, address, PATIENCE), time.monotonic()
            for errand in islice(errands, max(0, _AHEAD * threads - len(running))):
                key = f"{topic}-{errand.position}"
                future = client.submit(envoy, pickled, pickle.dumps(errand), key=key)
                running[future] = errand
                future.add_done_callback(news.put)
            try:
                event = news.get(timeout=_ROLL_CALL)
            except Empty:
                continue
            if not isinstance(event, Future):
                if any(errand.position == event[0] for errand in running.values()):
                    progress(*event)
            elif (answer := _fetch(event)) is None:
                event.add_done_callback(news.put)
            else:
                errand = running.pop(event)
                event.release()
                left -= 1
                yield errand.position, _outcome(errand, *answer)


def _fetch(future: Future[Answer]) -> Answer | None:
    """None if the worker died with the answer, so that the item is being done again."""
    if future.status == "error":
        error = future.exception()
        cause = "they keep dying" if isinstance(error, KilledWorker) else repr(error)
        raise ClusterError(f"the Dask workers cannot run vidsim ({cause}); see their logs")
    try:
        return future.result(timeout=_ROLL_CALL)
    except TimeoutError:
        return None


def _envoy(version: str) -> Callable[[bytes, bytes], Answer]:
    """What Dask runs for each item.

    Being nested, it travels as code, and everything else as bytes. So the scheduler needs no
    vidsim, and a worker with none or the wrong one can still say so.
    """

    def envoy(task: bytes, errand: bytes) -> Answer:
        import pickle

        from distributed import get_worker

        address = get_worker().address
        try:
            from vidsim import __version__
        except ImportError:
            return address, None, b""
        if __version__ != version:
            return address, __version__, b""
        from vidsim.workers.remote import perform

        return address, version, pickle.dumps(perform(task, errand))

    return envoy


def _outcome(errand: Errand, worker: str, version: str | None, answer: bytes) -> object:
    if version != vidsim.__version__:
        theirs = f"vidsim {version}" if version else "no vidsim"
        raise ClusterError(
            f"the worker at {worker} has {theirs}; install vidsim {vidsim.__version__} there"
        )
    message: Done | Failed = pickle.loads(answer)
    if isinstance(message, Done):
        return message.outcome
    if not isinstance(message.error, UnseenError):
        raise ClusterError(f"the worker at {worker} failed: {message.error}")
    if errand.size is None or readable_size(errand) != errand.size:
        return InputError(str(errand), "it is changing, or cannot be read from this machine")
    raise ClusterError(
        f"the worker at {worker} cannot see {errand}; "
        "every worker must be able to read the same files at the same paths"
    )


@contextmanager
def _connection(address: str) -> Iterator[tuple[Any, int]]:
    """A client, and its workers' threads. Dask's errors become ours, and its log is silenced."""
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)
    started = time.monotonic()
    try:
        with _connect(address) as client:
            yield client, _threads(client, address, PATIENCE - (time.monotonic() - started))
    except (CancelledError, OSError) as error:
        raise ClusterError(f"lost the Dask scheduler at {address}") from error
    finally:
        log.setLevel(level)


class _Client(Client):
    """Closes itself if it cannot start. Left to Python's exit, that would hang for a minute."""

    def start(self, **options: Any) -> None:
        try:
            super().start(**options)  # type: ignore[no-untyped-call]
        except BaseException:
            self.close()  # type: ignore[no-untyped-call]
            raise


def _connect(address: str) -> Any:
    try:
        get_address_host_port(address, strict=False)
        connect: Callable[..., Client] = _Client
        return connect(address, timeout=PATIENCE, set_as_default=False, name="vidsim")
    except OSError as error:
        raise ClusterError(
            f"no Dask scheduler answered at {address} within {PATIENCE:g} s"
        ) from error
    except Exception as error:  # Dask has no class for a bad address or bad TLS settings.
        cause = " ".join(str(error).split())
        raise ClusterError(f"cannot use {address!r} as a Dask scheduler: {cause}") from error


def _threads(client: Any, address: str, patience: float) -> int:
    """How many items the workers can do at once. Waits for a worker if there is none."""
    limit = time.monotonic() + patience
    while True:
        if client.status != "running":
            raise ConnectionError
        if threads := sum(client.nthreads().values()):
            return int(threads)
        if time.monotonic() >= limit:
            raise ClusterError(
                f"the Dask scheduler at {address} had no worker for {PATIENCE:g} s; "
                f"start one with `dask worker {address}`"
            )
        time.sleep(_ROLL_CALL / 4)
