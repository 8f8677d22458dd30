"""Drives that come and go: remove, prune, relocate, merge and ignore."""

import os
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from vidsim.config.settings import Config, FingerprintSettings
from vidsim.errors import InputError, LibraryError
from vidsim.library.catalogue import Catalogue
from vidsim.library.library import Library


def unplug(folder):
    """Leave only an empty mount point, and return where a copy of the files now is."""
    away = shutil.copytree(folder, folder.with_name("away"))
    shutil.rmtree(folder)
    folder.mkdir()
    return away


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unplugged_drive_loses_nothing(library, listing, videos, films, mount_point_stays):
    unplug(videos)
    if not mount_point_stays:
        videos.rmdir()
    assert library.index(videos).missing == 2
    removal = library.prune()
    assert removal.removed == ()
    assert [error.path for error in removal.refused] == [str(videos)]
    assert list(listing().values()) == ["missing", "missing"]
    [match] = library.identify(films / "clip.mp4").matches
    assert match.missing
    assert [root.unplugged for root in library.info().roots] == [True]


def test_a_backup_is_not_taken_for_the_unplugged_drive(library, listing, videos, work):
    assert (library.index(unplug(videos)).added, work.decoded) == (2, [])
    assert list(listing().values()) == ["ok", "ok", "missing", "missing"]


def test_an_unplugged_drive_within_a_plugged_folder_is_not_pruned(library, videos, films):
    drive = videos.with_name("drive")
    drive.mkdir()
    shutil.copy(films / "c.mp4", drive)
    (videos / "more").symlink_to(drive)
    library.index(videos)
    unplug(drive)
    assert library.prune().removed == ()


@contextmanager
def folders_called_drive_as_mounts(monkeypatch):
    stat = os.stat

    def mounted(path, **options):
        real = stat(path, **options)
        fields = {name: getattr(real, name) for name in dir(real) if name.startswith("st_")}
        return SimpleNamespace(**fields | {"st_dev": -1}) if "/drive" in str(path) else real

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", mounted)
        yield


def test_a_video_saved_to_a_bare_mount_point_does_not_pass_for_its_drive(
    library, videos, films, monkeypatch
):
    drive = shutil.copytree(videos, videos.with_name("drive"))
    with folders_called_drive_as_mounts(monkeypatch):
        library.index(drive)
    unplug(drive)
    shutil.copy(films / "c.mp4", drive)
    assert library.index(drive).added == 1
    assert [error.path for error in library.prune().refused] == [str(drive)]


@pytest.mark.parametrize("given", ["", "drive/c.mp4"])
def test_a_drive_mounted_within_a_root_is_not_pruned(library, videos, films, monkeypatch, given):
    (videos / "drive").mkdir()
    shutil.copy(films / "c.mp4", videos / "drive")
    with folders_called_drive_as_mounts(monkeypatch):
        assert library.index(videos / given).added == 1
    (videos / "drive/c.mp4").unlink()
    assert [error.path for error in library.prune().refused] == [str(videos / "drive")]


def test_prune_keeps_a_file_that_is_only_out_of_reach(library, videos, monkeypatch):
    stat = os.stat

    def guarded(path, **options):
        if str(path).endswith("a.mp4"):
            raise PermissionError(13, "Permission denied")
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", guarded)
    assert library.prune().removed == ()


def test_prune_forgets_deleted_files(library, listing, videos, films):
    (videos / "a.mp4").unlink()
    assert library.prune(dry_run=True).removed == (str(videos / "a.mp4"),)
    assert len(listing()) == 2
    assert library.prune().removed == (str(videos / "a.mp4"),)
    assert listing() == {"videos/b.mp4": "ok"}
    assert library.identify(films / "clip.mp4").matches == ()


def test_remove_takes_a_folder_and_not_its_namesakes(library, listing, videos, films):
    for name in ("videos2", "videos.old", "videos0"):
        videos.with_name(name).mkdir()
        library.index(shutil.copy(videos / "b.mp4", videos.with_name(name)))
    removal = library.remove([videos, videos.with_name("typo")])
    assert (len(removal.removed), len(removal.refused), len(listing())) == (2, 1, 3)
    assert (videos / "a.mp4").exists()


def test_ids_are_never_reused(library, videos):
    used = {entry.id for entry in library.list()}
    library.remove(videos)
    library.index(videos)
    assert used.isdisjoint(entry.id for entry in library.list())


