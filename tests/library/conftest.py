"""A small collection and a library whose work is done in the test's own process, and watched."""

import shutil
from pathlib import Path

import pytest

from tests.videos import make_video
from vidsim.errors import InputError
from vidsim.library.library import Library
from vidsim.library.record import Record
from vidsim.workers import pool


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    """a.mp4, b.mp4 and c.mp4, which are unrelated, and clip.mp4, which is 2 to 5 s of a.mp4."""
    folder = tmp_path_factory.mktemp("films")
    for seed, (name, seconds) in enumerate({"a": 6, "b": 3, "c": 2}.items(), 1):
        make_video(folder / f"{name}.mp4", seed, seconds, fps=12)
    make_video(folder / "clip.mp4", 1, 3, start=2, fps=12)
    return folder


@pytest.fixture
def videos(films, tmp_path):
    """A folder of this test's own, with a.mp4 and b.mp4."""
    folder = tmp_path.resolve() / "videos"
    folder.mkdir()
    for name in ("a.mp4", "b.mp4"):
        shutil.copy(films / name, folder)
    return folder


class Work:
    """Stands in for the pool of workers, which takes seconds to start."""

    def __init__(self):
        self.opened, self.decoded = [], []
        self.before_each = lambda item: None

    def run(self, task, items, *, progress, **where):
        self.opened, self.decoded = [], []
        for position, item in enumerate(items):
            self.before_each(item)
            self.opened.append(Path(str(item)).name)
            try:
                outcome = task(item, threads=1, progress=lambda s, n=position: progress(n, s))
            except InputError as error:
                outcome = error
            if isinstance(outcome, Record):
                self.decoded.append(self.opened[-1])
            yield position, outcome


@pytest.fixture
def work(monkeypatch):
    """Names the files that the latest command opened and decoded."""
    work = Work()
    monkeypatch.setattr(pool, "run", work.run)
    return work


@pytest.fixture
def library(tmp_path, videos, work):
    """A library of `videos`."""
    with Library(tmp_path / "index", create=True) as library:
        library.index(videos)
        yield library


@pytest.fixture
def listing(library, tmp_path):
    """Gives each entry's status, by its path within the test's folder."""
    top = tmp_path.resolve()
    return lambda: {Path(e.path).relative_to(top).as_posix(): e.status for e in library.list()}
