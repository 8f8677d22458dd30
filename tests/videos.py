"""Videos for the tests to work on."""

from pathlib import Path

from vidsim.video.synthetic import film
from vidsim.video.writing import write_video


def make_video(path, seed=1, seconds=8, *, start=0, edit=None, fps=25, size=(320, 180), **encoding):
    """Write `seconds` of film number `seed` from `start` on, and return the path.

    `edit` turns each RGB frame into another. `encoding` goes to `write_video`.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = film(seed, seconds, fps=fps, size=size, start=start)
    write_video(path, map(edit, frames) if edit else frames, fps=fps, **encoding)
    return path
