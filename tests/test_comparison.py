from dataclasses import replace

import numpy as np
import pytest

from tests.videos import make_video
from vidsim.comparison import compare, distance_tables, match, shot_alignment
from vidsim.config.settings import Config, MatchSettings
from vidsim.fingerprints.extraction import fingerprint
from vidsim.locate.segment import Finding, Segment
from vidsim.shots.model import Shots
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video

SIZE = (160, 90)
PAPER = Config(match=MatchSettings(method="paper"))


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    black = [np.zeros((*SIZE[::-1], 3), np.uint8)] * 100
    write_video(folder / "padded.mp4", [*black, *film(1, 14, size=SIZE), *black])
    make_video(folder / "film.mp4", 1, 14, size=SIZE)
    make_video(folder / "copy.mp4", 1, 14, size=(128, 96), fps=30)
    make_video(folder / "part.mp4", 1, 6, start=5, size=SIZE)
    make_video(folder / "later.mp4", 1, 12, start=8, size=SIZE)
    make_video(folder / "other.mp4", 2, 8, size=SIZE)
    return {path.stem: fingerprint(path) for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("copy", "film", "same"),
        ("padded", "film", "same"),
        ("film", "padded", "same"),
        ("part", "film", "contained"),
        ("film", "part", "contains"),
        ("later", "film", "overlap"),
        ("other", "film", "unrelated"),
    ],
)
def test_verdicts(videos, a, b, verdict):
    found = compare(videos[a], videos[b])
    assert found.verdict == verdict
    assert found.accepted == bool(found.segments) == (verdict != "unrelated")


def test_a_video_is_at_no_distance_from_its_own_fingerprint(videos):
    shares = []
    found = compare(videos["film"].path, videos["film"], progress=shares.append)
    assert (found.d0, found.d1, found.d2) == (0, 0, 0)
    assert found.measures == dict.fromkeys(["om", "omr", "dom", "osm", "osmr", "dosm"], 0)
    assert shares == sorted(shares)


def test_a_measure_with_no_pairing_is_none(videos):
    measures = compare(videos["film"], videos["part"], PAPER).measures
    assert [name for name in measures if measures[name] is None] == ["osm", "osmr", "dosm"]


def test_the_papers_method_knows_whole_copies_only(videos):
    verdicts = [
        compare(videos[a], videos["film"], PAPER).verdict for a in ("copy", "later", "other")
    ]
    assert verdicts == ["same", "unrelated", "unrelated"]


def with_shots(video, bounds, colours):
    shots = Shots(np.array(bounds, float), np.zeros(len(colours), bool), np.eye(4)[colours])
    return replace(video, shots=shots)


@pytest.mark.parametrize(
    ("colours", "runs"),
    [
        ([1, 2], [(0, 6, 3, 9, 1)]),
        ([1, 2], [(0, 6, 2.8, 9.2, 1)]),
        ([2, 1], [(0, 6, 3, 9, -1)]),
        ([3, 0], [(0, 3, 9, 12, 1), (3, 6, 0, 3, 1)]),
        ([1, 2], [(1, 1, 4, 4, 1)]),
    ],
    ids=["part", "rough ends", "reversed", "reordered", "instant"],
)
def test_a_match_measures_only_the_shots_in_its_segments(videos, colours, runs):
    names = "query_start", "query_end", "reference_start", "reference_end", "speed"
    segments = tuple(Segment(**dict(zip(names, run, strict=True))) for run in runs)
    query = with_shots(videos["part"], [0, 3, 6], colours)
    reference = with_shots(videos["film"], [0, 3, 6, 9, 14], [0, 1, 2, 3])
    found = match(query, reference, Finding(video=0, score=1, accepted=True, segments=segments))
    assert (found.d0, found.d2) == (0, 0)


def test_the_alignment_gives_times_and_distances(videos):
    a = with_shots(videos["part"], [0, 3, 6], [0, 2])
    b = with_shots(videos["film"], [0, 4, 9, 14], [0, 0, 3])
    path = shot_alignment(a, b).path
    steps = [
        (p.query_shot, p.query_end, p.reference_shot, p.reference_end, p.distance) for p in path
    ]
    assert steps == [(1, 3, 1, 4, 0), (1, 3, 2, 9, 0), (2, 6, 3, 14, 1)]


def test_tables_have_a_row_for_each_query(videos):
    tables = distance_tables([videos["copy"]], [videos["other"], videos["film"]])
    assert tables.d0.shape == tables.d1.shape == tables.d2.shape == (1, 2)
    assert tables.d2[0, 0] > 4 * tables.d2[0, 1]
