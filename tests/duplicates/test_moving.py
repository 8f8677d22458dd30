import errno
import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest

from vidsim.duplicates import moving, transfer
from vidsim.duplicates.moving import move, plan_moves
from vidsim.duplicates.undoing import undo
from vidsim.errors import FileError

COPIES = ["one/copy.mp4", "two/COPY.mp4"]


def contents(*folders):
    """Every file under the folders, with its bytes."""
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def errors(outcomes):
    return [outcome.cause for outcome in outcomes if isinstance(outcome, FileError)]


@pytest.fixture
def spare(tmp_path):
    return tmp_path.resolve() / "spare"


@pytest.fixture
def groups(shelf):
    """keeper.mp4 and its two `COPIES`."""
    for name in ["keeper.mp4", *COPIES]:
        shelf.add(name, 1, 0.5)
    os.utime(shelf / "keeper.mp4", (0, 1e9))
    return shelf.survey().groups


@pytest.fixture
def run(shelf, groups, spare):
    return lambda folder=spare: list(move(shelf.library, plan_moves(groups, folder)))


@pytest.fixture(params=["one drive", "no hard links", "two drives"])
def drives(request, monkeypatch):
    """Makes the file system refuse what another kind would."""

    def refusing(call, code, always):
        def refuse(source, target):
            if always or Path(source).parent != Path(target).parent:
                raise OSError(code, os.strerror(code))
            return call(source, target)

        return refuse

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refusing(os.link, errno.EPERM, True))
    if request.param == "two drives":
        monkeypatch.setattr(os, "link", refusing(os.link, errno.EXDEV, False))
        monkeypatch.setattr(os, "rename", refusing(os.rename, errno.EXDEV, False))


two_drives = pytest.mark.parametrize("drives", ["two drives"], indirect=True)


def test_moves_are_made_and_undone(shelf, run, spare, drives):
    before = contents(shelf.folder)
    modified = (shelf / COPIES[0]).stat().st_mtime_ns
    assert [Path(step.target).name for step in run()] == ["copy.mp4", "COPY (2).mp4"]
    assert list(contents(shelf.folder)) == [shelf / "keeper.mp4"]
    assert [step.error for step in undo(db=shelf.library.path)] == [None, None]
    assert contents(shelf.folder, spare) == before
    assert (shelf / COPIES[0]).stat().st_mtime_ns == modified


def test_a_plan_changes_nothing(groups, spare):
    assert len(plan_moves(groups, spare).moves) == 2
    assert not spare.exists()


def test_names_that_are_taken_are_passed_over(shelf, run, spare):
    spare.mkdir()
    (spare / "copy.mp4").write_text("mine")
    (spare / "copy (2).mp4").symlink_to("nowhere")
    assert [Path(step.target).name for step in run()] == ["copy (3).mp4", "COPY (4).mp4"]
    assert (spare / "copy.mp4").read_text() == "mine"


def test_a_name_taken_after_the_plan_is_not_overwritten(shelf, groups, spare, drives):
    plan = plan_moves(groups, spare)
    spare.mkdir()
    (spare / "copy.mp4").write_text("mine")
    assert errors(move(shelf.library, plan)) == ["not moved: its new name is taken"]
    assert [step.error for step in undo(spare)] == [None]
    assert contents(spare) == {spare / "copy.mp4": b"mine"}
    assert all((shelf / name).exists() for name in COPIES)


@pytest.mark.parametrize("name", ["-a\nb: %d.mp4", "caf\udce9.mp4", "x" * 251 + ".mp4"])
def test_any_name_goes_and_comes_back(shelf, spare, name):
    for folder in "abc":
        shelf.add(f"{folder}/{name}", 1, 0.5)
    before = contents(shelf.folder)
    assert errors(move(shelf.library, plan_moves(shelf.survey().groups, spare))) == []
    assert len(contents(shelf.folder)) == 1
    undo(spare)
    assert contents(shelf.folder) == before


def test_a_folder_that_holds_a_keeper_is_refused(shelf, run):
    with pytest.raises(FileError, match="choose a folder for duplicates alone"):
        run(shelf.folder)


