"""`vidsim demo`."""

import os
import shlex
from contextlib import chdir
from functools import partial
from itertools import chain, count
from pathlib import Path

import click

from vidsim.cli import console, options
from vidsim.errors import FileError
from vidsim.progress import Progress
from vidsim.reports import text

FOLDER = "vidsim-demo"
FPS = 20
TOUR = (
    "compare clips/mirrored.mp4 videos/valley.mp4",
    "index videos",
    "identify clips/remix.mp4 clips/unrelated.mp4 --html report.html",
)


@click.command("demo", epilog=options.examples("vidsim demo", "vidsim demo playground/"))
@click.argument("folder", type=options.PATH, required=False)
@options.json_option
@click.pass_context
def command(ctx: click.Context, folder: str | None, as_json: bool) -> None:
    """Make a few videos and edited copies, and try vidsim on them.

    They go in FOLDER, which must be new or empty, or else in a new folder here. Nothing is
    downloaded, and nothing is overwritten.
    """
    place = Path(folder or _free_name())
    place.mkdir(parents=True, exist_ok=True)
    if any(place.iterdir()):
        raise FileError(place, "this folder is not empty; name a new one")
    with console.progress("Making videos") as progress:
        _make_videos(place, progress)

    def say(*lines: str) -> None:
        for line in lines:
            console.note(line) if as_json else console.echo(line)

    say("Made three films in videos/, a small copy of one, and three clips in clips/.", "")
    say(f"$ cd {text.safe(shlex.quote(str(place)))}")
    with chdir(place):
        for step in TOUR:
            words = step.split() + ["--json"] * as_json
            say("", f"$ vidsim {' '.join(words)}")
            if status := ctx.find_root().command.main(words, "vidsim", standalone_mode=False):
                ctx.exit(status)
    say("", f"Open {text.safe(str(place / 'report.html'))} to see the match.")
    say("Then, in that folder, try: vidsim dedupe")


def _free_name() -> str:
    names = chain([FOLDER], (f"{FOLDER}-{number}" for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))


def _make_videos(place: Path, progress: Progress) -> None:
    from vidsim.video.synthetic import film
    from vidsim.video.writing import write_video

    shoot = partial(film, fps=FPS)
    videos = {
        "videos/hills.mp4": shoot(1, 16),
        "videos/valley.mp4": shoot(2, 20),
        "videos/village.mp4": shoot(3, 12),
        "videos/village-small.mp4": shoot(3, 12, size=(160, 90)),
        "clips/mirrored.mp4": (frame[:, ::-1] for frame in shoot(2, 7, start=6)),
        "clips/remix.mp4": chain(
            (frame[:, ::-1] for frame in shoot(2, 4, start=14)),
            shoot(1, 4, start=5),
            (frame[18:198, 32:352] for frame in shoot(2, 4, start=2, size=(384, 216))),
        ),
        "clips/unrelated.mp4": shoot(4, 4),
    }
    for number, (name, frames) in enumerate(videos.items()):
        progress(number / len(videos))
        (place / name).parent.mkdir(exist_ok=True)
        write_video(place / name, frames, fps=FPS)
