"""A task that misbehaves as the name of its file says."""

import ctypes
import faulthandler
import os
import signal
import time
from pathlib import Path

from vidsim.errors import InputError, LibraryError


def obey(path, *, threads, progress):
    path = Path(path)
    match path.stem:
        case "bad":
            raise InputError(path, "not a video")
        case "bug":
            raise ValueError("two\nlines")
        case "fatal":
            raise LibraryError(path, "the library is damaged")
        case "crash":
            faulthandler._sigsegv()
        case "hang":
            path.with_suffix(".pid").write_text(str(os.getpid()))
            time.sleep(600)
        case "seize":
            ctypes.PyDLL(None).sleep(600)  # Holds the GIL.
        case "slow":
            for step in range(50):
                progress(step / 50)
                time.sleep(0.1)
        case "endless":
            path.with_suffix(".pid").write_text(str(os.getpid()))
            while True:
                progress(0)
                time.sleep(0.05)
        case "assassin" if not path.with_suffix(".done").exists():
            path.with_suffix(".done").touch()
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(600)
    return path.stem


def thread_counts(item, *, threads, progress):
    import cv2
    import faiss
    from threadpoolctl import threadpool_info

    pools = {pool["num_threads"] for pool in threadpool_info()}
    return threads, pools | {cv2.getNumThreads(), faiss.omp_get_max_threads()}


class Counter:
    """Counts the calls that it has had in its process."""

    calls = 0

    def __call__(self, item, *, threads, progress):
        self.calls += 1
        return self.calls


def eventually(condition):
    """Wait until something is true, and return it."""
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


def pid_at(path):
    """The process that has taken up a file named "hang" or "endless"."""
    note = path.with_suffix(".pid")
    return int(eventually(lambda: note.exists() and note.read_text()))


def is_gone(pid):
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