def test_files_moved_within_the_library_are_never_kept_or_moved_again(shelf, run):
    run(shelf / "spare")
    os.utime(shelf / "spare/copy.mp4", (0, 0))
    shelf.add("new.mp4", 1, 0.5)
    assert shelf.duplicates(shelf.survey()) == {"keeper.mp4": ["new.mp4"]}


@pytest.mark.parametrize(("name", "left"), [("keeper.mp4", 2), (COPIES[0], 1)])
def test_a_file_changed_after_the_plan_stops_its_move(shelf, run, name, left):
    path = shelf / name
    was = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    causes = errors(run())
    assert len(causes) == left
    assert all("changed or gone since it was indexed" in cause for cause in causes)
    assert (shelf / COPIES[0]).exists()


def test_a_link_made_after_the_plan_stops_a_move(shelf, run):
    (shelf / "link.mp4").symlink_to(shelf / COPIES[0])
    assert errors(run()) == ["not moved: it is a link, or a link points to it"]
    assert (shelf / "link.mp4").exists()


def test_a_folder_linked_to_the_keepers_after_the_plan_loses_nothing(shelf, spare):
    keeper, copy = shelf.add("a/film.mp4", 1, 0.5), shelf.add("b/film.mp4", 1, 0.5)
    plan = plan_moves(shelf.survey().groups, spare)
    shutil.rmtree(copy.parent)
    copy.parent.symlink_to(keeper.parent)
    assert errors(move(shelf.library, plan)) == ["not moved: it is its keeper, under another name"]
    assert keeper.exists()


def test_a_share_mounted_twice_is_found_out_and_restored(shelf, spare, drives, monkeypatch):
    """The second mount is a link to the folder, for which stat tells nothing of the first."""
    for folder in "ab":
        shelf.add(f"{folder}/1.mp4", 1, 0.5)
        shelf.add(f"{folder}/2.mp4", 2, 0.5)
    plan = plan_moves(shelf.survey().groups, spare)
    shutil.rmtree(shelf / "b")
    (shelf / "b").symlink_to(shelf / "a")
    monkeypatch.setattr(moving.Stamp, "identity", property(lambda stamp: object()))
    before = contents(shelf / "a")
    with pytest.raises(FileError, match=r"mounted twice\? It was put back"):
        list(move(shelf.library, plan))
    assert contents(shelf / "a") == before
    assert [path.suffix for path in spare.iterdir()] == [".json"]


@two_drives
@pytest.mark.parametrize("room", [0, 1], ids=["for nothing", "for the record"])
def test_a_full_disk_leaves_every_file_in_place(shelf, run, spare, drives, monkeypatch, room):
    before, sync = contents(shelf.folder), os.fsync

    def full(descriptor):
        if len(list(spare.iterdir())) > room:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", full)
    if room:
        assert errors(run()) == ["not moved: No space left on device"] * 2
    else:
        with pytest.raises(FileError, match="nothing was moved: No space left"):
            run()
    assert contents(shelf.folder) == before
    assert len(contents(spare)) == room


@two_drives
def test_a_bad_copy_is_thrown_away_and_its_source_kept(shelf, run, spare, drives, monkeypatch):
    monkeypatch.setattr(transfer, "_copy", lambda source, target, _: target.write_text("noise"))
    assert errors(run()) == ["not moved: its copy does not read back the same"] * 2
    assert len(contents(shelf.folder)) == 3
    assert len(contents(spare)) == 1


def test_a_file_that_cannot_be_unlinked_stays_where_it_is(shelf, run, spare, monkeypatch):
    unlink = Path.unlink

    def read_only(path, **options):
        if path.is_relative_to(shelf.folder):
            raise OSError(errno.EROFS, "Read-only file system")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", read_only)
    assert errors(run()) == ["not moved: Read-only file system"] * 2
    assert len(contents(spare)) == 1


def test_a_real_second_file_system(shelf, run):
    memory = Path("/dev/shm")
    if not memory.is_dir() or memory.stat().st_dev == shelf.folder.stat().st_dev:
        pytest.skip("there is only one file system")
    before = contents(shelf.folder)
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        assert errors(run(folder)) == []
        assert len(contents(shelf.folder)) == 1
        undo(folder)
    assert contents(shelf.folder) == before


