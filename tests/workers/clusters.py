"""A real Dask scheduler and its worker processes, on loopback and with no dashboard."""

import socket
import subprocess
import sys
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.address = free_address()
        self.processes = []
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def add_worker(self, *, nanny=False, prelude=""):
        """`prelude` is code to run first. Under a nanny, the worker is a daemonic process."""
        options = ["--nthreads", "1", "--nanny" if nanny else "--no-nanny"]
        options += ["--local-directory", self.folder]
        return self._start("worker", self.address, *options, prelude=prelude)

    def _start(self, role, *arguments, prelude=""):
        code = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{prelude}\n"
        code += f"from distributed.cli.dask_{role} import main; main()"
        with (self.folder / f"{role}-{len(self.processes)}.log").open("w") as log:
            command = [sys.executable, "-c", code, *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def stop(self, process):
        if process.poll() is None:
            children = psutil.Process(process.pid).children()
            process.kill()
            for child in children:
                child.kill()
        process.wait()

    def close(self):
        for process in self.processes:
            self.stop(process)
