import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from vidsim.config.loading import MAX_BYTES, load_config
from vidsim.config.settings import DEFAULTS, Config, FingerprintSettings, MeasureSettings
from vidsim.errors import ConfigError

SAMPLES = Path(__file__).parents[2] / "sample_configs"


def test_the_default_sample_gives_every_setting_at_its_default():
    assert load_config(SAMPLES / "default.toml") == DEFAULTS
    tables = tomllib.loads((SAMPLES / "default.toml").read_text())
    assert {name: set(table) for name, table in tables.items()} == {
        name: set(table) for name, table in asdict(DEFAULTS).items()
    }


def test_the_paper_sample_is_literal():
    config = load_config(SAMPLES / "paper.toml")
    assert config.match.method == "paper"
    assert config.fingerprint == FingerprintSettings(
        skip_frames=False, histogram="paper", detector="paper", ica_dimensions=2
    )


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_files_as_windows_saves_them(tmp_path, mark, newline):
    (tmp_path / "c.toml").write_bytes(mark + newline.join([b"[measures]", b"delta = 1", b""]))
    assert load_config(tmp_path / "c.toml") == Config(measures=MeasureSettings(delta=1.0))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"[measures]\ndelat = 1", '"delat" in [measures]; did you mean delta in [measures]?'),
        (b"[match]\ndelta = 1", "did you mean delta in [measures]?"),
        (b"min_score = 1", "outside any table; did you mean min_score in [match]?"),
        (b"[Fingerprints]", "did you mean [fingerprint]?"),
        (b"[[match]]", "match must be a table"),
        (b'[match]\n"a\\nb" = 1', 'unknown key "a\\nb"'),
        (b"[match]\nmethod = 'papr'", 'the nearest is "paper"'),
        (
            b"[match]\nmin_score = 50",
            "min_score cannot be 50: it must be a number from 0 to 1; the nearest is 1",
        ),
        (b"[match]\nmin_score = nan", "a number from 0 to 1"),
        (b"[match]\nmin_score = '0.5'", "a number from 0 to 1"),
        (b"[match]\nmin_score = true", "a number from 0 to 1"),
        (b"[fingerprint]\nica_dimensions = 2.5", "whole number from 1 to 32; the nearest is 2"),
        (b"[fingerprint]\nica_dimensions = inf", "the nearest is 32"),
        (b"[fingerprint]\nskip_frames = 'no'", "true or false"),
        (b"[dedupe]\nkeep = 'quality'", "a list"),
        (b"[dedupe]\nkeep = ['qualty']", 'the nearest is "quality"'),
        (b"[match]\nmin_score = 0,5", "line 2"),
        ("[match]".encode("utf-16"), "save it as UTF-8"),
        pytest.param(b"#" * (MAX_BYTES + 1), "too large", id="large"),
    ],
)
def test_a_mistake_is_named_on_one_line(tmp_path, content, said):
    path = tmp_path / "c.toml"
    path.write_bytes(content)
    with pytest.raises(ConfigError) as caught:
        load_config(path)
    assert str(caught.value).startswith(f"{path}: ")
    assert said in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(ConfigError, match=r"none\.toml: No such file"):
        load_config(tmp_path / "none.toml")


def test_settings_check_themselves():
    with pytest.raises(ConfigError, match="delta"):
        MeasureSettings(delta=-1)
    with pytest.raises(ConfigError, match="MeasureSettings"):
        Config(measures={"delta": 0.2})


def test_differences_are_spelled_as_in_the_file():
    other = FingerprintSettings(skip_frames=False, histogram="paper")
    assert other.differences(DEFAULTS.fingerprint) == (
        'skip_frames = false, not true; histogram = "paper", not "balanced"'
    )
