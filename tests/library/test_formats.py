"""The stored forms: those in tests/fixtures must stay readable, and any value must survive."""

import shutil
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fixtures.make import FOLDER, SECONDS, SEEDS
from tests.videos import make_video
from vidsim.comparison import compare
from vidsim.config.settings import FingerprintSettings
from vidsim.library.catalogue import Catalogue
from vidsim.library.library import Library
from vidsim.library.record import Record
from vidsim.library.stamp import Stamp
from vidsim.video.info import Track, VideoInfo

counts = st.integers(0, 2**62)
times = st.integers(-(2**70), 2**70)
stamps = st.builds(Stamp, counts, times, times, st.integers(0, 2**64), st.integers(0, 2**128))
infos = st.builds(
    VideoInfo,
    duration=st.floats(0, 1e6),
    frame_rate=st.none() | st.fractions(min_value=1),
    tracks=st.lists(st.builds(Track, language=st.none() | st.text()), max_size=2).map(tuple),
    splices=st.lists(st.floats(0, 1e6), max_size=2).map(tuple),
    damage=st.none() | st.text(min_size=1),
)
names = st.binary(min_size=1).filter(lambda name: b"\0" not in name)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("clip") / "clip.mp4", SEEDS["first.mp4"], 4, start=3)


def test_the_released_library_still_answers(clip, tmp_path):
    with Library(shutil.copytree(FOLDER / "library", tmp_path / "index")) as library:
        empty, first, second = library.list()
        assert (empty.info, first.duration) == (None, pytest.approx(SECONDS, abs=0.1))
        assert library.is_ignored(first, second)
        assert library.check().damaged == ()
        [match] = library.identify(clip).matches
    assert match.reference == "/videos/first.mp4"
    assert match.segments[0].reference_start == pytest.approx(3, abs=0.5)


def test_the_released_fingerprint_still_matches(clip):
    comparison = compare(clip, FOLDER / "first.vsfp")
    assert comparison.verdict == "contained"
    assert comparison.segments[0].reference_start == pytest.approx(3, abs=0.5)


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    with closing(Catalogue(folder, create_with=FingerprintSettings())) as catalogue:
        catalogue.rows("PRAGMA synchronous = OFF")
        yield catalogue


@given(names, stamps, st.builds(Record, info=infos, checksum=st.none() | st.text()))
def test_any_entry_comes_back_as_it_went_in(catalogue, name, stamp, record):
    path = "/videos/" + name.decode(errors="surrogateescape")
    with catalogue.transaction():
        video = catalogue.add(stamp, record)
        catalogue.name(video, [path])
    entry = catalogue.entry_at(path)
    assert (entry.path, entry.stamp, entry.info) == (path, stamp, record.info)
    assert catalogue.record(video) == record
    assert (path, video) in catalogue.names("/videos")


def test_a_list_longer_than_a_page_is_whole_and_in_order(catalogue):
    paths = [f"/many/{number:05}.mp4" for number in range(4500)]
    with catalogue.transaction():
        for path in reversed(paths):
            catalogue.name(catalogue.add_failure(Stamp(0, 0, 0, 0, 0), "empty"), [path])
    assert [entry.path for entry in catalogue.entries("/many")] == paths
