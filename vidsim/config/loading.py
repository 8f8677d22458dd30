"""Read settings from a TOML file."""

import os
import tomllib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from vidsim.config.checks import nearest, spelled
from vidsim.config.settings import DEFAULTS, Config
from vidsim.errors import ConfigError

MAX_BYTES = 1 << 20
"""Far above any real config file, so that a video given by mistake is not read whole."""

_TABLES = asdict(DEFAULTS)
_HOMES = {key: table for table, settings in _TABLES.items() for key in settings}


def load_config(path: str | os.PathLike[str]) -> Config:
    """The defaults, overlaid with what the file sets. Raises `ConfigError`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError("too large to be a config file")
        tables = tomllib.loads(data.decode("utf-8-sig"))
        return Config(**{name: _section(name, table) for name, table in tables.items()})
    except OSError as error:
        cause = error.strerror
    except UnicodeDecodeError:
        cause = "not UTF-8 text; save it as UTF-8"
    except ConfigError as error:
        cause = str(error)
    except (ValueError, RecursionError) as error:
        cause = f"not valid TOML: {error}"
    raise ConfigError(f"{os.fspath(path)}: {cause}")


def _section(name: str, table: Any) -> Any:
    if not isinstance(table, dict):
        if name in _TABLES:
            raise ConfigError(f"{name} must be a table, headed [{name}]")
        raise _unknown_key(name, "outside any table")
    if name not in _TABLES:
        raise ConfigError(
            f"unknown table {spelled(name)}; did you mean [{nearest(name, _TABLES)}]?"
        )
    for key in table:
        if key not in _TABLES[name]:
            raise _unknown_key(key, f"in [{name}]")
    return replace(getattr(DEFAULTS, name), **table)


def _unknown_key(key: str, place: str) -> ConfigError:
    meant = nearest(key, _HOMES)
    return ConfigError(
        f"unknown key {spelled(key)} {place}; did you mean {meant} in [{_HOMES[meant]}]?"
    )
