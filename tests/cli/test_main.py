import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from tests.videos import make_video
from vidsim import __version__
from vidsim.cli import console, main
from vidsim.errors import ConfigError, InputError
from vidsim.library.library import Library
from vidsim.reports import text
from vidsim.workers import threads

NUMERICAL = {"av", "cv2", "faiss", "numpy", "scipy", "sklearn"}
COMMANDS = [name for names in main.SECTIONS.values() for name in names]


@pytest.fixture
def run_as_command(monkeypatch):
    """Run a function as if it were the body of a subcommand."""

    def run(body, **arguments):
        monkeypatch.setattr(main, "_load", lambda name: click.Command(name, callback=body))
        return CliRunner().invoke(main.main, ["list"], catch_exceptions=False, **arguments)

    return run


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("a\n.mp4", "no good"), 1, "Error: a\\n.mp4: no good\n"),
        (OSError(28, "No space left", "a.html"), 1, "Error: a.html: No space left\n"),
        (ConfigError("no such key"), 2, "Error: no such key\n"),
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
    ],
)
def test_an_error_is_one_line_and_a_status(run_as_command, error, status, message):
    def body():
        raise error

    result = run_as_command(body)
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", message)


def test_a_failure_lets_the_rest_be_done_and_outranks_no_match(run_as_command):
    def body():
        console.fail("bad")
        console.echo("rest")
        console.exit_no_match()

    result = run_as_command(body)
    assert (result.exit_code, result.stdout) == (1, "rest\n")


@pytest.mark.parametrize(
    ("terminal", "no_colour", "coloured"),
    [(True, "", True), (True, "1", False), (False, "", False)],
)
def test_colour_is_for_terminals(run_as_command, terminal, no_colour, coloured):
    env = {"NO_COLOR": no_colour, "TERM": "xterm"}
    result = run_as_command(lambda: console.echo(text.bold("a")), color=terminal, env=env)
    assert ("\x1b" in result.stdout) == coloured


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_for_terminals(run_as_command, terminal):
    def body():
        sys.stderr.isatty = lambda: terminal
        with console.progress("Working") as progress:
            progress(0.5)
            console.echo("result")

    result = run_as_command(body)
    assert result.stdout == "result\n"
    assert ("Working  50.0%" in result.stderr) if terminal else result.stderr == ""


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_ends_in_examples(command):
    words = [command] if command else []
    result = CliRunner().invoke(main.main, [*words, "--help"])
    examples = [line.split() for line in result.stdout.split("Examples:\n")[1].splitlines()]
    assert all(example[0] == "vidsim" for example in examples)
    assert any(example[1 : 1 + len(words)] == words for example in examples)
    assert command is None or "--json" in result.stdout


def test_a_mistyped_command_gets_a_suggestion():
    result = CliRunner().invoke(main.main, ["identfy"])
    assert result.exit_code == 2
    assert "Did you mean 'identify'?" in result.stderr


def test_version():
    assert __version__ in CliRunner().invoke(main.main, ["--version"]).stdout


def test_the_shell_completes_commands():
    env = {"_VIDSIM_COMPLETE": "bash_complete", "COMP_WORDS": "vidsim ide", "COMP_CWORD": "1"}
    assert CliRunner().invoke(main.main, env=env).stdout == "plain,identify\n"


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    with Library(folder / "index", create=True) as library:
        library.index(make_video(folder / "映画.mp4", seconds=2))
    return folder


@pytest.mark.parametrize("words", ["--help", "list", "list --json", "index ."])
def test_quick_commands_import_no_numerical_library(collection, words):
    command = [sys.executable, "-X", "importtime", "-m", "vidsim", *words.split()]
    done = subprocess.run(command, cwd=collection, capture_output=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "click" in imported
    assert not imported & NUMERICAL


def test_jobs_also_limits_the_threads_of_numerical_libraries(tmp_path):
    video = str(make_video(tmp_path / "a.mp4", seconds=1))
    script = f"""
from threadpoolctl import threadpool_info
from vidsim.cli.main import main
main(["compare", {video!r}, {video!r}, "--jobs", "1"], standalone_mode=False)
print({{pool["num_threads"] for pool in threadpool_info()}})
"""
    env = {name: value for name, value in os.environ.items() if name not in threads.environment(1)}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).split()[-1] == b"{1}"


def test_a_narrow_encoding_is_no_error(collection):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "vidsim", "list"]
    done = subprocess.run(command, cwd=collection, env=env, capture_output=True, check=True)
    assert b"\\u6620\\u753b.mp4" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_quiet(collection):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "vidsim", "list"]
    done = subprocess.run(command, cwd=collection, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
