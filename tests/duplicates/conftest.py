"""A folder of videos to find duplicates in, with the work done in the test's own process."""

import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.videos import make_video
from vidsim.duplicates.grouping import dedupe
from vidsim.errors import InputError
from vidsim.library.library import Library
from vidsim.workers import pool


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """`make_video` with no path, which makes each video once."""

    @cache
    def video(seed=1, seconds=6, *, crf=20, fps=12, **rest):
        path = tmp_path_factory.mktemp("stock") / "video.mp4"
        return make_video(path, seed, seconds, fps=fps, options={"crf": str(crf)}, **rest)

    return video


class Shelf:
    """A folder and its library. Files go by their paths within the folder."""

    def __init__(self, folder, library, stock):
        self.folder, self.library, self._stock = folder, library, stock

    def __truediv__(self, name):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def add(self, name, *args, **options):
        return Path(shutil.copy(self._stock(*args, **options), self / name))

    def name(self, path):
        return Path(path).relative_to(self.folder).as_posix()

    def survey(self, *, index=True, **options):
        if index:
            self.library.index(self.folder)
        return dedupe(self.library, **options)

    def duplicates(self, survey):
        """{keeper: [duplicate, ...]}"""
        groups = [group for group in survey.groups if group.duplicates]
        return {self.name(g.keep.path): [self.name(c.path) for c in g.duplicates] for g in groups}

    def held(self, survey):
        """{file: its reasons, joined}"""
        copies = [copy for group in survey.groups for copy in group.held]
        return {self.name(copy.path): "; ".join(copy.reasons) for copy in copies}


@pytest.fixture
def shelf(tmp_path, stock, monkeypatch):
    def run(task, items, *, progress=None, **where):
        for position, item in enumerate(items):
            try:
                yield position, task(item, threads=1, progress=lambda share: None)
            except InputError as error:
                yield position, error

    monkeypatch.setattr(pool, "run", run)
    folder = tmp_path.resolve() / "videos"
    folder.mkdir()
    with Library(tmp_path / "index", create=True) as library:
        yield Shelf(folder, library, stock)
