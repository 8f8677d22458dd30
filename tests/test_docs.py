"""The manual keeps up with the product."""

import dataclasses
import re
import shlex
from pathlib import Path

import click
import pytest

from vidsim.cli.console import Status
from vidsim.cli.main import main
from vidsim.locate.segment import Segment
from vidsim.results import Comparison, Identification

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONTEXT = click.Context(main)
COMMANDS = {name: main.get_command(CONTEXT, name) for name in main.list_commands(CONTEXT)}


def read(page):
    return page.read_text(encoding="utf-8")


def section(title):
    return read(ROOT / "docs/commands.md").split(f"\n## {title}\n")[1].split("\n## ")[0]


def long_options(command):
    return {name for param in command.params for name in param.opts if name.startswith("--")}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_each_of_its_options_is_documented(name):
    documented = set(re.findall(r"`(--[a-z-]+)", section(name)))
    assert documented == long_options(COMMANDS[name])


def test_each_field_and_exit_status_is_documented():
    results = Comparison, Identification, Segment
    fields = {field.name for result in results for field in dataclasses.fields(result)}
    assert fields <= set(re.findall(r"`(\w+)`", section("JSON")))
    assert set(map(int, re.findall(r"\| (\d+) \|", section("Exit status")))) == {0, *Status}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_use_real_options(page):
    pattern = r"^(?:    |\$ )?vidsim (\w+) (.*)"
    for name, rest in re.findall(pattern, read(page), re.MULTILINE):
        if name in COMMANDS:
            used = {word for word in shlex.split(rest, comments=True) if re.match(r"--\w", word)}
            assert used <= long_options(COMMANDS[name]) | {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", read(target).lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
