"""What the experiments share: the choice of clips, their encoding, and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy.making import duration, ffmpeg, sources
from vidsim.config.loading import load_config
from vidsim.config.settings import DEFAULTS

CONFIGS = {
    "paper.toml": load_config(Path(__file__).parents[2] / "sample_configs" / "paper.toml"),
    "defaults": DEFAULTS,
}


@dataclass(frozen=True)
class Clip:
    source: Path
    start: float
    seconds: float


def whole_videos(footage: Path) -> list[Clip]:
    """The longest video of each content, longest first."""
    longest: dict[str, Clip] = {}
    videos = [(Clip(path, 0, duration(path)), name) for path, name in sources(footage).items()]
    for video, content in sorted(videos, key=lambda pair: -pair[0].seconds):
        longest.setdefault(content, video)
    return list(longest.values())


def spread(video: Clip, count: int, seconds: float) -> list[Clip]:
    """Clips from the middles of `count` equal parts of a video, which share no frame."""
    part = video.seconds / count
    seconds = min(seconds, part)
    return [Clip(video.source, (n + 0.5) * part - seconds / 2, seconds) for n in range(count)]


def encode(target: Path, clips: Sequence[Clip], chain: str, codec: str = "mpeg2video") -> Path:
    """Join the clips and pass them through a chain of ffmpeg filters, unless the file exists."""
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        inputs = [word for c in clips for word in ("-ss", c.start, "-t", c.seconds, "-i", c.source)]
        graph = f"concat=n={len(clips)},{chain},format=yuv420p"
        unfinished = target.with_stem("unfinished")
        ffmpeg(*inputs, "-filter_complex", graph, "-an", "-c:v", codec, "-q:v", 4, unfinished)
        unfinished.rename(target)
    return target


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
