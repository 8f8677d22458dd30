import os
import shutil

import pytest

from tests.videos import make_video
from vidsim.config.settings import Config, FingerprintSettings
from vidsim.errors import InputError
from vidsim.fingerprints.extraction import fingerprint
from vidsim.fingerprints.storage import save

BOTH = {"videos/a.mp4": "ok", "videos/b.mp4": "ok"}


def edit_in_place(path):
    """Change one byte, and neither the size nor the modification time."""
    before = path.stat()
    data = bytearray(path.read_bytes())
    data[data.index(b"x264 - core") + 20] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_indexes_the_biggest_first(library, listing, videos, work):
    assert listing() == BOTH
    assert work.decoded == ["a.mp4", "b.mp4"]
    assert library.entry(videos / "a.mp4").duration == pytest.approx(6, abs=0.1)


def test_a_second_run_opens_no_video_and_writes_nothing(library, videos, work):
    before = (library.path / "catalogue.sqlite").read_bytes()
    report = library.index(videos)
    assert (report.unchanged, report.added, work.opened) == (2, 0, [])
    assert (library.path / "catalogue.sqlite").read_bytes() == before


def test_a_file_named_twice_is_indexed_once(library, videos, films, work):
    shutil.copy(films / "c.mp4", videos)
    report = library.index([videos, videos / "c.mp4", videos / ".." / "videos", videos / "a.mp4"])
    assert (report.added, report.unchanged, report.problems, work.opened) == (1, 2, [], ["c.mp4"])


def test_progress_goes_by_bytes(library, videos, work):
    library.remove(videos)
    shares, at_start = [0], []
    work.before_each = lambda item: at_start.append(shares[-1])
    library.index(videos, progress=shares.append)
    a, b = ((videos / name).stat().st_size for name in work.opened)
    assert at_start == pytest.approx([0, a / (a + b)], abs=0.04)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_a_changed_file_is_fingerprinted_again(library, listing, videos, films):
    shutil.copy(films / "c.mp4", videos / "a.mp4")
    report = library.index(videos)
    assert (report.updated, report.added, listing()) == (1, 0, BOTH)
    assert library.identify(films / "clip.mp4").matches == ()


@pytest.mark.parametrize("name", ["a.mp4", "renamed.mp4"])
def test_one_changed_byte_is_noticed_despite_size_and_time(library, videos, work, name):
    entry = library.entry(videos / "a.mp4")
    edit_in_place(videos / "a.mp4")
    assert not entry.is_unchanged()
    (videos / "a.mp4").rename(videos / name)
    library.index(videos)
    assert work.decoded == [name]


def test_a_file_that_changes_while_it_is_read_is_read_again(library, videos, films, work):
    shutil.copy(films / "c.mp4", videos)
    work.before_each = lambda item: edit_in_place(videos / "c.mp4")
    library.index(videos)
    work.before_each = lambda item: None
    library.index(videos)
    assert work.decoded == ["c.mp4"]


def test_a_touched_file_is_not_decoded(library, videos, work):
    os.utime(videos / "a.mp4", (0, 0))
    assert library.entry(videos / "a.mp4").is_unchanged()
    assert (library.index(videos).unchanged, work.decoded) == (2, [])
    library.index(videos)
    assert work.opened == []


def copy_and_delete(source, target):
    shutil.copy(source, target)
    source.unlink()


@pytest.mark.parametrize("move", [os.rename, copy_and_delete])
@pytest.mark.parametrize("target", ["videos/z.mp4", "elsewhere/a.mp4"])
def test_a_moved_file_keeps_its_entry(library, listing, videos, work, move, target):
    before, path = library.entry(videos / "a.mp4"), videos.parent / target
    path.parent.mkdir(exist_ok=True)
    move(videos / "a.mp4", path)
    report = library.index(path.parent)
    assert (report.moved, report.missing, work.decoded) == (1, 0, [])
    assert listing() == {"videos/b.mp4": "ok", target: "ok"}
    assert library.entry(path).id == before.id


def test_a_renamed_folder_is_followed_without_opening_a_file(library, listing, videos, work):
    report = library.index(videos.rename(videos.with_name("films")))
    assert (report.moved, work.opened) == (2, [])
    assert listing() == {"films/a.mp4": "ok", "films/b.mp4": "ok"}


def test_files_may_trade_names(library, videos, work):
    a, b, spare = videos / "a.mp4", videos / "b.mp4", videos / "spare"
    before = [library.entry(a).id, library.entry(b).id]
    for source, target in [(a, spare), (b, a), (spare, b)]:
        source.rename(target)
    library.index(videos)
    assert [library.entry(b).id, library.entry(a).id] == before
    assert work.decoded == []


def test_a_copy_is_an_entry_of_its_own(library, listing, videos, films, work):
    shutil.copy2(videos / "a.mp4", videos / "copy.mp4")
    assert (library.index(videos).added, work.decoded) == (1, [])
    assert listing() == BOTH | {"videos/copy.mp4": "ok"}
    assert len(library.identify(films / "clip.mp4").matches) == 2


@pytest.mark.parametrize("afresh", [False, True])
def test_links_to_one_file_are_one_entry(library, listing, videos, afresh):
    (videos / "hard.mp4").hardlink_to(videos / "a.mp4")
    (videos / "0soft.mp4").symlink_to("a.mp4")
    if afresh:
        library.remove(videos)
    library.index(videos)
    assert listing() == BOTH
    entry = library.entry(videos / "0soft.mp4")
    assert entry.paths == tuple(str(videos / name) for name in ("a.mp4", "hard.mp4", "0soft.mp4"))
    assert library.index(videos).unchanged == 2


