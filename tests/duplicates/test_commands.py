import csv
import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.duplicates.media import music, mux
from vidsim.cli.main import main


@pytest.fixture
def vidsim(shelf, monkeypatch):
    """Runs a command on a library of a.mp4 and two copies, with other sound in dub.mkv."""
    mux(shelf / "dub.mkv", shelf.add("a.mp4", 1, 2), music(1, 2))
    shelf.add("=b.mp4", 1, 2, size=(192, 108))
    shelf.add("a.mp4", 1, 2, crf=16)
    shelf.library.index(shelf.folder)
    monkeypatch.chdir(shelf.folder.parent)
    return lambda *args, **options: CliRunner().invoke(main, args, **options)


def test_by_default_it_explains_and_changes_nothing(vidsim, shelf):
    result = vidsim("dedupe")
    roles = [line.split("  ")[0] for line in result.stdout.splitlines() if ".m" in line]
    assert roles == ["keep", "duplicate", "held back"]
    assert "Kept because it has the highest resolution" in result.stdout
    assert "the keeper lacks its sound" in result.stdout
    assert "kB to be won. 1 file held back." in result.stdout
    assert (result.exit_code, len(list(shelf.folder.iterdir()))) == (0, 3)


def test_json_keeps_duplicates_and_held_files_apart(vidsim, shelf):
    group = json.loads(vidsim("dedupe", "--json").stdout)
    assert group["keep"] == str(shelf / "a.mp4")
    assert group["duplicates"] == [str(shelf / "=b.mp4")]
    assert group["held"] == [
        {"path": str(shelf / "dub.mkv"), "reasons": ["the keeper lacks its sound"]}
    ]


def test_csv_has_a_row_for_each_file_and_says_where_it_went(vidsim, shelf):
    result = vidsim("dedupe", "--csv", "--move-to", "spare", "--yes")
    rows = list(csv.DictReader(result.stdout_bytes.decode("utf-8-sig").splitlines()))
    assert [(row["role"], row["moved_to"]) for row in rows] == [
        ("keep", ""),
        ("duplicate", str(shelf.folder.with_name("spare") / "=b.mp4")),
        ("held", ""),
    ]


def test_overlaps_are_listed_only_on_request(shelf, monkeypatch):
    shelf.add("film.mp4")
    shelf.add("clip\x1b[2J.mp4", 1, 3, start=2)
    shelf.library.index(shelf.folder)
    monkeypatch.chdir(shelf.folder.parent)
    assert CliRunner().invoke(main, ["dedupe", "--json", "--exit-code"]).exit_code == 3
    shown = CliRunner().invoke(main, ["dedupe", "--overlaps"]).stdout
    assert "videos/clip\\x1b[2J.mp4 is a part of videos/film.mp4." in shown
    overlap = json.loads(CliRunner().invoke(main, ["dedupe", "--overlaps", "--json"]).stdout)
    assert overlap["segments"][0]["reference_start"] == pytest.approx(2, abs=0.5)


def test_with_no_terminal_to_ask_on_nothing_is_moved(vidsim, shelf):
    result = vidsim("dedupe", "--move-to", "spare", input="y\n")
    assert result.exit_code == 2
    assert "videos/=b.mp4 -> spare/=b.mp4" in result.stdout
    assert "Add --yes" in result.stderr
    assert not shelf.folder.with_name("spare").exists()


@pytest.mark.parametrize(("answer", "stays"), [("y\n", False), ("\n", True)])
def test_on_a_terminal_it_asks(vidsim, shelf, monkeypatch, answer, stays):
    monkeypatch.setattr("vidsim.cli.dedupe._has_terminal", lambda: True)
    assert "Move 1 file" in vidsim("dedupe", "--move-to", "spare", input=answer).stderr
    assert (shelf / "=b.mp4").exists() == stays


def test_ignore_takes_a_pair_out(vidsim):
    assert vidsim("ignore", "videos/a.mp4", "videos/=b.mp4").exit_code == 0
    groups = [json.loads(line) for line in vidsim("dedupe", "--json").stdout.splitlines()]
    assert [group["duplicates"] for group in groups] == [[]]
    result = vidsim("ignore", "videos/a.mp4", "nothing.mp4")
    assert result.exit_code == 1
    assert "nothing.mp4: not in the library" in result.stderr


def test_undo_with_nothing_to_undo_is_one_line(tmp_path):
    result = CliRunner().invoke(main, ["undo", str(tmp_path)])
    assert (result.exit_code, result.stderr) == (
        1,
        f"Error: {tmp_path}: no record of moves is there\n",
    )


KILLED_AT_FIRST_UNLINK = """
import os, pathlib, signal
from vidsim.cli.main import main

unlink = pathlib.Path.unlink
def die(path, **options):
    if path.suffix == ".mp4":
        os.kill(os.getpid(), signal.SIGKILL)
    unlink(path, **options)
pathlib.Path.unlink = die
main(["dedupe", "--move-to", "spare", "--yes", "--jobs", "1"])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_undo_after_a_real_kill(vidsim, shelf):
    before = sorted(shelf.folder.iterdir())
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_FIRST_UNLINK], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert b"the keeper lacks its sound" in killed.stdout
    assert vidsim("undo").stdout.endswith("Put back 1 file.\n")
    assert sorted(shelf.folder.iterdir()) == before
    assert not list(shelf.folder.with_name("spare").iterdir())
