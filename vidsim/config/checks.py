"""Check a section of settings against its own type hints, and word what is wrong."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, get_args, get_origin

from vidsim.errors import ConfigError


@dataclass(frozen=True)
class Between:
    """The range of a numeric setting, ends included: `Annotated[float, Between(0, 1)]`."""

    low: float
    high: float


@dataclass(frozen=True)
class Checked:
    """A dataclass that raises `ConfigError` unless every field fits its type hint."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = _checked(setting.name, getattr(self, setting.name), setting.type)
            object.__setattr__(self, setting.name, value)


def nearest(word: object, choices: Iterable[str]) -> str:
    """The choice that is spelled most like `word`."""
    return difflib.get_close_matches(str(word).lower(), list(choices), n=1, cutoff=0)[0]


def spelled(value: object) -> str:
    """A value on one line, much as TOML writes it."""
    return json.dumps(value, default=str)


def _checked(name: str, value: Any, hint: Any) -> Any:
    """The value in its one stored form: a list becomes a tuple, and 1 becomes 1.0."""
    origin, details = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _number(name, value, *details)
    if origin is Literal:
        return _choice(name, value, details)
    if origin is tuple:
        return _choices(name, value, get_args(details[0]))
    if not isinstance(value, hint):
        raise _refusal(name, value, "true or false" if hint is bool else f"a {hint.__name__}")
    return value


def _number(name: str, value: Any, kind: type, span: Between) -> Any:
    wanted = f"a {'whole ' if kind is int else ''}number from {span.low:g} to {span.high:g}"
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise _refusal(name, value, wanted)
    valid = kind(min(max(value, span.low), span.high))
    if valid != value:
        raise _refusal(name, value, f"{wanted}; the nearest is {valid:g}")
    return valid


def _choice(name: str, value: Any, choices: tuple[str, ...]) -> Any:
    if value not in choices:
        options = " or ".join(map(spelled, choices))
        raise _refusal(name, value, f"{options}; the nearest is {spelled(nearest(value, choices))}")
    return value


def _choices(name: str, values: Any, choices: tuple[str, ...]) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not values:
        raise _refusal(name, values, f"a list of one or more of {spelled(choices)}")
    return tuple(_choice(name, value, choices) for value in values)


def _refusal(name: str, value: object, wanted: str) -> ConfigError:
    return ConfigError(f"{name} cannot be {spelled(value)}: it must be {wanted}")
