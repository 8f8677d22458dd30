"""Damaged and foreign libraries, other processes, full disks and kills."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks import kills
from tests.videos import make_video
from vidsim.errors import LibraryError
from vidsim.library.library import Library


def tamper(folder, statement):
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as connection, connection:
        connection.execute(statement)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_missing_library_is_not_made_by_looking(tmp_path):
    with pytest.raises(LibraryError, match="vidsim index"):
        Library(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: tamper(folder, "PRAGMA user_version = 99"), "newer vidsim"),
        (lambda folder: tamper(folder, "PRAGMA application_id = 7"), "not a vidsim library"),
        (lambda folder: tamper(folder, "UPDATE settings SET fingerprint = '[1]'"), "damaged"),
        (lambda folder: (folder / "catalogue.sqlite").write_text("text" * 99), "not a vidsim"),
        (lambda folder: (folder / "catalogue.sqlite").rename(folder / "x.db"), "not a vidsim"),
    ],
)
def test_what_is_not_ours_is_refused_untouched(tmp_path, spoil, cause):
    Library(tmp_path, create=True).close()
    spoil(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(LibraryError, match=cause):
        Library(tmp_path, create=True)
    assert contents(tmp_path) == before


def test_a_library_that_was_killed_at_birth_can_be_made_again(tmp_path):
    (tmp_path / "catalogue.sqlite").touch()
    with Library(tmp_path, create=True) as library:
        assert library.info().videos == 0


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE fingerprints SET data = substr(data, 1, 500) WHERE video = 1",
        "DELETE FROM fingerprints WHERE video = 1",
        "UPDATE signposts SET data = zeroblob(length(data)) WHERE video = 1",
        "UPDATE signposts SET seal = 5 WHERE video = 1",
        "UPDATE videos SET info = '{}' WHERE id = 1",
        "UPDATE videos SET stamp = 'junk' WHERE id = 1",
    ],
)
def test_check_sets_a_damaged_entry_aside_for_index_to_mend(library, videos, films, statement):
    tamper(library.path, statement)
    with pytest.raises(LibraryError, match="vidsim check"):
        library.identify(films / "clip.mp4")
    assert library.check().damaged == (str(videos / "a.mp4"),)
    assert [entry.status for entry in library.list()] == ["failed", "ok"]
    assert library.index(videos).added == 1
    assert library.check().damaged == ()
    assert len(library.identify(films / "clip.mp4").matches) == 1


def test_random_damage_is_a_library_error_or_harmless(library, tmp_path):
    data, chance = (library.path / "catalogue.sqlite").read_bytes(), random.Random(1)
    noticed = 0
    for trial in range(40):
        spoilt = bytearray(data)
        for _ in range(30):
            spoilt[chance.randrange(len(data))] = chance.randrange(256)
        folder = tmp_path / f"spoilt{trial}"
        folder.mkdir()
        (folder / "catalogue.sqlite").write_bytes(spoilt)
        try:
            with Library(folder) as damaged:
                noticed += bool(damaged.check().damaged)
                damaged.info()
        except LibraryError:
            noticed += 1
    assert noticed > 20


def test_readers_work_during_a_run_and_a_second_writer_is_told_to_wait(
    library, videos, films, work
):
    def meanwhile(item):
        with Library(library.path) as other:
            assert len(other.identify(films / "clip.mp4").matches) == 1
            with pytest.raises(LibraryError, match="wait"):
                other.index(videos)

    shutil.copy(films / "c.mp4", videos)
    work.before_each = meanwhile
    assert library.index(videos).added == 1


def test_a_half_read_list_holds_no_writer_up(library, videos):
    entries = library.list()
    next(entries)
    with Library(library.path) as other:
        assert len(other.remove(videos).removed) == 2


def test_reading_writes_nothing(library, films):
    (library.path / "lock").unlink()
    before = contents(library.path)
    with Library(library.path) as reader:
        reader.identify(films / "clip.mp4")
        reader.info()
    assert contents(library.path) == before


def test_ctrl_c_keeps_the_finished_files_and_frees_the_lock(library, listing, videos, work):
    def interrupt(item):
        if work.decoded:
            raise KeyboardInterrupt

    library.remove(videos)
    work.before_each = interrupt
    with pytest.raises(KeyboardInterrupt):
        library.index(videos)
    assert listing() == {"videos/a.mp4": "ok"}
    library.index(videos)
    assert work.decoded == ["b.mp4"]


def test_a_full_disk_keeps_the_finished_files(library, listing, videos):
    library.remove(videos / "b.mp4")
    make_video(videos / "b.mp4", 2, 30, fps=4)  # Too long for the room that pages have to spare.
    library._catalogue.rows("PRAGMA max_page_count = 1")
    with pytest.raises(LibraryError, match="disk is full"):
        library.index(videos)
    assert listing() == {"videos/a.mp4": "ok"}
    with Library(library.path) as later:
        assert later.index(videos).added == 1
        assert later.check().damaged == ()


def test_kills_lose_nothing(films, tmp_path):
    assert kills.run(films, tmp_path, kills=2, seed=1).faults == []
