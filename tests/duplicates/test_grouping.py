import os
import shutil
from itertools import chain

import pytest

from vidsim.duplicates import pairs
from vidsim.duplicates.grouping import dedupe
from vidsim.errors import FileError
from vidsim.fingerprints import storage
from vidsim.fingerprints.extraction import fingerprint
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video

SMALL = {"size": (192, 108)}


def splice(path, *runs):
    """A video of (seed, start, seconds) runs."""
    frames = (film(seed, seconds, start=start, fps=12) for seed, start, seconds in runs)
    write_video(path, chain(*frames), fps=12)


def test_copies_clips_and_shared_intros_are_told_apart(shelf):
    shelf.add("film.mp4", 1, 12)
    small = shelf.add("small.mp4", 1, 12, **SMALL)
    shelf.add("clip.mp4", 1, 4, start=5)
    splice(shelf / "episode1.mp4", (2, 0, 4), (3, 0, 6))
    splice(shelf / "episode2.mp4", (2, 0, 4), (4, 0, 6))
    survey = shelf.survey(overlaps=True)
    assert shelf.duplicates(survey) == {"film.mp4": ["small.mp4"]}
    assert shelf.held(survey) == {}
    assert survey.space == small.stat().st_size
    assert [
        (shelf.name(o.query.path), o.match.verdict, shelf.name(o.reference.path))
        for o in survey.overlaps
    ] == [("clip.mp4", "contained", "film.mp4"), ("episode1.mp4", "overlap", "episode2.mp4")]


def test_an_empty_library_has_no_groups(shelf):
    assert shelf.survey(overlaps=True).groups == ()


def test_a_chain_of_near_copies_is_not_one_group(shelf):
    for number in range(4):
        shelf.add(f"{number}.mp4", 1, 6, start=0.75 * number, **SMALL)
    survey = shelf.survey()
    assert survey.groups
    for keeper, duplicates in shelf.duplicates(survey).items():
        assert all(abs(int(keeper[0]) - int(name[0])) == 1 for name in duplicates)


def test_a_crowd_of_copies_is_one_group(shelf, monkeypatch):
    """As if the search returned only the copies of one encoding, and those for one file alone."""
    for number in range(30):
        shelf.add(f"large{number}.mp4", 1, 2)
        shelf.add(f"small{number}.mp4", 1, 2, crf=30, **SMALL)
    library = shelf.library
    library.index(shelf.folder)
    entry = library.entry(shelf / "large0.mp4")
    matches = library.corpus.matches(library.fingerprint(entry), library.config, without=entry.id)
    ours = [match for match in matches if "large" in shelf.name(match.reference)]
    monkeypatch.setattr(library, "overlaps", lambda **options: [(entry, ours)])
    (duplicates,) = shelf.duplicates(shelf.survey()).values()
    assert len(duplicates) == 59


def test_only_files_that_the_search_paired_are_compared(shelf, monkeypatch):
    for seed in (1, 2, 3):
        shelf.add(f"{seed}.mp4", seed, 3)
        shelf.add(f"{seed}-small.mp4", seed, 3, **SMALL)
    compared = set()
    direct = pairs.Pairs.direct

    def watched(self, query, reference):
        compared.add(frozenset(shelf.name(entry.path)[0] for entry in (query, reference)))
        return direct(self, query, reference)

    monkeypatch.setattr(pairs.Pairs, "direct", watched)
    assert len(shelf.duplicates(shelf.survey(overlaps=True))) == 3
    assert compared == {frozenset(seed) for seed in "123"}


def test_identical_files_are_duplicates_even_if_blank(shelf):
    write_video(shelf / "a.mp4", (frame * 0 for frame in film(1, 2)))
    shutil.copy(shelf / "a.mp4", shelf / "copy.mp4")
    assert shelf.duplicates(shelf.survey()) == {"a.mp4": ["copy.mp4"]}


def test_links_to_one_file_are_not_duplicates(shelf):
    original = shelf.add("real/a.mp4")
    (shelf / "symbolic.mp4").symlink_to(original)
    (shelf / "hard.mp4").hardlink_to(original)
    (shelf / "linked").symlink_to(original.parent)
    assert shelf.survey(overlaps=True).groups == ()


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_file_that_a_link_points_to_is_held(shelf, link):
    shelf.add("a.mp4")
    link(shelf.add("b.mp4", **SMALL), shelf / "link.mp4")
    assert shelf.held(shelf.survey()) == {"b.mp4": "a link in the library points to it"}


