"""A process that runs tasks under a deadline, and is replaced when it hangs or crashes."""

import math
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.util import Finalize

from vidsim.errors import InputError, VidsimError
from vidsim.progress import Progress
from vidsim.workers.launch import launch
from vidsim.workers.messages import PULSE, Done, Failed

_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # On Windows, SIGTERM is as final.
_GRACE = 1.0
"""Seconds to wait for a killed process. One that is stuck in a dead drive may take for ever."""


class CrashError(InputError):
    """The process died while it had this file."""


class Worker:
    """Called by one thread at a time, but closed by any. The process starts on first use."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._process: BaseProcess | None = None
        self._connection: Connection
        self._task: object = None
        self.close = Finalize(None, self._close, exitpriority=0)
        """Kill the process for good. This also happens when Python exits."""

    def call(
        self,
        task: Callable[..., object],
        item: object,
        threads: int,
        deadline: float,
        progress: Progress,
    ) -> object:
        """The task's result for the item, or an `InputError` that says why there is none."""
        self._ensure_process()
        try:
            self._connection.send((None if task is self._task else task, item, threads))
            self._task = task
            return self._outcome(deadline, progress)
        except TimeoutError:
            self._kill()
            return InputError(str(item), f"the decoder hung: no progress for {deadline:g} s")
        except (EOFError, OSError):
            return CrashError(str(item), f"the decoder crashed ({_ending(self._kill())})")
        except BaseException:
            self._kill()
            raise

    def _outcome(self, deadline: float, progress: Progress) -> object:
        # Counting short waits, not reading a clock, forgives Ctrl-Z and a sleeping computer.
        waits = range(math.ceil(deadline / PULSE))
        while any(self._connection.poll(PULSE) for _ in waits):
            match self._connection.recv():
                case Done(outcome):
                    return outcome
                case Failed(error):
                    raise error
                case share:
                    progress(share)
        raise TimeoutError

    def _ensure_process(self) -> None:
        with self._lock:
            if self._closed:
                raise VidsimError("the work was stopped")
            # An idle process says nothing, so anything to read is the end of one that has died.
            if self._process is None or self._connection.poll():
                self._task = None
                try:
                    self._process, self._connection = launch()
                except OSError as error:
                    raise VidsimError(f"cannot start a worker: {error.strerror}") from error

    def _kill(self) -> int | None:
        """End the process, and return its exit code."""
        with self._lock:
            process, self._process = self._process, None
            if process is None:
                return None
            if process.pid and process.is_alive():
                with suppress(OSError):  # It may have ended just now.
                    os.kill(process.pid, _KILL)
            process.join(_GRACE)
            return process.exitcode

    def _close(self) -> None:
        self._closed = True
        self._kill()


def _ending(exit_code: int | None) -> str:
    if exit_code is not None and exit_code < 0:
        return f"signal {-exit_code}, {signal.strsignal(-exit_code)}"
    return f"exit status {exit_code}"
