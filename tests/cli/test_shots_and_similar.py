import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.videos import make_video
from vidsim.cli.main import main
from vidsim.library.similar import MEASURE_NAMES
from vidsim.video.synthetic import cuts

SIZE = (160, 90)


def vidsim(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    for seed in (1, 2, 3):
        make_video(folder / f"films/{seed}.mp4", seed, 9, size=SIZE)
    make_video(folder / "copy.mp4", 2, 9, size=SIZE, edit=lambda frame: frame[:, ::-1])
    make_video(folder / "long.mp4", 4, 24, size=(64, 36), fps=10)
    assert vidsim("index", folder / "films", "--db", folder / "index").exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_shots_come_in_order_and_a_bad_file_costs_only_itself():
    result = vidsim("shots", "films/2.mp4", "none.mp4", "films/1.mp4", "--json")
    second, failed, first = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert failed == {"video": "none.mp4", "error": "no such file"}
    for seed, listed in [(1, first), (2, second)]:
        starts, ends, kinds = zip(*(shot.values() for shot in listed["shots"]), strict=True)
        assert listed["video"] == f"films/{seed}.mp4"
        assert starts == pytest.approx([0, *cuts(seed, 9)], abs=0.2)
        assert ends == (*starts[1:], 9)
        assert kinds == (None, *["cut"] * len(cuts(seed, 9)))


def test_shots_as_csv_and_as_an_edit_list(tmp_path):
    result = vidsim("shots", "films/1.mp4", "--csv", "--edl", tmp_path / "shots.edl")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [row["transition"] for row in rows] == ["", *["cut"] * len(cuts(1, 9))]
    assert (tmp_path / "shots.edl").read_text().count("FROM CLIP NAME") == len(rows)
    assert vidsim("shots", "films", "--edl", tmp_path / "all.edl").exit_code == 2


@pytest.mark.parametrize("measure", MEASURE_NAMES)
def test_every_measure_ranks_the_likest_video_first(measure):
    found = json.loads(vidsim("similar", "copy.mp4", "--measure", measure, "--json").stdout)
    distances = [item["distance"] for item in found["similar"]]
    assert Path(found["similar"][0]["reference"]).name == "2.mp4"
    assert distances == sorted(distances)


def test_delta_and_top():
    result = vidsim("similar", "long.mp4", "--delta", "0.01", "--top", "2", "--csv")
    assert [row["distance"] for row in csv.DictReader(result.stdout.splitlines())] == ["0.01"] * 2


def test_similar_claims_no_copy():
    assert "no sign of copying" in vidsim("similar", "copy.mp4").stdout


def test_videos_that_cannot_be_paired_are_left_out():
    assert "no video that OSM can pair" in vidsim("similar", "long.mp4", "--measure", "osm").stdout
