"""Shan and Lee's experiment: 11-point average precision in the retrieval of similar scenes.

Several versions are cut from each of some scenes of one film, so they share its palette. A clip is
relevant to a query if both come from the same scene.
"""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.papers.clips import CONFIGS, Clip, encode, print_table, spread, whole_videos
from vidsim.config.settings import Config
from vidsim.fingerprints.extraction import fingerprint
from vidsim.fingerprints.model import Fingerprint
from vidsim.library.similar import MEASURE_NAMES, similar

SCENES = 12
SECONDS = 24
SMALL = "scale=192:108,fps=25"


def run(footage: Path, out: Path) -> None:
    clips = spread(whole_videos(footage)[0], 2 * SCENES, SECONDS)
    stored, excerpts = [], []
    for number, (scene, filler) in enumerate(zip(clips[::2], clips[1::2], strict=True)):
        folder = out / f"scene{number}"
        for name, (parts, chain) in _versions(scene, filler).items():
            stored.append(encode(folder / f"{name}.mpg", parts, f"{chain},{SMALL}"))
        excerpts.append(encode(folder / "excerpt.mpg", [_part(scene, 0.5, 0.75)], SMALL))

    columns = {}
    for label, config in CONFIGS.items():
        library = [fingerprint(path, config) for path in stored]
        short = [fingerprint(path, config) for path in excerpts]
        for kind, queries in {"Whole clips": library, "Excerpts": short}.items():
            columns[f"{kind}, {label}"] = {
                measure: mean(_score(query, library, measure, config) for query in queries)
                for measure in MEASURE_NAMES
            }
    rows = [
        [measure.upper(), *(f"{column[measure]:.2f}" for column in columns.values())]
        for measure in MEASURE_NAMES
    ]
    title = f"11-point average precision among {len(stored)} clips"
    print_table(title, ["Measure", *columns], rows)


def _versions(scene: Clip, filler: Clip) -> dict[str, tuple[list[Clip], str]]:
    """Each version's parts and ffmpeg filters. All of them show the scene's third quarter."""
    first, second = _part(scene, 0, 0.5), _part(scene, 0.5, 1)
    return {
        "cropped": ([scene], "crop=iw*0.7:ih*0.7"),
        "shortened": ([_part(scene, 0, 0.2), second], "null"),
        "interrupted": ([first, _part(filler, 0, 0.5), second], "lutrgb=r=val*1.05"),
        "slowed": ([scene], "setpts=1.5*PTS,eq=gamma=1.1"),
        "shifted": ([second, _part(filler, 0.5, 1)], "hflip"),
    }


def _part(clip: Clip, start: float, end: float) -> Clip:
    return replace(
        clip, start=clip.start + start * clip.seconds, seconds=(end - start) * clip.seconds
    )


def _score(query: Fingerprint, library: list[Fingerprint], measure: str, config: Config) -> float:
    """The mean of the best precision at or past each recall of 0, 0.1 ... 1."""
    others = [other for other in library if other is not query]
    scene = Path(query.path).parent
    relevant = sum(Path(other.path).parent == scene for other in others)
    ranked = similar(others, query, measure=measure, delta=config.measures.delta, top=len(others))
    # Ties go against the query, so that no measure gains from the order of the files' names.
    order = sorted((item.distance, Path(item.reference).parent == scene) for item in ranked)
    ranks = [rank for rank, (_, hit) in enumerate(order, 1) if hit]
    return mean(
        max((n / rank for n, rank in enumerate(ranks, 1) if 10 * n >= tenth * relevant), default=0)
        for tenth in range(11)
    )
