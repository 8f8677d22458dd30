import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

pytest.importorskip("distributed")

from tests.videos import make_video
from tests.workers.clusters import Cluster, free_address
from tests.workers.tasks import eventually, is_gone, obey, pid_at
from vidsim.errors import ClusterError
from vidsim.fingerprints.storage import to_bytes
from vidsim.library.library import Library
from vidsim.workers import cluster, pool

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """A scheduler with two workers."""
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as dask:
        dask.add_worker(nanny=True)
        dask.add_worker(nanny=True)
        yield dask


@pytest.fixture
def bare(tmp_path):
    """A scheduler with no worker yet."""
    with closing(Cluster(tmp_path)) as dask:
        yield dask


def files(folder, *names):
    for name in names:
        (folder / name).write_text("video")
    return [folder / name for name in names]


def outcomes(items, dask, **options):
    finished = pool.run(obey, items, scheduler=dask.address, **options)
    return [outcome for _, outcome in sorted(finished)]


def test_the_library_equals_a_local_runs(pair, tmp_path):
    videos = tmp_path / "videos"
    videos.mkdir()
    for seed in range(3):
        make_video(videos / f"{seed}.mp4", seed, seconds=3)
    files(videos, "broken.mp4")

    def contents(name, **options):
        with Library(tmp_path / name, create=True) as library:
            library.index(videos, **options)
            return [
                (entry.path, entry.cause or to_bytes(library.fingerprint(entry)))
                for entry in library.list()
            ]

    assert len(remote := contents("remote", scheduler=pair.address)) == 4
    assert remote == contents("local")


def test_a_hang_a_crash_or_a_bad_file_costs_one_item(pair, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "DEADLINE", 3)
    names = [f"n{number}" for number in range(20)]
    hung, crashed, bad, *rest = outcomes(files(tmp_path, "hang", "crash", "bad", *names), pair)
    assert rest == names
    assert "hung" in hung.cause
    assert hung.path == str(tmp_path / "hang")
    assert "crashed" in crashed.cause
    assert bad.cause == "not a video"
    assert is_gone(pid_at(tmp_path / "hang"))


def test_progress_reaches_the_client_and_stopping_ends_the_work(pair, tmp_path):
    def interrupt(position, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outcomes(files(tmp_path, "endless"), pair, progress=interrupt)
    pid = pid_at(tmp_path / "endless")
    assert eventually(lambda: is_gone(pid))


def test_a_worker_that_cannot_see_the_files_is_named(pair, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ClusterError, match=r"worker at tcp://127.0.0.1:\d+ cannot see only-here"):
        outcomes(files(Path(), "only-here"), pair)


def test_a_killed_worker_loses_nothing(bare, tmp_path):
    workers = [bare.add_worker(), bare.add_worker()]
    names = ["a", "b", "c", "assassin", "d", "e", "f", "g"]
    assert outcomes(files(tmp_path, *names), bare) == names
    assert sorted(worker.poll() is None for worker in workers) == [False, True]


def test_a_worker_with_another_vidsim_or_none_is_named_and_no_worker_is_an_error(
    bare, tmp_path, monkeypatch
):
    for prelude, complaint in [
        ("import vidsim; vidsim.__version__ = '0.0.1'", r"has vidsim 0\.0\.1; install"),
        ("sys.modules['vidsim'] = None", "has no vidsim; install"),
        ("sys.modules['loky'] = None", "cannot run vidsim .*loky"),
    ]:
        worker = bare.add_worker(prelude=prelude)
        with pytest.raises(ClusterError, match=complaint):
            outcomes(files(tmp_path, "a"), bare)
        bare.stop(worker)
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with pytest.raises(ClusterError, match="had no worker for 2 s"):
        outcomes(files(tmp_path, "a"), bare)


def test_a_scheduler_that_dies_is_an_error(bare, tmp_path, capfd):
    bare.add_worker()
    with pytest.raises(ClusterError, match="lost the Dask scheduler"):
        outcomes(files(tmp_path, "endless"), bare, progress=lambda *_: bare.stop(bare.scheduler))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("scheme", "complaint"), [("tcp", "no Dask scheduler answered"), ("tls", "TLS configuration")]
)
def test_a_failure_to_connect_is_one_line_to_the_very_end(tmp_path, scheme, complaint):
    script = "import vidsim.workers.cluster as c, vidsim.cli.main as m; c.PATIENCE = 0.5; m.main()"
    address = free_address().replace("tcp", scheme)
    arguments = ["index", *files(tmp_path, "a.mp4"), "--scheduler", address]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    [line] = done.stderr.splitlines()
    assert complaint in line
    assert done.returncode == 1


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "pigeon://127.0.0.1:1"])
def test_a_malformed_address_is_an_error(address):
    with pytest.raises(ClusterError, match="as a Dask scheduler"):
        list(pool.run(obey, ["a"], scheduler=address))


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match=r"\[cluster\]"):
        list(pool.run(obey, ["a"], scheduler=free_address()))
