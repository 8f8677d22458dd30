import json

import pytest
from click.testing import CliRunner

from tests.remuxing import SIZE, truncate
from tests.videos import make_video
from vidsim.cli.main import main
from vidsim.fingerprints.storage import load


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_video(tmp_path / "videos" / "a.mkv", seconds=4, size=SIZE)


def run(*arguments):
    return CliRunner().invoke(main, ["fingerprint", *map(str, arguments)])


def test_it_saves_in_this_folder_by_default(video):
    assert "Saved a.mkv.vsfp" in run(video).stdout
    assert load("a.mkv.vsfp").info.duration == pytest.approx(4)


def test_a_partial_video_is_saved_with_a_warning(video):
    result = run(truncate(video), "-o", "b.vsfp", "--quick", "--json")
    assert result.exit_code == 0
    assert "cut short" in result.stderr
    assert json.loads(result.stdout)["fingerprint"] == "b.vsfp"
    assert load("b.vsfp").quick


def test_it_never_writes_over_the_video(video):
    before = video.read_bytes()
    assert run(video, "-o", video).exit_code == 2
    assert video.read_bytes() == before


def test_a_missing_video_is_one_line(video):
    result = run("absent.mp4")
    assert (result.exit_code, result.stderr) == (1, "Error: absent.mp4: no such file\n")
