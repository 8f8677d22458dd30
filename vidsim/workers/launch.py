"""Start a worker process with loky, which neither forks nor runs the user's script again."""

import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import loky.backend.resource_tracker
from loky.backend import get_context

from vidsim.workers.service import serve
from vidsim.workers.threads import environment

_launching = threading.Lock()


def launch() -> tuple[BaseProcess, Connection]:
    """A new process that runs `serve`, and the connection to it."""
    context = get_context("loky")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(theirs,), daemon=True, env=environment(1))
    with _launching, theirs, _allowed_children(), _safe_path(), _deaf_to_ctrl_c():
        process.start()
    return process, ours


@contextmanager
def _allowed_children() -> Iterator[None]:
    """Daemons, such as Dask's workers, may start no process lest it be orphaned. Ours cannot be."""
    current = multiprocessing.current_process()
    was_daemon, current.daemon = current.daemon, False
    try:
        yield
    finally:
        current.daemon = was_daemon


@contextmanager
def _safe_path() -> Iterator[None]:
    """Keep a new Python from importing, say, a `random.py` that lies among the user's videos."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Block SIGINT in the child from its first instant, or it would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    # Starting either tracker unblocks the signal, so they go first.
    loky.backend.resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
