"""The commands that look after a library, as they are typed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.videos import make_video
from vidsim.cli.main import main

ODD_NAME = "=caf\udce9\n\x1b[2J.mp4"


def vidsim(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def records(*words):
    return [json.loads(line) for line in vidsim(*words, "--json").stdout.splitlines()]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A folder with videos/ and index/, and the result of the run that made the second."""
    home = tmp_path_factory.mktemp("home").resolve()
    make_video(home / "videos/a.mp4", seconds=2, fps=12).rename(home / "videos" / ODD_NAME)
    (home / "videos/bad.mp4").write_text("no video")
    return home, vidsim("index", str(home / "videos"), "--db", str(home / "index"), "--jobs", "1")


@pytest.fixture
def videos(first_run, tmp_path, monkeypatch):
    """Works beside a copy of that library, and gives the folder of its videos."""
    shutil.copytree(first_run[0] / "index", tmp_path / "index")
    monkeypatch.chdir(tmp_path)
    return first_run[0] / "videos"


def test_a_bad_file_is_an_error_once_and_then_a_warning(first_run, videos):
    first, second = first_run[1], vidsim("index", str(videos))
    assert (first.exit_code, second.exit_code) == (1, 0)
    assert first.stderr.startswith(f"Error: {videos / 'bad.mp4'}: ")
    assert "indexed 1 video (0:02); 1 failed" in first.stdout
    assert "--retry" in second.stderr
    assert "nothing new; 1 unchanged" in second.stdout


def test_list_keeps_an_odd_name_as_text(videos):
    assert [(row["path"], row["status"]) for row in records("list")] == [
        (str(videos / ODD_NAME), "ok"),
        (str(videos / "bad.mp4"), "failed"),
    ]
    for shown in (vidsim("list").stdout, vidsim("list", "--csv").stdout):
        assert len(shown.splitlines()) == 3
        assert "\x1b" not in shown


def test_list_failed_gives_the_cause(videos):
    [failure] = records("list", "--failed")
    assert failure["cause"] in vidsim("list", "--failed").stdout
    assert "no missing videos" in vidsim("list", "--missing").stderr


@pytest.mark.parametrize(
    "words", ["list", "info", "check", "prune", "remove a", "relocate a b", "index --retry"]
)
def test_a_missing_library_is_explained_and_not_made(tmp_path, words):
    result = vidsim(*words.split(), "--db", str(tmp_path / "typo"))
    assert result.exit_code == 1
    assert "there is no library here" in result.stderr
    assert not any(tmp_path.iterdir())


def test_a_mistyped_path_makes_no_library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = vidsim("index", "typo")
    assert (result.exit_code, result.stderr) == (1, "Error: typo: no such file or directory\n")
    assert not any(tmp_path.iterdir())


def test_a_collection_is_relocated_pruned_merged_and_removed(videos):
    shutil.copytree(videos, "new")
    assert records("relocate", str(videos), "new")[0]["relocated"] == 2
    Path("new/bad.mp4").unlink()
    assert "1 missing" in vidsim("info").stdout
    assert records("prune") == [{"path": str(Path("new/bad.mp4").resolve())}]
    assert "1 added" in vidsim("merge", "index", "--db", "joined").stdout
    assert records("check", "--db", "joined") == [{"checked": 1, "damaged": []}]
    shutil.rmtree("new")
    refusal = vidsim("prune")
    assert (refusal.exit_code, "looks unplugged" in refusal.stderr) == (1, True)
    assert "Removed 1 file" in vidsim("remove", "new").stdout
    assert "is empty" in vidsim("list").stderr


def test_list_and_an_idle_index_import_nothing_numerical(videos):
    script = f"""
import sys
from vidsim.cli.main import main
main(["list"], standalone_mode=False)
main(["index", {str(videos)!r}], standalone_mode=False)
sys.exit(" ".join({{"av", "cv2", "faiss", "numpy", "sklearn"}} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
