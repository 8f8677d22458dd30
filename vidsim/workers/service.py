"""The life of a worker process: take an item, run the task, answer."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from queue import SimpleQueue

from vidsim.errors import InputError, VidsimError
from vidsim.workers.messages import PULSE, Done, Failed


def serve(parent: Connection) -> None:
    """Answer requests until killed. A request is (a new task or None, item, threads)."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(parent, requests), daemon=True).start()
    send = _Sender(parent)
    task: Callable[..., object]
    while True:
        try:
            new_task, item, threads = pickle.loads(requests.get())
        except Exception as error:
            send(Failed(VidsimError(f"a worker could not load its task ({_describe(error)})")))
        else:
            if new_task is not None:
                task = new_task
            send(_attempt(task, item, threads, send.progress))


def _listen(parent: Connection, requests: SimpleQueue[bytes]) -> None:
    """Pass requests on, and end the process, whatever it is doing, when the parent has gone."""
    try:
        while True:
            requests.put(parent.recv_bytes())
    finally:
        os._exit(0)


class _Sender:
    """Sends messages from any of the task's threads."""

    def __init__(self, parent: Connection) -> None:
        self._parent = parent
        self._lock = threading.Lock()
        self._sent = time.monotonic()

    def __call__(self, message: object) -> None:
        with self._lock:
            self._sent = time.monotonic()
            try:
                self._parent.send(message)
            except OSError:
                os._exit(0)

    def progress(self, share: float) -> None:
        if time.monotonic() - self._sent >= PULSE:
            self(float(share))


def _attempt(
    task: Callable[..., object], item: object, threads: int, progress: Callable[[float], None]
) -> Done | Failed:
    try:
        return Done(task(item, threads=threads, progress=progress))
    except InputError as error:
        return Done(error)
    except VidsimError as error:
        return Failed(error)
    except ImportError as error:
        return Failed(VidsimError(f"vidsim is not properly installed ({_describe(error)})"))
    except MemoryError:
        return Done(InputError(str(item), "there was not enough memory to read it"))
    except Exception as error:
        return Done(InputError(str(item), f"reading it failed unexpectedly ({_describe(error)})"))


def _describe(error: Exception) -> str:
    return " ".join([f"{type(error).__name__}:", *str(error).split()])
