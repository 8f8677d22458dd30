import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidsim.reports import text


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("été 映画.mp4", "été 映画.mp4"),
        ("a\nb\x1b[2J", "a\\nb\\x1b[2J"),
        ("caf\udce9", "caf\\xe9"),
        ("\u202e4pm.exe", "\\u202e4pm.exe"),
    ],
)
def test_safe(raw, shown):
    assert text.safe(raw) == shown


@settings(derandomize=True)
@given(st.text(st.characters(exclude_categories=())))
def test_safe_text_is_one_line_of_utf8(raw):
    shown = text.safe(raw)
    assert len(f"[{shown}]".splitlines()) == 1
    assert b"\x1b" not in shown.encode()


def test_a_name_is_relative_only_under_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert text.name(str(tmp_path / "a.mp4")) == "a.mp4"
    assert text.name(f"{tmp_path}2.mp4") == f"{tmp_path}2.mp4"


@pytest.mark.parametrize(
    ("seconds", "decimals", "shown"),
    [(7, 0, "0:07"), (59.96, 1, "1:00.0"), (3723.25, 2, "1:02:03.25"), (-0.01, 1, "0:00.0")],
)
def test_clock(seconds, decimals, shown):
    assert text.clock(seconds, decimals) == shown


@pytest.mark.parametrize(
    ("amount", "shown"), [(999, "999 B"), (1500, "1.5 kB"), (999_999, "1.0 MB"), (2e11, "200 GB")]
)
def test_size(amount, shown):
    assert text.size(amount) == shown


def test_a_small_share_is_not_nothing():
    assert [text.percent(share) for share in (0, 0.001, 0.5)] == ["0%", "<1%", "50%"]


def test_tables_align_coloured_and_wide_text():
    lines = text.table([["映画", "1"], [text.bold("a"), "100"]], right={1})
    assert lines == ["映画    1", f"{text.bold('a')}     100"]
