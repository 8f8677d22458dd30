import csv
import json
import shutil

import pytest
from click.testing import CliRunner

from tests.videos import make_video
from vidsim.cli.main import main


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    make_video(folder / "films/film.mp4", 1, 12)
    make_video(folder / "films/other.mp4", 2, 4)
    make_video(folder / "clips/clip.mp4", 1, 6, start=4, edit=lambda frame: frame[:, ::-1])
    return folder


@pytest.fixture
def compare(videos, tmp_path, monkeypatch):
    shutil.copytree(videos, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return lambda words: CliRunner().invoke(main, f"compare {words}", catch_exceptions=False)


def test_json_has_the_fields_that_scripts_rely_on(compare):
    result = compare("clips/clip.mp4 films/film.mp4 --json --alignment --exit-code")
    found = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert (found["query"], found["reference"]) == ("clips/clip.mp4", "films/film.mp4")
    assert found["verdict"] == "contained"
    assert 0.5 < found["score"] <= 1
    assert list(found["measures"]) == ["om", "omr", "dom", "osm", "osmr", "dosm"]
    [segment] = found["segments"]
    ends = [segment[f"{side}_{end}"] for side in ("query", "reference") for end in ("start", "end")]
    assert ends == pytest.approx([0, 6, 4, 10], abs=0.5)
    assert (segment["edits"], segment["time_uncertain"]) == (["mirrored"], False)
    assert segment["speed"] == pytest.approx(1, abs=0.05)
    assert sum(pair["distance"] for pair in found["alignment"]) == pytest.approx(found["d0"], 1e-4)


def test_text_and_page(compare, tmp_path):
    result = compare("films/film.mp4 clips/clip.mp4 --alignment --html report.html")
    verdict = "films/film.mp4 contains all of clips/clip.mp4."
    assert result.stdout.startswith(verdict)
    assert all(word in result.stdout for word in ("mirrored", "D2", "DOSM", "DTW path"))
    assert result.stdout.isascii()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in (verdict, "mirrored", "<polyline", "image/jpeg"))


@pytest.mark.parametrize(("flag", "status"), [("", 0), ("--exit-code", 3)])
def test_no_match(compare, flag, status):
    result = compare(f"clips/clip.mp4 films/other.mp4 --csv --html report.html {flag}")
    [row] = csv.DictReader(result.stdout.removeprefix("\ufeff").splitlines())
    assert (result.exit_code, row["verdict"], row["query_start"]) == (status, "unrelated", "")


def test_each_bad_file_is_named(compare, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    result = compare("gone.mp4 bad.mp4 --exit-code --json")
    assert result.exit_code == 1
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["gone.mp4", "bad.mp4"]
    found = json.loads(result.stdout)
    assert list(found) == ["query", "reference", "error"]
    assert "gone.mp4: " in found["error"]
    assert "bad.mp4: " in found["error"]


def test_folders_give_tables_despite_a_bad_file(compare, tmp_path):
    (tmp_path / "films/bad.mp4").write_text("not a video")
    result = compare("films films --html tables.html -j 1")
    assert (result.exit_code, result.stderr.count("bad.mp4")) == (1, 1)
    rows = [line.split() for line in result.stdout.split("D2\n")[1].splitlines()[1:3]]
    assert (rows[0][1], rows[1][2]) == ("0.0000*", "0.0000*")
    assert (tmp_path / "tables.html").read_text(encoding="utf-8").count('number nearest"') == 6


def test_folders_as_json_are_a_line_a_pair(compare):
    lines = compare("clips/clip.mp4 films --json -j 1").stdout.splitlines()
    copy, other = map(json.loads, lines)
    assert list(copy) == ["query", "reference", "d0", "d1", "d2"]
    assert copy["reference"].endswith("film.mp4")
    assert copy["d2"] < other["d2"]


@pytest.mark.parametrize(
    "words", ["a b --json --csv", "clips films --alignment", "a b --html no/such.html", "a"]
)
def test_wrong_usage(compare, words):
    assert compare(words).exit_code == 2


def test_a_bad_config_file_is_wrong_usage(compare, tmp_path):
    (tmp_path / "bad.toml").write_text("[match]\nmin_scor = 1\n")
    result = compare("clips/clip.mp4 films/film.mp4 --config bad.toml")
    assert result.exit_code == 2
    assert "min_scor" in result.stderr


@pytest.mark.parametrize("output", ["films/film.mp4", "films/other.mp4", "link.html", "plain"])
def test_a_report_never_overwrites_a_video(compare, tmp_path, output):
    (tmp_path / "link.html").hardlink_to(tmp_path / "films/film.mp4")
    shutil.copy(tmp_path / "films/film.mp4", tmp_path / "plain")
    before = (tmp_path / output).read_bytes()
    assert compare(f"clips/clip.mp4 films/film.mp4 --html {output}").exit_code == 2
    assert (tmp_path / output).read_bytes() == before
