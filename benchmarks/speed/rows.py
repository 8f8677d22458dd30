"""The rows of the table of speeds. Each yields what it measured, the result and the target."""

import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.accuracy.making import duration
from benchmarks.speed.inputs import CODECS, Inputs, videos
from benchmarks.speed.timing import Stopwatch, bare_decode, python, vidsim
from vidsim.fingerprints.extraction import fingerprint
from vidsim.video.decoder import Decoder, Effort, chosen, cores
from vidsim.video.packets import Packets
from vidsim.video.source import open_video

Rows = Iterator[tuple[str, str, str]]

REPEATS = 9
"""Runs of anything that takes about a second, of which the best counts."""
NUMERICAL = {"av", "cv2", "faiss", "numpy", "scipy", "sklearn"}

_COUNT_OPENED = """
import atexit, runpy, sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
atexit.register(lambda: print(sum(path.endswith(".mp4") for path in opened)))
runpy.run_module("vidsim", run_name="__main__")
"""
_PEAK_MEMORY = """
import sys
from vidsim.fingerprints.extraction import fingerprint
fingerprint(sys.argv[1], threads=1)
print(int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) // 1024)
"""


def h264(inputs: Inputs, watch: Stopwatch) -> Rows:
    yield "`index`, 20 minutes of 1080p H.264", _against_peers(inputs.h264(), watch), "2 times"


def quick(inputs: Inputs, watch: Stopwatch) -> Rows:
    yield "`index --quick`, the same", _against_peers(inputs.h264(), watch, "--quick"), "6 times"


def decoding(inputs: Inputs, watch: Stopwatch) -> Rows:
    def decode(video: Path, effort: Effort) -> None:
        with open_video(video) as source:
            cues = chosen(Packets(source), source.stream, effort)
            deque(Decoder(source.stream, effort, threads=1).frames(cues), maxlen=0)

    def cpu(work: Callable[[Path], object]) -> float:
        start = time.process_time()
        deque(map(work, sample), maxlen=0)
        return time.process_time() - start

    sample = videos(inputs.h264())[:2]
    whole = min(cpu(lambda video: fingerprint(video, threads=1)) for _ in range(2))
    for name, effort in [
        ("the frames it needs", Effort.ENOUGH),
        ("every frame", Effort.EVERYTHING),
    ]:
        ratio = whole / cpu(lambda video, effort=effort: decode(video, effort))
        yield f"CPU time of a fingerprint over that of decoding {name}", f"{ratio:.2f}", ""


def codecs(inputs: Inputs, watch: Stopwatch) -> Rows:
    for name in CODECS:
        yield f"`index`, {name}", _against_peers(inputs.codec(name), watch), "ahead"


def long(inputs: Inputs, watch: Stopwatch) -> Rows:
    allowed = os.sched_getaffinity(0)
    for name, folder in inputs.long().items():
        seconds = []
        try:
            for count in (1, 2):
                os.sched_setaffinity(0, sorted(allowed)[:count])
                seconds.append(watch.index(folder))
        finally:
            os.sched_setaffinity(0, allowed)
        result = f"{seconds[0] / seconds[1]:.2f} times ({seconds[1]:.1f} s, {seconds[0]:.1f} s)"
        yield f"`index`, one long file of {name}, two cores against one", result, "1.7 times"


def clips(inputs: Inputs, watch: Stopwatch) -> Rows:
    files = videos(inputs.clips())
    ours = watch.index(inputs.clips())
    tenth = files[::10]
    apart = bare_decode(["-i", file] for file in tenth) * len(files) / len(tenth)
    scripts = [watch.new_path() for _ in range(cores())]
    for number, script in enumerate(scripts):
        names = (str(file.resolve()).replace("'", r"'\''") for file in files[number :: cores()])
        script.write_text("".join(f"file '{name}'\n" for name in names))
    joined = bare_decode(["-f", "concat", "-safe", 0, "-i", script] for script in scripts)
    work = "`index`, 1,000 clips of 3 s, over FFmpeg's bare decode"
    yield f"{work} in a process for each clip", _ratio(ours, apart), "at most 1.3"
    yield f"{work} in a process for each core", _ratio(ours, joined), ""


