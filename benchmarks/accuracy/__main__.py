"""Measure how many edited copies vidsim finds and places, on a folder of your own footage.

Needs the ffmpeg command and the DejaVu Sans font. WORK keeps the rendered test for the next run.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy.making import make
from benchmarks.accuracy.scoring import Json, score, swapped, table


def look_up(references: Path, queries: Path, shared: list[str], indexing: list[str]) -> list[Json]:
    """Index one folder and identify the other's videos, through the command line."""
    vidsim = [sys.executable, "-m", "vidsim"]
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--db", str(Path(scratch, "index")), "--json", *shared]
        index = [*vidsim, "index", str(references), *options, *indexing]
        subprocess.run(index, check=True, stdout=subprocess.DEVNULL)
        lines = subprocess.check_output([*vidsim, "identify", str(queries), *options])
    return [json.loads(line) for line in lines.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--per-edit", type=int, default=10, help="queries of each kind")
    parser.add_argument("--further", action="store_true", help="render the further edits")
    parser.add_argument("--swapped", action="store_true", help="index the copies instead")
    parser.add_argument("--quick", action="store_true", help="index with --quick")
    parser.add_argument("--config", help="a config file for vidsim")
    parser.add_argument("--faults", action="store_true", help="list every wrong answer")
    args = parser.parse_args()

    if not (args.work / "truth.json").exists():
        make(args.work, args.footage, seed=args.seed, per_edit=args.per_edit, further=args.further)
    truth = json.loads((args.work / "truth.json").read_text())
    folders = [args.work / "library", args.work / "queries"]
    references, queries = reversed(folders) if args.swapped else folders
    shared = ["--config", args.config] if args.config else []
    results = look_up(references, queries, shared, ["--quick"] if args.quick else [])
    report = score(truth, swapped(truth, results) if args.swapped else results)
    if args.faults:
        print(*report["faults"], sep="\n")
    print(table(report))


if __name__ == "__main__":
    main()
