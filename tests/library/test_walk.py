import os
from pathlib import Path

import pytest

from vidsim.library.walk import Walk


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, walk=None):
    paths = (path for path, _ in (walk or Walk()).under(folder))
    return sorted(Path(os.path.relpath(path, folder)).as_posix() for path in paths)


def test_finds_videos_and_fingerprints_in_any_case(tmp_path):
    touch(tmp_path, "a.MP4", "deep/er/b.Mkv", "c.vsfp", "notes.txt", "poster.jpg", "d.mp4/e.avi")
    assert found(tmp_path) == ["a.MP4", "c.vsfp", "d.mp4/e.avi", "deep/er/b.Mkv"]


def test_passes_over_system_clutter(tmp_path):
    folders = ["@eaDir", ".Trash-1000", "$RECYCLE.BIN", "#recycle", ".local/share/Trash"]
    touch(tmp_path, "._a.mp4", "Trash/film.mp4", *(f"{folder}/a.mp4" for folder in folders))
    assert found(tmp_path) == ["Trash/film.mp4"]


def test_walks_a_clutter_folder_that_is_asked_for(tmp_path):
    touch(tmp_path, "#recycle/a.mp4")
    assert found(tmp_path / "#recycle") == ["a.mp4"]


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.gif", ["a.mp4", "old/c.mp4", "x/old/d.mp4"]),
        ("old", ["a.mp4", "b.gif"]),
        ("old/", ["a.mp4", "b.gif"]),
        ("*/old/*", ["a.mp4", "b.gif"]),
        ("./x/old", ["a.mp4", "b.gif", "old/c.mp4"]),
        ("*top*", ["a.mp4", "b.gif", "old/c.mp4", "x/old/d.mp4"]),
    ],
)
def test_excludes(tmp_path, glob, left):
    touch(tmp_path / "top", "a.mp4", "b.gif", "old/c.mp4", "x/old/d.mp4")
    assert found(tmp_path / "top", Walk([glob])) == left


def test_survives_link_loops_and_stays_out_of_the_folders_above(tmp_path):
    top = tmp_path / "top"
    touch(tmp_path, "beside.mp4", "top/sub/a.mp4")
    links = {"up": "..", "sub/top": "..", "again": "sub", "self.mp4": "self.mp4", "gone.mp4": "no"}
    for name, target in links.items():
        (top / name).symlink_to(target)
    walk = Walk()
    assert found(top, walk) == ["sub/a.mp4"]
    assert not walk.errors


def test_a_linked_folder_is_a_root_of_its_own(tmp_path):
    touch(tmp_path, "drive/a.mp4", "top/b.mp4")
    (tmp_path / "top/more").symlink_to(tmp_path / "drive")
    walk = Walk()
    assert found(tmp_path / "top", walk) == ["../drive/a.mp4", "b.mp4"]
    assert walk.roots == {str(tmp_path / "top"), str(tmp_path / "drive")}


def test_an_unreadable_folder_costs_only_itself(tmp_path, monkeypatch):
    touch(tmp_path, "private/a.mp4", "b.mp4")
    scandir = os.scandir

    def guarded(folder):
        if str(folder).endswith("private"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", guarded)
    walk = Walk()
    assert found(tmp_path, walk) == ["b.mp4"]
    assert list(map(str, walk.errors)) == [f"{tmp_path / 'private'}: permission denied"]


def test_a_pipe_is_passed_over_in_a_folder_and_refused_by_name(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    walk = Walk()
    assert found(tmp_path, walk) == found(tmp_path / "pipe.mp4", walk) == []
    assert [error.cause for error in walk.errors] == ["not a regular file"]
