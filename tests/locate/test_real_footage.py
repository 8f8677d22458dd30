import json
import shutil
from pathlib import Path

import pytest

from benchmarks.accuracy.__main__ import look_up
from benchmarks.accuracy.making import make, sources
from benchmarks.accuracy.scoring import score
from vidsim import Library

COPIES = {
    "big_buck_bunny_first30s_24fps.webm": "big_buck_bunny.mp4",
    "big_buck_bunny_trailer.wmv": "big_buck_bunny.mp4",
    "sintel_trailer_204p.mp4": "sintel_trailer_720p_av1.mkv",
    "youtube_cat_av1.mp4": "youtube_cat_h264.mp4",
    "youtube_cat_vp9.webm": "youtube_cat_h264.mp4",
    "nasa_webb_rot90.mp4": "nasa_webb.mp4",
    "nasa_webb_hevc_hdr.mp4": "nasa_webb.mp4",
}


@pytest.fixture(scope="module")
def library(footage, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("index"), create=True) as opened:
        opened.index(sources(footage))
        yield opened


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_that_others_made_is_traced_to_its_source_alone(footage, library, name):
    matches = library.identify(footage / "variants" / name).matches
    assert [Path(match.reference).name for match in matches] == [COPIES[name]]


def test_a_trailer_is_traced_shot_by_shot(footage, library):
    (match,) = library.identify(footage / "variants/big_buck_bunny_trailer.wmv").matches
    assert match.verdict == "overlap"
    assert len(match.segments) >= 6


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="the edits need the ffmpeg command")
def test_accuracy_holds_on_a_small_benchmark(footage, tmp_path):
    make(tmp_path, footage, seed=7, per_edit=1)
    results = look_up(tmp_path / "library", tmp_path / "queries", [], [])
    report = score(json.loads((tmp_path / "truth.json").read_text()), results)
    counts = report["groups"]["all"]
    assert counts["found"] >= counts["copies"] - 1, report["faults"]
    assert counts["placed"] >= counts["copies"] - 3, report["faults"]
    assert report["false"] == 0, report["faults"]
    assert report["lookalike"] <= 1, report["faults"]
