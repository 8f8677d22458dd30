import csv
import json
from itertools import chain
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner

from tests.videos import make_video
from vidsim.cli.main import main
from vidsim.fingerprints import storage
from vidsim.fingerprints.extraction import fingerprint
from vidsim.library.library import Library
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Two libraries of a film each, of which the second has gone, and some clips."""
    folder = tmp_path_factory.mktemp("archive")
    for seed, name in enumerate(["index", "more"], 1):
        with Library(folder / name, create=True) as library:
            library.index(make_video(folder / f"film{seed}.mp4", seed, 12))
    (folder / "film2.mp4").unlink()
    write_video(folder / "remix.mp4", chain(film(1, 4, start=6), film(2, 4, start=2)))
    storage.save(fingerprint(folder / "remix.mp4"), folder / "remix.vsfp")
    cv2.imwrite(str(folder / "frame.png"), next(film(1, 1, start=7))[..., ::-1])
    make_video(folder / "incoming/=new.mp4", 3, 3)
    (folder / "incoming/notes.txt").write_text("not a video")
    (folder / "empty").mkdir()
    return folder


@pytest.fixture
def identify(archive, monkeypatch):
    monkeypatch.chdir(archive)
    return lambda words: CliRunner().invoke(main, f"identify {words}", catch_exceptions=False)


def test_every_kind_of_clip_gets_a_line_of_json_in_order(identify):
    words = "remix.mp4 gone.mp4 remix.vsfp frame.png incoming --db index --db more -j 1"
    result = identify(f"{words} --json --html all.html")
    remix, gone, saved, frame, new = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert (gone["query"], list(gone)) == ("gone.mp4", ["query", "error"])
    sources = {Path(match["reference"]).name: match for match in remix["matches"]}
    assert sources.keys() == {"film1.mp4", "film2.mp4"}
    assert sources["film1.mp4"].keys() >= {"score", "d0", "d1", "d2"}
    assert sources["film1.mp4"]["segments"][0]["reference_start"] == pytest.approx(6, abs=0.5)
    assert saved["matches"] == remix["matches"]
    assert frame["matches"][0]["segments"][0]["reference_start"] == pytest.approx(7, abs=1)
    assert (Path(new["query"]), new["matches"]) == (Path("incoming/=new.mp4"), [])

    page = Path("all.html").read_text(encoding="utf-8")
    assert "3 of 5 clips" in page
    offline = {part.split("<")[0] for part in page.split("The video of <bdi>")[1:]}
    assert offline == {"film2.mp4", "remix.vsfp"}


def test_an_edit_is_rebuilt_from_its_sources(identify):
    otio = pytest.importorskip("opentimelineio")
    result = identify("remix.mp4 --db index --db more --otio cut.otio --edl cut.edl --exit-code")
    assert result.exit_code == 0
    assert result.stdout.startswith("remix.mp4 shares footage with 2 videos")
    assert "film2.mp4  (file missing)" in result.stdout
    for name, arguments in [("cut.otio", {}), ("cut.edl", {"rate": 25})]:
        clips = otio.adapters.read_from_file(name, **arguments).find_clips()
        assert [clip.name for clip in clips] == ["film1.mp4", "film2.mp4"]
        starts = [clip.source_range.start_time.to_seconds() for clip in clips]
        assert starts == pytest.approx([6, 2], abs=0.5)


def test_near_misses_are_no_match(identify):
    result = identify("incoming --top 3 --csv --exit-code")
    rows = list(csv.DictReader(result.stdout.removeprefix("\ufeff").splitlines()))
    assert result.exit_code == 3
    assert {Path(row["query"]).name for row in rows} == {"=new.mp4"}
    assert "true" not in {row["accepted"] for row in rows}


@pytest.mark.parametrize(
    ("words", "status", "named"),
    [
        ("remix.mp4 --db nowhere", 1, "nowhere"),
        ("empty", 1, "empty"),
        ("remix.mp4 remix.vsfp --edl two.edl", 2, "--edl"),
        ("--html film1.mp4 remix.mp4", 2, "film1.mp4"),
    ],
)
def test_refusals(identify, words, status, named):
    result = identify(words)
    assert (result.exit_code, result.stdout) == (status, "")
    assert named in result.stderr
