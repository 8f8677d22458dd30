import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from loky import cpu_count

from tests.workers.tasks import Counter, eventually, is_gone, obey, pid_at, thread_counts
from vidsim.errors import InputError, LibraryError
from vidsim.workers import pool

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
ROOT = Path(__file__).parents[2]
SCRIPT = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests.workers.tasks import obey
from vidsim.workers.pool import run
print("started", flush=True)
try:
    outcomes = run(obey, sys.argv[1:])
    print(sorted(outcomes))
except KeyboardInterrupt:
    sys.exit(130)
"""


def outcomes(task, items, **options):
    return [outcome for _, outcome in sorted(pool.run(task, items, **options))]


@pytest.fixture
def start_script(tmp_path):
    """Runs a user's script, with no `__main__` guard, in a process group of its own."""
    script = tmp_path / "bin" / "script.py"
    script.parent.mkdir()
    script.write_text(SCRIPT)
    return lambda *items: subprocess.Popen(
        [sys.executable, script, *items],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_every_item_is_answered_at_its_position():
    names = [f"n{number}" for number in range(100)]
    assert outcomes(obey, names) == names
    assert outcomes(obey, []) == []


@posix
def test_a_failure_of_any_kind_costs_one_item():
    a, bad, bug, crash, b = outcomes(obey, ["a", "bad", "bug", "crash", "b"], jobs=1)
    assert (a, b) == ("a", "b")
    assert str(bad) == "bad: not a video"
    assert str(bug) == "bug: reading it failed unexpectedly (ValueError: two lines)"
    assert str(crash).startswith("crash: the decoder crashed (signal 11")


@posix
def test_a_hang_costs_one_item_even_if_it_holds_the_gil(monkeypatch):
    monkeypatch.setattr(pool, "DEADLINE", 3)
    hung, after = outcomes(obey, ["seize", "a"], jobs=1)
    assert isinstance(hung, InputError)
    assert "hung" in hung.cause
    assert after == "a"


def test_progress_holds_off_the_deadline_and_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(pool, "DEADLINE", 3)
    seen = []
    assert outcomes(obey, ["a", "slow"], progress=lambda *news: seen.append(news)) == ["a", "slow"]
    assert seen == sorted(seen)
    assert seen[-1][0] == 1
    assert seen[-1][1] > 0.8


def test_an_error_that_is_not_about_one_input_ends_the_run():
    with pytest.raises(LibraryError, match="damaged"):
        outcomes(obey, ["a", "fatal", "b"])


def test_a_task_keeps_its_state_in_a_worker():
    assert outcomes(Counter(), "abc", jobs=1) == [1, 2, 3]


def test_a_lone_item_is_offered_every_core_but_libraries_start_no_threads():
    assert outcomes(thread_counts, ["a"]) == [(cpu_count(), {1})]
    assert outcomes(thread_counts, ["a"], jobs=1) == [(1, {1})]


def test_a_few_items_are_offered_every_core_and_many_get_one_each():
    assert outcomes(thread_counts, "ab") == [(cpu_count(), {1})] * 2
    assert outcomes(thread_counts, ["a"] * 4 * cpu_count()) == [(1, {1})] * 4 * cpu_count()


def test_closing_the_generator_kills_the_workers(tmp_path):
    running = pool.run(obey, ["a", tmp_path / "hang"], jobs=1)
    assert next(running) == (0, "a")
    pid = pid_at(tmp_path / "hang")
    running.close()
    assert eventually(lambda: is_gone(pid))


def test_a_script_needs_no_guard_and_the_current_folder_is_not_imported(tmp_path, start_script):
    for module in ("pickle", "signal", "loky"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('imported')")
    assert start_script("a", "b").communicate() == ("started\n[(0, 'a'), (1, 'b')]\n", "")


@posix
@pytest.mark.parametrize("moment", ["starting", "working"])
def test_ctrl_c_is_quiet_and_leaves_no_process(tmp_path, start_script, moment):
    script = start_script("hang")
    if moment == "working":
        pid_at(tmp_path / "hang")
    eventually(lambda: len(psutil.Process(script.pid).children()) >= 3)
    children = psutil.Process(script.pid).children()
    os.killpg(script.pid, signal.SIGINT)
    assert script.communicate(timeout=60) == ("started\n", "")
    assert script.returncode == 130
    assert eventually(lambda: all(is_gone(child.pid) for child in children))


def test_a_killed_parent_leaves_no_process(tmp_path, start_script):
    script = start_script("hang")
    pid_at(tmp_path / "hang")
    children = psutil.Process(script.pid).children()
    script.kill()
    assert script.communicate(timeout=60) == ("started\n", "")
    assert eventually(lambda: all(is_gone(child.pid) for child in children))
