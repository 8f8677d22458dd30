"""The part of a stored fingerprint that is JSON: the facts, the settings and the counts."""

import json
import re
from dataclasses import asdict, dataclass, fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from vidsim.config.settings import FingerprintSettings
from vidsim.video.info import VideoInfo
from vidsim.video.limits import MAX_SECONDS

_MAX_BYTES = 1 << 22
_MAX_NUMBER = 2**62  # What SQLite and NumPy can hold.
_FRACTION = re.compile(r"[1-9]\d{0,17}(/[1-9]\d{0,17})?")


@dataclass(frozen=True, kw_only=True)
class Header:
    """Its fields are the keys of the JSON object."""

    info: VideoInfo
    settings: FingerprintSettings
    quick: bool
    shots: int
    key_frames: int
    thumbnails: int

    def to_json(self) -> bytes:
        """Encode it. A frame rate becomes a string, such as "30000/1001"."""
        return json.dumps(asdict(self), default=str, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        """Decode it. Raises ValueError unless every field has its type and a sensible value."""
        if len(data) > _MAX_BYTES:
            raise ValueError("its header is too large")
        try:
            header: Self = _build(cls, json.loads(data), "header")
        except RecursionError as error:
            raise ValueError("its header is nested too deeply") from error
        info = header.info
        counts = (header.shots, header.key_frames, header.thumbnails, info.width, info.height)
        if min(counts) < 1 or info.duration > MAX_SECONDS:
            raise ValueError("its header is out of range")
        return header


def _build(kind: Any, value: Any, name: str) -> Any:
    """Turn a JSON value into the type `kind`. No number in a header is negative."""
    origin, options = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None and NoneType in options else _build(options[0], value, name)
    if origin is tuple and isinstance(value, list):
        return tuple(_build(options[0], item, name) for item in value)
    if origin is Literal and value in options:
        return value
    if isinstance(value, dict) and (kinds := _fields(kind)) and value.keys() == kinds.keys():
        return kind(**{key: _build(inner, value[key], key) for key, inner in kinds.items()})
    if kind is Fraction and isinstance(value, str) and _FRACTION.fullmatch(value):
        return Fraction(value)
    if kind in (int, float) and type(value) in (int, kind) and 0 <= value < _MAX_NUMBER:
        return kind(value)
    if kind is bool and isinstance(value, bool):
        return value
    if kind is str and isinstance(value, str):
        return value.encode(errors="replace").decode()
    raise ValueError(f'"{name}" is not what this version of vidsim writes')


@cache
def _fields(kind: Any) -> dict[str, Any]:
    """The types of a dataclass's fields; none for any other type."""
    if not is_dataclass(kind):
        return {}
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}
