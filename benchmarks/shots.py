"""Score the shot detector on films that it splices from a folder of footage.

Each splice has known cuts, dissolves and fades, and flashes that are no boundary. The pieces are
stretches in which the footage's own pixels never jump, as judged by ffmpeg and not by vidsim.
Needs the ffmpeg and ffprobe commands.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.accuracy.making import sources
from benchmarks.papers.clips import CONFIGS, print_table
from vidsim.arrays import Bytes
from vidsim.fingerprints.extraction import fingerprint
from vidsim.video.writing import write_video

FPS, WIDTH, HEIGHT = 25, 128, 72
PIECE = 4 * FPS
"""Frames in a shot, with its transitions."""
SOURCE_SECONDS = 100
JUMP = 3
"""A step is a cut in the footage itself if it is this many times the usual large one."""
TOLERANCE = 0.25
"""Seconds by which a boundary may be off, from a cut or from a gradual transition's middle."""

Boundary = tuple[float, str]


def pieces(video: Path) -> Iterator[Bytes]:
    """The stretches of a video that have no cut and no blank frame."""
    chain = f"fps={FPS},scale={WIDTH}:{HEIGHT}:flags=area"
    command = ["ffmpeg", "-nostdin", "-v", "fatal", "-t", str(SOURCE_SECONDS), "-i", str(video)]
    raw = subprocess.check_output(
        [*command, "-vf", chain, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    )
    frames = np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)
    for first in range(0, len(frames) - PIECE, PIECE):
        tiny = frames[first : first + PIECE, ::4, ::4].astype(np.float32)
        steps = abs(np.diff(tiny, axis=0)).mean(axis=(1, 2, 3))
        steady = steps.max() < JUMP * np.percentile(steps, 90) + 1
        if steady and tiny.std(axis=(1, 2)).mean(axis=1).min() > 8:
            yield frames[first : first + PIECE].copy()


def splice(shots: Sequence[Bytes], rng: Random) -> tuple[Bytes, list[Boundary]]:
    """Join shots by cuts, and by dissolves and fades of 0.3 to 1.6 s. One in five has a flash."""
    film, boundaries = list(shots[0]), []
    for shot in map(np.copy, shots[1:]):
        if rng.random() < 0.2:
            flash = slice(PIECE // 2, PIECE // 2 + rng.randint(1, 3))
            shot[flash] = np.minimum(shot[flash] * 1.5 + rng.uniform(60, 200), 255)
        kind, length = rng.choice(["cut", "cut", "dissolve", "fade"]), rng.randint(8, 40)
        if kind == "dissolve":
            share = np.linspace(0, 1, length + 2)[1:-1, None, None, None]
            shot[:length] = (1 - share) * film[-length:] + share * shot[:length]
            del film[-length:]
        elif kind == "fade":
            share = np.linspace(0, 1, length // 2, endpoint=False)[:, None, None, None]
            film[-len(share) :] = (share[::-1] * film[-len(share) :]).astype(np.uint8)
            shot[: len(share)] = share * shot[: len(share)]
        boundaries.append(((len(film) + (kind == "dissolve") * length / 2) / FPS, kind))
        film.extend(shot)
    return np.array(film), boundaries


def spliced_films(footage: Path, out: Path, films: int, seed: int) -> dict[Path, list[Boundary]]:
    """Write films in which no two shots are from one video; every other is black and white."""
    rng = Random(seed)
    videos = [found for video in sources(footage) if (found := list(pieces(video)))]
    truth = {}
    for number in range(films):
        frames, boundaries = splice([rng.choice(v) for v in rng.sample(videos, len(videos))], rng)
        if number % 2:
            frames = frames[..., [1, 1, 1]]
        write_video(out / f"{number}.mp4", map(np.ascontiguousarray, frames), fps=FPS)
        truth[out / f"{number}.mp4"] = boundaries
    return truth


def score(title: str, truth: dict[Path, list[Boundary]]) -> None:
    """Print what each detector finds, pairing each label with one boundary at most."""
    labelled = Counter(kind for boundaries in truth.values() for _, kind in boundaries)
    kinds, rows = sorted(labelled), []
    for label, config in CONFIGS.items():
        hits, extra = Counter[str](), 0
        for video, boundaries in truth.items():
            free = fingerprint(video, config).shots.bounds[1:-1].tolist()
            for time, kind in boundaries:
                if near := [found for found in free if abs(found - time) <= TOLERANCE]:
                    free.remove(near[0])
                    hits[kind] += 1
            extra += len(free)
        f1 = 2 * hits.total() / (hits.total() + extra + labelled.total())
        rows.append([label, *(f"{hits[k]} of {labelled[k]}" for k in kinds), extra, f"{f1:.3f}"])
    print_table(title, ["Settings", *(f"{kind.title()}s" for kind in kinds), "Extra", "F1"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.shots", description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of videos")
    parser.add_argument(
        "--labels", type=Path, help='score these videos instead: {"file name": [seconds, ...]}'
    )
    parser.add_argument("--films", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.labels:
        paths = {path.name: path for path in args.footage.rglob("*")}
        labels = json.loads(args.labels.read_text(encoding="utf-8"))
        score("Labelled", {paths[name]: [(t, "label") for t in labels[name]] for name in labels})
        return
    with tempfile.TemporaryDirectory() as scratch:
        films = list(spliced_films(args.footage, Path(scratch), args.films, args.seed).items())
        score("Spliced, in colour", dict(films[::2]))
        score("Spliced, in black and white", dict(films[1::2]))


if __name__ == "__main__":
    main()