def test_links_follow_a_change_and_are_forgotten_when_gone(library, listing, videos, films):
    (videos / "soft.mp4").symlink_to("a.mp4")
    library.index(videos)
    shutil.copy(films / "c.mp4", videos / "a.mp4")
    library.index(videos / "a.mp4")
    assert library.entry(videos / "soft.mp4") == library.entry(videos / "a.mp4")
    (videos / "soft.mp4").unlink()
    library.index(videos)
    assert library.entry(videos / "a.mp4").links == ()
    assert listing() == BOTH


def test_a_link_that_is_replaced_by_a_copy_becomes_an_entry(library, listing, videos):
    (videos / "z.mp4").hardlink_to(videos / "a.mp4")
    library.index(videos)
    (videos / "z.mp4").unlink()
    shutil.copy2(videos / "a.mp4", videos / "z.mp4")
    library.index(videos / "z.mp4")
    assert listing() == BOTH | {"videos/z.mp4": "ok"}


@pytest.mark.parametrize(
    "name",
    ["caf\udce9.mp4", "10:30.mp4", "-rf.mp4", "a\nb\x1b[2J.mp4", "'); DROP TABLE names;--%.mp4"],
)
def test_any_name_works(library, videos, films, name):
    library.remove(videos)
    library.index((videos / "a.mp4").rename(videos / name))
    [match] = library.identify(films / "clip.mp4").matches
    assert match.reference == str(videos / name)
    assert library.remove(videos / name).removed == (str(videos / name),)


def test_a_failure_is_kept_skipped_and_retried(library, listing, videos, films, work):
    (videos / "bad.mp4").write_text("no video")
    [problem] = library.index(videos).problems
    assert problem.failed
    assert library.entry(videos / "bad.mp4").cause == problem.cause
    assert listing() == BOTH | {"videos/bad.mp4": "failed"}

    report = library.index(videos)
    assert (report.skipped, report.problems, work.opened) == (1, [], [])
    assert (library.index(videos, retry=True).failed, work.opened) == (1, ["bad.mp4"])

    shutil.copy(films / "c.mp4", videos / "bad.mp4")
    assert library.index(videos).added == 1
    assert listing() == BOTH | {"videos/bad.mp4": "ok"}


def test_a_file_that_is_cut_short_is_partial(library, videos):
    path = make_video(videos / "cut.mkv", 4, 6, fps=12)
    os.truncate(path, path.stat().st_size // 2)
    [problem] = library.index(videos).problems
    assert not problem.failed
    assert library.entry(path).status == "partial"
    assert library.index(videos).unchanged == 3


def test_a_drive_that_goes_during_a_run_leaves_no_failures(library, listing, videos, films, work):
    shutil.copy(films / "c.mp4", videos)
    os.utime(videos / "a.mp4")
    work.before_each = lambda item: shutil.rmtree(videos, ignore_errors=True)
    assert library.index(videos).failed == 2
    assert listing() == dict.fromkeys(BOTH, "missing")


def test_quick_entries_are_upgraded_once_and_never_downgraded(library, videos, work):
    library.remove(videos / "a.mp4")
    library.index(videos, quick=True)
    assert [entry.quick for entry in library.list()] == [True, False]
    assert (library.index(videos, quick=True).unchanged, work.opened) == (2, [])

    (videos / "a.mp4").rename(videos / "a2.mp4")
    assert (library.index(videos).updated, work.decoded) == (1, ["a2.mp4"])
    assert [entry.quick for entry in library.list()] == [False, False]
    library.index(videos, quick=True)
    assert work.opened == []


def test_a_failed_upgrade_keeps_the_quick_fingerprint(library, listing, videos, monkeypatch):
    def crash(path, *args, **options):
        raise InputError(path, "the decoder crashed")

    library.remove(videos)
    library.index(videos, quick=True)
    monkeypatch.setattr("vidsim.fingerprints.extraction.fingerprint", crash)
    assert library.index(videos).failed == 2
    assert listing() == BOTH


def test_saved_fingerprints_are_indexed_like_videos(library, videos, films, work):
    paper = Config(fingerprint=FingerprintSettings(histogram="paper"))
    library.remove(videos)
    shared = videos.with_name("shared")
    shared.mkdir()
    save(fingerprint(videos / "a.mp4"), shared / "a.vsfp")
    save(fingerprint(videos / "b.mp4", quick=True), shared / "quick.vsfp")
    save(fingerprint(videos / "b.mp4", paper), shared / "paper.vsfp")
    [problem] = library.index(shared).problems
    assert "other settings" in problem.cause
    [match] = library.identify(films / "clip.mp4").matches
    assert match.reference == str(shared / "a.vsfp")
    library.index(shared)
    assert work.opened == []


def test_an_empty_folder_is_a_warning_and_a_mistyped_one_a_failure(library, tmp_path):
    (tmp_path / "empty").mkdir()
    problems = library.index([tmp_path / "empty", tmp_path / "typo"]).problems
    assert [(problem.cause, problem.failed) for problem in problems] == [
        ("no videos found in this folder", False),
        ("no such file or directory", True),
    ]
