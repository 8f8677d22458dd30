import shutil

import pytest

from vidsim.config.settings import Config, FingerprintSettings, MatchSettings
from vidsim.errors import InputError, LibraryError
from vidsim.library.catalogue import Catalogue
from vidsim.library.corpus import LibraryCorpus
from vidsim.library.identification import identify_many
from vidsim.library.library import Library

PAPER_SETTINGS = Config(fingerprint=FingerprintSettings(histogram="paper"))


def test_a_clip_is_placed_without_the_videos_and_without_a_walk(
    library, videos, films, monkeypatch
):
    shutil.rmtree(videos)
    monkeypatch.delattr(Catalogue, "entries")
    [match] = library.identify(films / "clip.mp4").matches
    [segment] = match.segments
    assert (match.reference, match.verdict) == (str(videos / "a.mp4"), "contained")
    assert (segment.reference_start, segment.reference_end) == pytest.approx((2, 5), abs=0.5)


def test_a_bad_clip_costs_only_itself(library, films):
    clips = [films / "c.mp4", films / "typo.mp4", films / "clip.mp4"]
    unrelated, error, found = library.identify_many(clips)
    assert unrelated.matches == ()
    assert isinstance(error, InputError)
    assert len(found.matches) == 1


def test_shards_are_searched_together_each_under_its_own_settings(library, videos, films, tmp_path):
    with Library(tmp_path / "shard", PAPER_SETTINGS, create=True) as shard:
        shard.index([videos / "a.mp4", shutil.copy(videos / "a.mp4", videos / "z.mp4")])
        [found] = identify_many([library, shard], [films / "clip.mp4"])
    assert [match.reference for match in found.matches] == [
        str(videos / "a.mp4"),
        str(videos / "z.mp4"),
    ]


def test_the_papers_method_ranks_whole_videos_by_d2(library, videos):
    with Library(library.path, Config(match=MatchSettings(method="paper"))) as paper:
        same, other = paper.identify(videos / "b.mp4", top=2).matches
        assert paper.identify(videos / "b.mp4").matches == (same,)
    assert (same.reference, same.accepted, other.accepted) == (str(videos / "b.mp4"), True, False)
    assert same.d2 < other.d2


def test_a_library_keeps_its_settings_and_refuses_others(tmp_path):
    Library(tmp_path / "paper", PAPER_SETTINGS, create=True).close()
    with Library(tmp_path / "paper", create=True) as reopened:
        assert reopened.config == PAPER_SETTINGS
    with pytest.raises(LibraryError, match=r"other settings.*histogram"):
        Library(tmp_path / "paper", Config())


def test_an_empty_library_matches_nothing(library, videos, films):
    library.remove(videos)
    assert library.identify(films / "clip.mp4", top=3).matches == ()


def test_a_video_may_be_removed_in_the_middle_of_a_search(library, videos, films, monkeypatch):
    search = LibraryCorpus.search

    def search_then_remove(*args):
        found = search(*args)
        with Library(library.path) as other:
            other.remove(videos / "a.mp4")
        return found

    monkeypatch.setattr(LibraryCorpus, "search", search_then_remove)
    assert library.identify(films / "clip.mp4").matches == ()


def test_overlaps_leave_out_the_video_itself(library, videos, films):
    library.index(shutil.copy(films / "clip.mp4", videos))
    verdicts = [[match.verdict for match in matches] for _, matches in library.overlaps()]
    assert verdicts == [["contains"], [], ["contained"]]


def test_similar_ranks_the_video_itself_first(library, videos):
    first, second = library.similar(videos / "b.mp4")
    assert first.reference == str(videos / "b.mp4")
    assert first.distance < second.distance
