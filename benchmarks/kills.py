"""Kill `vidsim index` at random moments, and verify that nothing is ever lost.

    python -m benchmarks.kills [FOLDER] [--kills 100] [--seed 1]

Without a FOLDER of footage it makes many short videos, so that kills often meet a commit.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vidsim.errors import LibraryError
from vidsim.library.library import Library
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video

_MADE_UP_VIDEOS = 120
_WATCH_EVERY = 0.02
_ORPHAN_PATIENCE = 10
"""Seconds for the workers to notice that their parent has died."""

Contents = dict[str, tuple[object, ...]]


@dataclass
class Outcome:
    """What a series of kills showed."""

    kills: int = 0
    part_way: int = 0
    """Kills that left a library with some of the files, but not all."""
    faults: list[str] = field(default_factory=list)


def run(videos: Path, scratch: Path, *, kills: int, seed: int) -> Outcome:
    """Kill and resume until a library is whole, compare it with an undisturbed one, and repeat."""
    began = time.monotonic()
    _start(videos, scratch / "undisturbed").communicate()
    span, expected = time.monotonic() - began, _contents(scratch / "undisturbed")
    chance, outcome, db = random.Random(seed), Outcome(), scratch / "killed"
    while True:
        process = _start(videos, db)
        deadline = time.monotonic() + chance.uniform(0, span)
        finished: Contents = {}
        while process.poll() is None and (outcome.kills == kills or time.monotonic() < deadline):
            time.sleep(_WATCH_EVERY)
            finished = _contents(db)
        if process.poll() is None:
            process.kill()
            outcome.kills += 1
            outcome.faults += _faults_after_kill(process, db, finished)
            outcome.part_way += 0 < len(_contents(db)) < len(expected)
            continue
        process.communicate()
        if _contents(db) != expected:
            outcome.faults.append("a resumed library differs from an undisturbed one")
        if _leftovers(db):
            outcome.faults.append(f"a resumed run left {_leftovers(db)} behind")
        if outcome.kills == kills:
            return outcome
        shutil.rmtree(db)


def _start(videos: Path, db: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "vidsim", "index", str(videos), "--db", str(db)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _faults_after_kill(process: subprocess.Popen[bytes], db: Path, finished: Contents) -> list[str]:
    try:
        process.communicate(timeout=_ORPHAN_PATIENCE)  # Ends when no worker holds the pipe.
    except subprocess.TimeoutExpired:
        return ["a worker outlived the kill"]
    faults = [f"lost {path}" for path in finished.keys() - _contents(db).keys()]
    if finished:
        copy = shutil.copytree(db, db.with_name("checked"))  # `check` would tidy the real one.
        with Library(copy) as library:
            faults += [f"damaged {path}" for path in library.check().damaged]
        shutil.rmtree(copy)
    return faults


def _contents(db: Path) -> Contents:
    with suppress(LibraryError), Library(db) as library:
        return {entry.path: (entry.checksum, entry.info, entry.cause) for entry in library.list()}
    return {}


def _leftovers(db: Path) -> set[str]:
    return {path.name for path in db.iterdir()} - {"catalogue.sqlite", "lock", "search"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        videos = options.folder or Path(scratch, "videos")
        if not options.folder:
            videos.mkdir()
            for seed in range(_MADE_UP_VIDEOS):
                write_video(videos / f"{seed}.mp4", film(seed, 2))
        outcome = run(videos, Path(scratch), kills=options.kills, seed=options.seed)
    print(f"{outcome.kills} kills, {outcome.part_way} of them with the library part full")
    print("\n".join(outcome.faults) or "Nothing was lost.")
    sys.exit(bool(outcome.faults))


if __name__ == "__main__":
    main()