def unchanged(inputs: Inputs, watch: Stopwatch) -> Rows:
    folder, db = inputs.many(), watch.new_path()
    command = ["index", folder, "--db", db]
    vidsim(*command)
    walk = "import os, sys; [os.stat(f'{d}/{n}') for d, _, ns in os.walk(sys.argv[1]) for n in ns]"
    bare = _best(python, "-c", walk, folder) - _best(python, "-c", "import os")
    ours = _best(vidsim, *command) - _best(vidsim, "index", "--help")
    opened = _output("-c", _COUNT_OPENED, *command).split()[-1]
    work = "`index` again, 10,000 unchanged files"
    yield f"{work}, over a bare walk, start-up apart", _ratio(ours, bare), "at most 3"
    yield f"{work}, files opened", opened, "0"


def identify(inputs: Inputs, watch: Stopwatch) -> Rows:
    library, queries = inputs.copybench() / "library", videos(inputs.copybench() / "queries")
    queries = queries[:: round(1 / inputs.scale)]
    db = watch.new_path()
    vidsim("index", library, "--db", db)
    ours, theirs = vidsim("identify", *queries, "--db", db), []
    for name in ("perception", "vpdq"):  # The others take longer merely to read the queries.
        watch.peer(name, "index", library, stored := watch.new_path())
        theirs.append((watch.peer(name, "identify", stored, *queries), name))
    yield f"`identify`, {len(queries)} clips", _speed(ours, *min(theirs)), "1 time"

    tens = sorted(queries[::8], key=lambda query: abs(duration(query) - 10))[:5]
    one = sorted(vidsim("identify", query, "--db", db) for query in tens)[len(tens) // 2]
    imports = _best(python, "-c", "import av, cv2, sklearn.decomposition")
    work = "`identify`, one clip of 10 s, over importing av, cv2 and sklearn"
    yield work, _ratio(one, imports), "at most 1.5"


def size(inputs: Inputs, watch: Stopwatch) -> Rows:
    db, totals = watch.new_path(), []
    files = videos(inputs.copybench() / "library")
    for part in (files[:1], files):
        vidsim("index", *part, "--db", db)
        listed = _output("-m", "vidsim", "list", "--db", db, "--json").splitlines()
        hours = sum(json.loads(line)["duration"] for line in listed) / 3600
        totals.append((sum(path.stat().st_size for path in db.rglob("*")) / 1e6, hours))
    (before, few), (after, more) = totals
    yield "Library size", f"{(after - before) / (more - few):.1f} MB an hour", "at most 4"


def imports(inputs: Inputs, watch: Stopwatch) -> Rows:
    db = watch.new_path()
    vidsim("index", videos(inputs.clips())[0], "--db", db)
    for command in (["--help"], ["list", "--db", str(db)]):
        traced = [sys.executable, "-X", "importtime", "-m", "vidsim", *command]
        log = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
        heavy = NUMERICAL & {line.rpartition("|")[2].strip() for line in log.splitlines()}
        result = f"{', '.join(sorted(heavy)) or 'none'} ({_best(vidsim, *command):.2f} s)"
        yield f"`{command[0]}`, numerical libraries imported", result, "none"


def memory(inputs: Inputs, watch: Stopwatch) -> Rows:
    kinds = {
        "10 minutes": inputs.small(10),
        "100 minutes": inputs.small(100),
        "4K": inputs.codec("4K"),
    }
    for name, folder in kinds.items():
        peak = _output("-c", _PEAK_MEMORY, videos(folder)[0])
        yield f"A worker's peak memory, {name}", f"{peak} MB", "under 500, and flat"


ROWS = {
    row.__name__: row
    for row in (
        h264,
        quick,
        decoding,
        codecs,
        long,
        clips,
        unchanged,
        identify,
        size,
        imports,
        memory,
    )
}


def _against_peers(folder: Path, watch: Stopwatch, *options: str) -> str:
    return _speed(watch.index(folder, *options), *watch.fastest_peer(folder))


def _speed(ours: float, theirs: float, peer: str) -> str:
    return f"{theirs / ours:.2f} times as fast as {peer} ({ours:.1f} s, {theirs:.1f} s)"


def _ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f} ({ours:.2f} s, {theirs:.2f} s)"


def _best(run: Callable[..., float], *arguments: object) -> float:
    return min(run(*arguments) for _ in range(REPEATS))


def _output(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, *map(str, arguments)], text=True).strip()
