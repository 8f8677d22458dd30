"""What is measured of each library. Commands are timed as whole processes."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.accuracy.scoring import score
from vidsim.fingerprints.model import Fingerprint
from vidsim.library.library import Library
from vidsim.locate.signposts import PLACE_BITS, signposts

Figures = dict[str, float]

_TIMED_CLIPS = 7
_DEDUPED_VIDEOS = 12
_NEIGHBOURS = 8


def commands(library: Path, test: Path) -> Figures:
    """The time and memory of single commands: medians over a few of the test's clips."""
    queries = sorted((test / "queries").iterdir())
    clips = queries[:: max(1, len(queries) // _TIMED_CLIPS)][:_TIMED_CLIPS]
    identify = [_command("identify", library, clip) for clip in clips]
    figures = {
        "identify one clip, s": statistics.median(map(_seconds, identify)),
        "its peak memory, MB": max(map(_peak_megabytes, identify[:3])),
        "add one video, s": statistics.median(
            _seconds(_command("index", library, clip)) for clip in clips
        ),
        "list, s": _seconds(_command("list", library)),
    }
    _seconds(_command("remove", library, *clips))
    return figures


def accuracy(library: Path, test: Path) -> Figures:
    """The test's score, with each distractor counted as unrelated to every query."""
    truth = json.loads((test / "truth.json").read_text())
    queries = [test / "queries" / name for name in truth["queries"]]
    started = time.perf_counter()
    lines = subprocess.check_output(_command("identify", library, "--json", *queries)).splitlines()
    seconds = time.perf_counter() - started
    results = [json.loads(line) for line in lines]
    named = {Path(match["reference"]).name for result in results for match in result["matches"]}
    truth["library"] = dict.fromkeys(named, "distractor") | truth["library"]
    report = score(truth, results)
    copies = report["groups"]["all"]
    return {
        "identify every query, s": seconds,
        "copies found, %": 100 * copies["found"] / copies["copies"],
        "copies placed, %": 100 * copies["placed"] / copies["copies"],
        "false matches": report["false"],
    }


def overlaps(library: Path, tested: Sequence[Fingerprint]) -> Figures:
    """What `dedupe` does for each video, on one core, and how closely the distractors compete."""
    sample = tested[:: max(1, len(tested) // _DEDUPED_VIDEOS)]
    with Library(library) as opened, threadpool_limits(1):
        own = {video.path: entry.id for video in tested if (entry := opened.entry(video.path))}
        hits = [
            opened.corpus.search(signposts(video.thumbnails).vectors, _NEIGHBOURS, own[video.path])
            for video in sample
        ]
        started = time.perf_counter()
        for video in sample:
            opened.corpus.matches(video, opened.config, without=own[video.path])
        seconds = time.perf_counter() - started
    last = max(own.values())  # The distractors were added after the test's videos.
    similarities, keys = (np.concatenate(part) for part in zip(*hits, strict=True))
    return {
        "dedupe, core s an hour": 3600 * seconds / sum(video.info.duration for video in sample),
        "neighbours that are distractors, %": 100 * float(np.mean(keys >> PLACE_BITS > last)),
        "cosine of the nearest other video": float(np.median(similarities[:, 0])),
    }


def sizes(library: Path, hours: float) -> Figures:
    """The disk that the library takes."""
    return {
        f"{name}, MB an hour": sum(path.stat().st_size for path in library.glob(files))
        / 1e6
        / hours
        for name, files in [("catalogue", "*.sqlite"), ("search index", "search/*")]
    }


def _command(name: str, library: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "vidsim", name, "--db", str(library), *map(str, arguments)]


def _seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def _peak_megabytes(command: list[str]) -> float:
    """The resident memory of a process and its children together, mapped files included."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.01)
    return peak / 1e6