class Power:
    """Cuts out after some calls: from then on nothing reaches the disk, as after `kill -9`."""

    class CutError(BaseException):
        pass

    def __init__(self, monkeypatch):
        self.left = None
        for name in ("link", "rename", "unlink", "fsync"):
            monkeypatch.setattr(os, name, self._metered(getattr(os, name)))

    def _metered(self, call):
        def metered(*args):
            if self.left == 0:
                raise self.CutError
            if self.left:
                self.left -= 1
            return call(*args)

        return metered

    def lasts(self, calls, work):
        self.left = calls
        try:
            work()
        except self.CutError:
            return False
        finally:
            self.left = None
        return True


@pytest.mark.parametrize("killed", ["move", "undo"])
def test_undo_mends_a_kill_at_every_step(shelf, run, spare, drives, monkeypatch, killed):
    before, power = contents(shelf.folder), Power(monkeypatch)
    for calls in count():
        if killed == "undo":
            run()
        finished = power.lasts(calls, run if killed == "move" else lambda: undo(spare))
        if list(spare.glob("*.json")):
            assert not any(step.error for step in undo(spare))
        assert contents(shelf.folder) == before
        assert not list(spare.glob("*.mp4"))
        if finished:
            break
    assert calls > 4


def test_undo_overwrites_nothing_and_can_be_tried_again(shelf, run, spare, drives):
    run()
    (shelf / COPIES[0]).write_text("new")
    first, second = undo(spare)
    assert "another file has its name" in first.error
    assert second.error is None
    assert (shelf / COPIES[0]).read_text() == "new"
    (shelf / COPIES[0]).unlink()
    assert [step.error for step in undo(spare)] == [None]
    assert contents(spare) == {}


def test_undo_does_not_take_a_link_for_the_file(shelf, run, spare):
    run()
    (shelf / COPIES[0]).symlink_to(spare / "copy.mp4")
    assert "another file has its name" in undo(spare)[0].error
    assert (spare / "copy.mp4").exists()


def test_undo_does_not_take_the_file_itself_for_a_second_one(shelf, run, spare):
    run()
    (shelf / "one").rmdir()
    (shelf / "one").symlink_to(spare)
    assert undo(spare)[0].error
    assert (spare / "copy.mp4").exists()


def test_undo_names_what_was_deleted_and_restores_the_rest(shelf, run, spare):
    run()
    (spare / "copy.mp4").unlink()
    (shelf / "two").rmdir()
    elsewhere = spare.rename(spare.with_name("renamed"))
    assert [step.error for step in undo(elsewhere)] == [f"it is no longer in {elsewhere}", None]
    assert (shelf / COPIES[1]).exists()


def test_undo_writes_nothing_under_the_mount_point_of_an_unplugged_drive(
    shelf, run, spare, monkeypatch
):
    run()
    shutil.rmtree(shelf.folder)
    monkeypatch.setattr(os.path, "ismount", lambda path: False)
    assert all("not mounted" in step.error for step in undo(spare))
    assert not shelf.folder.exists()


def test_undo_goes_back_one_run_at_a_time(shelf, run, spare):
    run()
    shelf.add("later.mp4", 1, 0.5)
    list(move(shelf.library, plan_moves(shelf.survey().groups, spare)))
    runs = [[shelf.name(step.path) for step in undo(db=shelf.library.path)] for _ in range(2)]
    assert runs == [["later.mp4"], COPIES]
    with pytest.raises(FileError, match="no moves to undo"):
        undo(db=shelf.library.path)


@pytest.mark.parametrize(
    "spoil",
    [lambda text: text[:50], lambda text: "[]", lambda text: text.replace('"copy', '"../copy')],
)
def test_a_damaged_record_is_refused(run, spare, spoil):
    run()
    (record,) = spare.glob("*.json")
    record.write_text(spoil(record.read_text()))
    with pytest.raises(FileError, match="not a record of moves, or a damaged one"):
        undo(record)
    assert len(contents(spare)) == 3