@pytest.mark.parametrize("indexed_already", [False, True])
def test_relocate_follows_a_copied_collection(library, listing, videos, work, indexed_already):
    away = unplug(videos)
    if indexed_already:
        library.index(away)
    assert library.relocate(videos, away).relocated == 2
    assert listing() == {"away/a.mp4": "ok", "away/b.mp4": "ok"}
    assert library.roots() == [str(away)]
    assert (library.index(away).unchanged, work.decoded) == (2, [])


def test_relocate_into_a_folder_of_the_old_one(library, listing, videos):
    unplug(videos).rename(videos / "all")
    library.relocate(videos, videos / "all")
    assert listing() == {"videos/all/a.mp4": "ok", "videos/all/b.mp4": "ok"}


def test_relocate_from_windows(library, listing, videos):
    entry = library.entry(videos / "a.mp4")
    catalogue = Catalogue(library.path)
    with catalogue.transaction():
        catalogue.unname(entry.id, entry.paths)
        catalogue.name(entry.id, ["D:\\Stuff\\videos\\a.mp4"])
    catalogue.close()
    assert library.prune().removed == ()
    library.relocate("D:\\Stuff", videos.parent)
    assert listing() == {"videos/a.mp4": "ok", "videos/b.mp4": "ok"}


def test_relocate_refuses_a_mistyped_place(library, videos):
    before = list(library.list())
    with pytest.raises(InputError, match="nothing there"):
        library.relocate(videos.with_name("vid"), videos)
    with pytest.raises(InputError, match="none of the videos"):
        library.relocate(videos, videos.with_name("typo"))
    assert list(library.list()) == before


def test_relocate_overwrites_no_other_video(library, listing, videos, films):
    away = unplug(videos)
    library.index(shutil.copy(films / "c.mp4", away / "a.mp4"))
    assert library.relocate(videos, away).conflicts == (str(videos / "a.mp4"),)
    assert listing() == {"away/a.mp4": "ok", "away/b.mp4": "ok", "videos/a.mp4": "missing"}


def test_ignore_outlives_a_rename_and_covers_identical_files(library, videos):
    a, b, copy = videos / "a.mp4", videos / "b.mp4", videos / "copy.mp4"
    library.index(shutil.copy(a, copy))
    library.ignore(a, copy)
    library.index(a := a.rename(videos / "z.mp4"))
    assert library.is_ignored(library.entry(copy), library.entry(a))
    assert not library.is_ignored(library.entry(a), library.entry(b))
    with pytest.raises(InputError, match="not in the library"):
        library.ignore(a, videos / "typo.mp4")


def test_merge_copies_everything_once(library, videos, films, tmp_path):
    (videos / "bad.mp4").touch()
    (videos / "soft.mp4").symlink_to("a.mp4")
    library.index(videos)
    library.ignore(videos / "a.mp4", videos / "b.mp4")
    with Library(tmp_path / "joined", create=True) as joined:
        assert joined.merge(library.path).added == 3
        assert joined.merge(library.path).unchanged == 3
        for ours, theirs in zip(joined.list(), library.list(), strict=True):
            assert vars(ours) | {"id": 0} == vars(theirs) | {"id": 0}
        assert joined.roots() == library.roots()
        assert joined.is_ignored(joined.entry(videos / "a.mp4"), joined.entry(videos / "b.mp4"))
        assert joined.identify(films / "clip.mp4") == library.identify(films / "clip.mp4")


def test_merge_keeps_the_better_entry_either_way(library, videos, films, tmp_path):
    shutil.copy(films / "c.mp4", videos / "b.mp4")
    os.utime(videos / "b.mp4", (0, 0))
    with Library(tmp_path / "other", create=True) as other:
        other.index(videos, quick=True)
        assert library.merge(other.path).conflicts == [str(videos / "b.mp4")]
        assert other.merge(library.path).updated == 1
        for each in (library, other):
            assert [(e.quick, round(e.duration)) for e in each.list()] == [(False, 6), (True, 2)]


def test_merge_refuses_other_settings_and_itself(library, tmp_path):
    paper = Config(fingerprint=FingerprintSettings(histogram="paper"))
    Library(tmp_path / "paper", paper, create=True).close()
    with pytest.raises(LibraryError, match="histogram"):
        library.merge(tmp_path / "paper")
    with pytest.raises(LibraryError, match="itself"):
        library.merge(library.path)