def test_a_link_made_since_indexing_counts_whatever_its_name(shelf):
    shelf.add("a.mp4")
    small = shelf.add("b.mp4", **SMALL)
    shelf.library.index(shelf.folder)
    (shelf / "favourites/best").symlink_to(small)
    assert "link" in shelf.held(shelf.survey(index=False))["b.mp4"]


def test_a_folder_replaced_by_a_link_to_the_keepers_holds_no_duplicate(shelf):
    shelf.add("one/a.mp4")
    shelf.add("two/a.mp4")
    shelf.library.index(shelf.folder)
    shutil.rmtree(shelf / "two")
    (shelf / "two").symlink_to(shelf / "one")
    assert shelf.duplicates(shelf.survey(index=False)) == {}


def test_a_missing_file_is_never_the_keeper(shelf):
    best = shelf.add("best.mp4")
    shelf.add("fair.mp4", **SMALL)
    poor = shelf.add("poor.mp4", crf=30, **SMALL)
    shelf.library.index(shelf.folder)
    best.unlink()
    survey = shelf.survey(index=False)
    assert shelf.duplicates(survey) == {"fair.mp4": ["poor.mp4"]}
    assert shelf.held(survey) == {"best.mp4": "it is missing"}
    poor.unlink()
    assert shelf.survey(index=False).groups == ()


def test_a_file_changed_since_indexing_is_neither_kept_nor_moved(shelf, stock):
    best = shelf.add("best.mp4")
    shelf.add("small.mp4", **SMALL)
    shelf.library.index(shelf.folder)
    shutil.copy(stock(2), best)
    survey = shelf.survey(index=False)
    assert shelf.duplicates(survey) == {}
    assert shelf.held(survey) == {"best.mp4": "it has changed since it was indexed"}


def test_a_saved_fingerprint_is_neither_kept_nor_moved(shelf, stock):
    storage.save(fingerprint(stock()), shelf / "best.vsfp")
    shelf.add("small.mp4", **SMALL)
    survey = shelf.survey()
    assert shelf.duplicates(survey) == {}
    assert shelf.held(survey) == {"best.vsfp": "it is a saved fingerprint, not a video"}


def test_nothing_is_decided_from_quick_entries(shelf):
    shelf.add("a.mp4")
    shelf.add("copy.mp4")
    shelf.library.index(shelf.folder, quick=True)
    survey = shelf.survey(index=False)
    assert shelf.duplicates(survey) == {}
    assert shelf.held(survey) == {"copy.mp4": "it was indexed with --quick"}
    assert shelf.duplicates(shelf.survey()) == {"a.mp4": ["copy.mp4"]}


def test_a_protected_folder_gives_the_keeper_and_loses_nothing(shelf):
    shelf.add("archive/fair.mp4", **SMALL)
    shelf.add("archive/deep/poor.mp4", crf=30, **SMALL)
    shelf.add("archive2/best.mp4")
    (shelf.folder.parent / "shortcut").symlink_to(shelf / "archive")
    survey = shelf.survey(keep_in=[shelf.folder.parent / "shortcut"])
    assert shelf.duplicates(survey) == {"archive/fair.mp4": ["archive2/best.mp4"]}
    assert shelf.held(survey) == {"archive/deep/poor.mp4": "it is in a protected folder"}


def test_a_misspelt_protected_folder_is_refused(shelf):
    with pytest.raises(FileError, match="no such folder"):
        dedupe(shelf.library, keep_in=[shelf / "archvie"])


def test_an_ignored_pair_stays_ignored_after_a_rename(shelf):
    a, b = shelf.add("a.mp4"), shelf.add("b.mp4", **SMALL)
    shelf.library.index(shelf.folder)
    shelf.library.ignore(b, a)
    b.rename(shelf / "elsewhere/c.mp4")
    survey = shelf.survey(overlaps=True)
    assert (survey.groups, survey.overlaps) == ((), ())


def test_an_ignored_pair_is_not_joined_through_a_third_file(shelf):
    shelf.add("a.mp4")
    b, c = shelf.add("b.mp4", **SMALL), shelf.add("c.mp4", crf=30, **SMALL)
    shelf.library.index(shelf.folder)
    shelf.library.ignore(b, c)
    survey = shelf.survey()
    assert shelf.duplicates(survey) == {}
    assert "no duplicate of" in shelf.held(survey)["b.mp4"]
