"""Time vidsim beside its peers on a folder of your own footage, and print a table.

Needs Linux, the ffmpeg command, and the environment that install-peers.sh builds. Run it on an
idle machine. CACHE keeps the videos that it builds, about 2 GB, for the next run.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.rows import ROWS
from benchmarks.speed.timing import Stopwatch


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--peers", type=Path, required=True, help="the peers' environment")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrink the inputs, for a trial")
    args = parser.parse_args()
    if not 0 < args.scale <= 1:
        parser.error("--scale must be above 0 and at most 1")

    inputs = Inputs(args.footage, args.cache, args.scale)
    print("| Work | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        watch = Stopwatch(Path(scratch), args.peers / "bin" / "python")
        for name in args.rows:
            for row in ROWS[name](inputs, watch):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
