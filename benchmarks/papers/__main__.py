"""Repeat a paper's experiments on a folder of footage, and print the results as Markdown.

Needs the ffmpeg and ffprobe commands. The longest video should be a film of five minutes or more.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.papers import shan_lee, zhou_zhang

EXPERIMENTS = {"zhou-zhang": zhou_zhang.run, "shan-lee": shan_lee.run}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("paper", choices=EXPERIMENTS)
    parser.add_argument("footage", type=Path, help="a folder of videos")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the clips here, for reuse")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        EXPERIMENTS[args.paper](args.footage, args.keep or Path(scratch))


if __name__ == "__main__":
    main()
