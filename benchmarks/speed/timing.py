"""Run vidsim, its peers and FFmpeg as whole processes, and time them by the wall clock."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from benchmarks.speed.inputs import videos
from vidsim.video.decoder import cores

PEERS = ("perception", "vpdq", "mpeg7", "tmk", "videohash")
CONTENDER = 1.1
"""A peer is timed in full if it came within this factor of the winner of the heat."""
_DRIVER = Path(__file__).parent.parent / "peers.py"


def timed(*command: object) -> float:
    """Seconds that a command takes. It must succeed."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[:6]} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return time.perf_counter() - start


def python(*arguments: object) -> float:
    return timed(sys.executable, *arguments)


def vidsim(*arguments: object) -> float:
    return python("-m", "vidsim", *arguments)


def bare_decode(inputs: Iterable[Sequence[object]]) -> float:
    """Seconds for FFmpeg to decode each input and do nothing with it, one process on each core."""

    def decode(options: Sequence[object]) -> None:
        timed("ffmpeg", "-nostdin", "-threads", 1, *options, "-an", "-f", "null", "-")

    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(decode, inputs))
    return time.perf_counter() - start


@dataclass
class Stopwatch:
    """Times runs whose libraries go into `scratch`. `peers` is the Python that has the peers."""

    scratch: Path
    peers: Path
    _numbers: count = field(default_factory=count)
    _fastest: dict[Path, tuple[float, str]] = field(default_factory=dict)

    def new_path(self) -> Path:
        return self.scratch / str(next(self._numbers))

    def index(self, folder: Path, *options: object) -> float:
        """Seconds for vidsim to index a folder into a new library."""
        return vidsim("index", folder, "--db", self.new_path(), *options)

    def peer(self, name: str, *arguments: object) -> float:
        return timed(self.peers, _DRIVER, name, *arguments)

    def fastest_peer(self, folder: Path) -> tuple[float, str]:
        """The seconds and name of the fastest to index a folder, after a heat on a few files."""
        if folder not in self._fastest:
            heat = self.new_path()
            heat.mkdir()
            for video in videos(folder)[: cores()]:
                (heat / video.name).symlink_to(video.resolve())
            # What a peer takes to start says nothing of its pace, so it does not count in the heat.
            paces = {name: self._peer_index(name, heat) - self._start_up(name) for name in PEERS}
            contenders = [name for name in PEERS if paces[name] <= CONTENDER * min(paces.values())]
            self._fastest[folder] = min((self._peer_index(n, folder), n) for n in contenders)
        return self._fastest[folder]

    def _start_up(self, name: str) -> float:
        prepare = f"import peers; [__import__(module) for module in peers.PEERS[{name!r}].modules]"
        return timed(
            self.peers, "-c", f"import sys; sys.path += [{str(_DRIVER.parent)!r}]; {prepare}"
        )

    def _peer_index(self, name: str, folder: Path) -> float:
        """Infinity for a peer that cannot read every file."""
        db = self.new_path()
        seconds = self.peer(name, "index", folder, db)
        stored = json.loads((db / "references.json").read_text())
        return seconds if len(stored) == len(videos(folder)) else math.inf
