"""Hide a test's library among 10, 100 and 1,000 hours of distractors, and among short videos."""

import argparse
import math
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.scale import building, measuring
from benchmarks.scale.measuring import Figures
from vidsim.fingerprints.model import Fingerprint

_LONG, _SHORT = 900, 5
"""Seconds in a distractor."""
_DISTINCT_SHORTS = 2000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    add = parser.add_argument
    add("test", type=Path, help="a folder with library/, queries/ and truth.json")
    add("--footage", type=Path, nargs="*", default=[], help="videos unrelated to the test")
    add(
        "--hours",
        type=float,
        nargs="*",
        default=[10, 100, 1000],
        help="sizes; 0 for the test alone",
    )
    add("--shorts", type=int, default=100_000, help="how many short videos; 0 for none")
    add("--distinct", type=float, default=20, help="hours with thumbnails of their own")
    add("--skip-accuracy", action="store_true", help="do not look up every query, the slowest step")
    add("--work", type=Path, help="where to build, if not in the temporary folder; needs 5 GB")
    options = parser.parse_args()
    columns: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        for name, figures in _columns(options, Path(work)):
            print(name, figures, file=sys.stderr)
            columns[name] = figures
    print("| |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for row in next(iter(columns.values()), ()):
        print(f"| {row} |", " | ".join(f"{column[row]:.4g}" for column in columns.values()), "|")


def _columns(options: argparse.Namespace, work: Path) -> Iterator[tuple[str, Figures]]:
    tested = building.indexed(work / "test", [options.test / "library"])
    unrelated = building.indexed(work / "unrelated", options.footage)
    numbers = {f"{hours:g} h": round(hours * 3600 / _LONG) for hours in sorted(options.hours)}
    shorts = {f"{options.shorts:,} short": options.shorts} if options.shorts else {}
    for seconds, distinct, sizes in [
        (_LONG, math.ceil(options.distinct * 3600 / _LONG), numbers),
        (_SHORT, _DISTINCT_SHORTS, shorts),
    ]:
        distinct = min(distinct, max(sizes.values(), default=0))
        records = building.distractors(tested, unrelated, seconds, distinct)
        library, held = shutil.copytree(work / "test", work / "library"), 0
        for name, number in sizes.items():
            figures = {"build the search index, s": building.grow(library, records, number - held)}
            held = number
            yield name, _measure(options, library, tested, number * seconds) | figures
        shutil.rmtree(library)


def _measure(
    options: argparse.Namespace, library: Path, tested: Sequence[Fingerprint], seconds: float
) -> Figures:
    hours = (seconds + sum(video.info.duration for video in tested)) / 3600
    return {
        **measuring.commands(library, options.test),
        **({} if options.skip_accuracy else measuring.accuracy(library, options.test)),
        **measuring.overlaps(library, tested),
        **measuring.sizes(library, hours),
    }


if __name__ == "__main__":
    main()
