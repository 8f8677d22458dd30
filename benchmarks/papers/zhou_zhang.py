"""Zhou and Zhang's two experiments: clips against their copies, and against other lengths."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.papers.clips import CONFIGS, Clip, encode, print_table, spread, whole_videos
from vidsim.comparison import compare, distance_tables
from vidsim.fingerprints.extraction import fingerprint

NAMES = "ABCDEFG"
SECONDS = 40
ORIGINAL = "fps=30000/1001,scale=256:192"
COPY = "fps=24,scale=256:144"
GRADES = {
    "red +2%": "lutrgb=r=val*1.02",
    "red +8%, blue -3%": "lutrgb=r=val*1.08:b=val*0.97",
    "red and blue +10%, green -10%": "lutrgb=r=val*1.1:g=val*0.9:b=val*1.1",
    "red and blue -10%, green +10%": "lutrgb=r=val*0.9:g=val*1.1:b=val*0.9",
    "gamma 1.2, saturation 1.15": "eq=gamma=1.2:saturation=1.15",
    "gamma 0.85, saturation 0.85": "eq=gamma=0.85:saturation=0.85",
}
TABULATED = "red +8%, blue -3%"


def run(footage: Path, out: Path) -> None:
    videos = whole_videos(footage)
    _copies("Clips of one film", spread(videos[0], len(NAMES), SECONDS), out / "film")
    if len(videos) >= len(NAMES):
        clips = [spread(video, 1, SECONDS)[0] for video in videos[: len(NAMES)]]
        _copies("Clips of different videos", clips, out / "videos")
    _lengths(videos[0], out / "lengths")


def _copies(title: str, clips: Sequence[Clip], out: Path) -> None:
    """MPEG-2 at 29.97 frames a second and 4:3, against regraded MPEG-1 at 24 and 16:9."""
    originals = [encode(out / f"{NAMES[n]}.mpg", [c], ORIGINAL) for n, c in enumerate(clips)]
    references = {
        label: [fingerprint(path, config) for path in originals]
        for label, config in CONFIGS.items()
    }
    margins = []
    for number, (grade, chain) in enumerate(GRADES.items()):
        copies = [
            encode(
                out / f"grade{number}" / path.name,
                [Clip(path, 0, SECONDS)],
                f"{COPY},{chain}",
                "mpeg1video",
            )
            for path in originals
        ]
        margins.append([grade])
        for label, config in CONFIGS.items():
            queries = [fingerprint(path, config) for path in copies]
            tables = distance_tables(queries, references[label])
            unrelated = tables.d2[~np.eye(len(clips), dtype=bool)]
            margins[-1].append(f"{unrelated.min() / tables.d2.diagonal().max():.1f}")
            if grade == TABULATED:
                for name in ("d0", "d1", "d2"):
                    _print_square(f"{title}, {grade}, {label}: {name.upper()}", vars(tables)[name])
    heading = f"{title}: the nearest unrelated clip's D2 over the worst copy's"
    print_table(heading, ["Copy", *CONFIGS], margins)


def _print_square(title: str, cells: np.ndarray) -> None:
    rows = [[NAMES[n], *(f"{cell:.3f}" for cell in row)] for n, row in enumerate(cells)]
    print_table(title, ["Copy of", *NAMES], rows)


def _lengths(film: Clip, out: Path) -> None:
    """One clip against a part of it, a clip that contains it, and unrelated ones."""
    around, apart = spread(film, 2, 2 * SECONDS)
    clip = replace(around, start=around.start + around.seconds / 4, seconds=around.seconds / 2)
    others = {
        "a part of it": replace(clip, seconds=clip.seconds * 0.7),
        "contains it": around,
        "unrelated, shorter": replace(apart, seconds=clip.seconds / 2),
        "unrelated, longer": apart,
    }
    original = encode(out / "query.mpg", [clip], ORIGINAL)
    chain = f"{COPY},{GRADES[TABULATED]}"
    rows = []
    for label, config in CONFIGS.items():
        query = fingerprint(original, config)
        for number, (relation, other) in enumerate(others.items()):
            copy = encode(out / f"{number}.mpg", [other], chain, "mpeg1video")
            found = compare(query, copy, config)
            distances = (f"{d:.3f}" for d in (found.d0, found.d1, found.d2))
            rows.append([label, relation, *distances, found.verdict])
    header = ["Settings", "The other clip", "D0", "D1", "D2", "Verdict"]
    print_table("One clip against others of different lengths", header, rows)
