"""The videos that are timed. Each set is built once, and no two of its files are identical."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.accuracy.making import duration, ffmpeg, make, sources
from vidsim.video.suffixes import VIDEO_SUFFIXES

CODECS = {
    "HEVC": (".mp4", "-s 1920x1080 -c:v libx265 -preset superfast -x265-params log-level=none"),
    "VP9": (".webm", "-s 1920x1080 -c:v libvpx-vp9 -cpu-used 5 -deadline realtime -b:v 3M"),
    "AV1": (".mp4", "-s 1920x1080 -c:v libsvtav1 -preset 10"),
    "MPEG-2": (".mpg", "-s 1920x1080 -c:v mpeg2video -bf 2 -g 15 -b:v 15M -f vob"),
    "4K": (".mp4", "-s 3840x2160 -c:v libx264 -preset faster"),
}
"""The suffix and the ffmpeg options of each further kind of video."""
SAMPLE_SECONDS = 8
"""How much of each source is encoded in those. Encoding is slow, so the result is then repeated."""


@dataclass(frozen=True)
class Inputs:
    """Builds folders of videos in `cache` from `footage`. A `scale` under 1 makes them smaller."""

    footage: Path
    cache: Path
    scale: float

    def h264(self) -> Path:
        """20 minutes of 1080p H.264, in many files."""
        return self._folder("h264", lambda out: _repeat(self._hd(), out, 1200 * self.scale))

    def codec(self, name: str) -> Path:
        """Two minutes of one of `CODECS`; of 4K, one."""
        suffix, options = CODECS[name]

        def encode(out: Path) -> None:
            for number, video in enumerate(self._hd()[:2]):
                seconds = SAMPLE_SECONDS * min(1, 10 * self.scale)
                ffmpeg(
                    "-t", seconds, "-i", video, "-an", *options.split(), out / f"{number}{suffix}"
                )

        samples = videos(self._folder(f"{name}-samples", encode))
        seconds = (60 if name == "4K" else 120) * self.scale
        return self._folder(name, lambda out: _repeat(samples, out, seconds, loops=1))

    def long(self) -> dict[str, Path]:
        """For each of two sources, one file of six minutes of 1080p H.264."""
        loop = partial(_loop, seconds=360 * self.scale)
        return {v.stem: self._folder(f"long-{v.stem}", partial(loop, v)) for v in self._hd()[:2]}

    def small(self, minutes: int) -> Path:
        """One file of 180p H.264."""
        (sample,) = videos(self._folder("small", lambda out: self._shrink(out / "0.mp4", 180)))
        seconds = 60 * minutes * self.scale
        return self._folder(f"small-{minutes}", lambda out: _loop(sample, out, seconds))

    def clips(self) -> Path:
        """1,000 clips of 3 s of 360p H.264."""

        def cut(out: Path) -> None:
            keys = ["-force_key_frames", "expr:gte(t,n_forced*3)"]
            segments = ["-f", "segment", "-segment_time", "3", "-reset_timestamps", "1"]
            self._shrink(out / "%03d.mp4", 360, *keys, *segments)

        samples = videos(self._folder("clip-samples", cut))
        return self._folder("clips", lambda out: _multiply(samples, out, 1000 * self.scale))

    def many(self) -> Path:
        """10,000 tiny files, in folders of 100."""

        def build(out: Path) -> None:
            tiny = self.cache / "tiny.mp4"
            ffmpeg("-i", self._longest(), "-an", "-frames:v", 2, "-s", "64x64", tiny)
            _multiply([tiny], out, 10_000 * self.scale)

        return self._folder("many", build)

    def copybench(self) -> Path:
        """The accuracy benchmark's library/ and queries/."""
        out = self.cache / "copybench"
        if not (out / "truth.json").exists():
            make(out, self.footage, seed=1, per_edit=10, further=False)
        return out

    def _hd(self) -> list[Path]:
        """The footage's own 1080p H.264 if it has any, and else two videos enlarged to that."""

        def enlarge(out: Path) -> None:
            for number, video in enumerate(sorted(sources(self.footage), key=duration)[-2:]):
                ffmpeg("-t", 24, "-i", video, "-an", "-s", "1920x1080", out / f"{number}.mp4")

        native = [video for video in videos(self.footage) if _kind(video) == "h264,1920,1080"]
        return native or videos(self._folder("enlarged", enlarge))

    def _longest(self) -> Path:
        return max(sources(self.footage), key=duration)

    def _shrink(self, out: Path, height: int, *options: str) -> None:
        seconds = max(10, 300 * self.scale)
        chain = f"scale=-2:{height},format=yuv420p"
        ffmpeg("-t", seconds, "-i", self._longest(), "-an", "-vf", chain, *options, out)

    def _folder(self, name: str, build: Callable[[Path], None]) -> Path:
        folder = self.cache / f"{name}-x{self.scale:g}"
        if not folder.exists():
            unfinished = self.cache / f"{name}-unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            build(unfinished)
            unfinished.rename(folder)
        return folder


def videos(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)


def _kind(video: Path) -> str:
    probe = "ffprobe -v quiet -select_streams V:0 -show_entries stream=codec_name,width,height"
    command = [*probe.split(), "-of", "csv=p=0", str(video)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _repeat(samples: list[Path], out: Path, seconds: float, loops: int = 0) -> None:
    """Copy samples in turn until they fill `seconds`, each copy a little shorter than the last."""
    for number, sample in enumerate(cycle(samples)):
        length = min(duration(sample), 60) * (loops + 1) * (1 - number / 500)
        target = out / f"{number:03}{sample.suffix}"
        ffmpeg("-stream_loop", loops, "-i", sample, "-t", length, "-an", "-c", "copy", target)
        if (seconds := seconds - length) <= 0 and number > 0:
            return


def _loop(sample: Path, out: Path, seconds: float) -> None:
    ffmpeg("-stream_loop", -1, "-i", sample, "-t", seconds, "-an", "-c", "copy", out / "0.mp4")


def _multiply(samples: list[Path], out: Path, count: float) -> None:
    """Copy MP4 files in turn, each with its number in a last box that players ignore."""
    for number, sample in zip(range(round(count)), cycle(samples)):
        target = out / f"{number // 100:03}" / f"{number:05}.mp4"
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(sample.read_bytes() + b"\0\0\0\x10free" + number.to_bytes(8))
