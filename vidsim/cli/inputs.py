"""The files that a command's arguments stand for."""

import os
from pathlib import Path

from vidsim.errors import InputError
from vidsim.library.paths import canonical, prefix
from vidsim.library.walk import Walk


def videos_in(given: str) -> tuple[list[str], list[InputError]]:
    """A file itself, or a folder's videos in order, each once; and what could not be read."""
    if not os.path.isdir(given):
        return [given], []
    walk, top = Walk(), prefix(canonical(given))
    files = sorted({os.path.realpath(path) for path, _ in walk.under(given)})
    videos = [str(Path(given, path.removeprefix(top))) for path in files]
    if not videos and not walk.errors:
        return [], [InputError(given, "this folder holds no videos")]
    return videos, walk.errors
