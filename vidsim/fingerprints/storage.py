"""The stored form of a fingerprint, in a library and in a .vsfp file alike.

docs/fingerprint-format.md describes it byte by byte. Nothing that is read is trusted.
"""

import math
import os
import struct
import zlib
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidsim.arrays import Doubles, Floats
from vidsim.errors import FileError, InputError
from vidsim.features.thumbnails import CHUNK, RATE, Thumbnails
from vidsim.fingerprints.header import Header
from vidsim.fingerprints.model import Fingerprint
from vidsim.progress import Progress, unwatched
from vidsim.shots.model import KeyFrames, Shots
from vidsim.video.files import open_input, size_of
from vidsim.video.limits import MAX_SECONDS

MAGIC = b"\x89VSFP\r\n\x1a"
VERSION = 1
MAX_BYTES = 512 << 20
"""Over twice what the longest video takes."""

_PREAMBLE = struct.Struct("<8sII")  # The magic, the version, and the CRC-32 of all the rest.
_SIZES = struct.Struct("<II")  # Of the header and of the tables.
_MAX_TABLE_BYTES = 96 << 20
_SHOT_BINS, _KEY_FRAME_BINS = 256, 78
_LEVELS = 255


def to_bytes(fingerprint: Fingerprint) -> bytes:
    """Encode all of a fingerprint but its path. Times and histograms are rounded a little."""
    shots, keys, thumbnails = fingerprint.shots, fingerprint.key_frames, fingerprint.thumbnails
    header = Header(
        info=fingerprint.info,
        settings=fingerprint.settings,
        quick=fingerprint.quick,
        shots=len(shots.gradual),
        key_frames=len(keys.times),
        thumbnails=thumbnails.count,
    ).to_json()
    tables = zlib.compress(
        b"".join([
            _pack_times(shots.bounds),
            shots.gradual.astype(np.uint8).tobytes(),
            _pack_histograms(shots.histograms),
            _pack_times(keys.times),
            _pack_histograms(keys.histograms),
            np.array([len(chunk) for chunk in thumbnails.chunks], "<u4").tobytes(),
            thumbnails.guessed,
        ])
    )  # fmt: skip
    body = b"".join([_SIZES.pack(len(header), len(tables)), header, tables, *thumbnails.chunks])
    return _PREAMBLE.pack(MAGIC, VERSION, zlib.crc32(body)) + body


def from_bytes(data: bytes, path: str | os.PathLike[str]) -> Fingerprint:
    """Decode what `to_bytes` made, for the video or file at `path`. Raises InputError."""
    checksum = _check_preamble(data, path)
    if zlib.crc32(memoryview(data)[_PREAMBLE.size :]) != checksum:
        raise InputError(path, "the fingerprint is damaged or cut short")
    try:
        return _parse(data, os.fspath(path))
    except (ValueError, struct.error, zlib.error) as error:
        raise InputError(path, f"the fingerprint is not valid: {error}") from error


def save(fingerprint: Fingerprint, path: str | os.PathLike[str]) -> None:
    """Write a .vsfp file, whole or not at all. It replaces only a fingerprint. Raises FileError."""
    target = Path(path)
    unfinished = target.parent / f".vidsim-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not _is_replaceable(target):
            raise FileError(path, "it is not a fingerprint, so it will not be overwritten")
        try:
            with unfinished.open("xb") as file:
                file.write(to_bytes(fingerprint))
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"it cannot be written: {error.strerror}") from error


def load(path: str | os.PathLike[str], *, progress: Progress = unwatched) -> Fingerprint:
    """Read a .vsfp file and check all of it, since anyone may have made it. Raises InputError."""
    with open_input(path) as file:
        _check_preamble(file.read(_PREAMBLE.size), path)
        if size_of(file) > MAX_BYTES:
            raise InputError(path, f"it is larger than a fingerprint can be, {MAX_BYTES >> 20} MiB")
        file.seek(0)
        fingerprint = from_bytes(file.read(), path)
    thumbnails = fingerprint.thumbnails
    try:
        for tick in range(0, thumbnails.count, CHUNK):
            thumbnails.read(tick, tick + 1)
            progress(tick / thumbnails.count)
    except ValueError as error:
        raise InputError(path, f"the fingerprint is not valid: {error}") from error
    return fingerprint


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) in (MAGIC, b"")


def _check_preamble(data: bytes, path: str | os.PathLike[str]) -> int:
    """Refuse what this version cannot read, and return the checksum."""
    if len(data) < _PREAMBLE.size or not data.startswith(MAGIC):
        raise InputError(path, "it is not a vidsim fingerprint")
    _, version, checksum = _PREAMBLE.unpack_from(data)
    if version != VERSION:
        remedy = "upgrade vidsim" if version > VERSION else "make it again from the video"
        raise InputError(path, f"the fingerprint has format {version}, not {VERSION}; {remedy}")
    return int(checksum)


def _parse(data: bytes, path: str) -> Fingerprint:
    start = _PREAMBLE.size + _SIZES.size
    sizes = _SIZES.unpack_from(data, _PREAMBLE.size)
    _, tables_at, chunks_at = accumulate(sizes, initial=start)
    header = Header.from_json(data[start:tables_at])
    tables = _Tables(data[tables_at:chunks_at])
    shots = Shots(
        bounds=tables.times(header.shots + 1),
        gradual=tables.take("u1", header.shots) != 0,
        histograms=tables.histograms(header.shots, _SHOT_BINS),
    )
    key_frames = KeyFrames(
        times=tables.times(header.key_frames),
        histograms=tables.histograms(header.key_frames, _KEY_FRAME_BINS),
    )
    lengths = tables.take("<u4", math.ceil(header.thumbnails / CHUNK)).tolist()
    bounds = list(accumulate(lengths, initial=chunks_at))
    guessed = tables.rest()
    if bounds[-1] != len(data) or len(guessed) not in (0, math.ceil(header.thumbnails / 8)):
        raise ValueError("its parts do not add up")
    if abs(header.thumbnails - header.info.duration * RATE) > CHUNK:
        raise ValueError("its thumbnails do not span its duration")
    chunks = tuple(data[first:stop] for first, stop in pairwise(bounds))
    return Fingerprint(
        path=path,
        info=header.info,
        settings=header.settings,
        shots=shots,
        key_frames=key_frames,
        thumbnails=Thumbnails(chunks, header.thumbnails, header.info.duration, guessed),
        quick=header.quick,
    )


def _pack_times(times: Doubles) -> bytes:
    """Milliseconds since the time before."""
    return np.diff(np.rint(times * 1000), prepend=0).astype("<u4").tobytes()


def _pack_histograms(histograms: Floats) -> bytes:
    """Each row's peak, then the square root of each bin's share of it, as a step from the last."""
    peaks = histograms.max(axis=1, keepdims=True)
    levels = np.rint(_LEVELS * np.sqrt(histograms / np.where(peaks > 0, peaks, 1))).astype(np.uint8)
    return b"".join([peaks.astype("<f4").tobytes(), np.diff(levels, prepend=np.uint8(0)).tobytes()])


class _Tables:
    """Reads the compressed arrays in turn. Raises ValueError if they run out or make no sense."""

    def __init__(self, compressed: bytes) -> None:
        inflater = zlib.decompressobj()
        self._data = memoryview(inflater.decompress(compressed, _MAX_TABLE_BYTES))
        if not inflater.eof:
            raise ValueError("its tables are too large or unfinished")

    def take(self, kind: str, count: int) -> NDArray[Any]:
        size = count * np.dtype(kind).itemsize
        if size > len(self._data):
            raise ValueError("its tables are too short")
        taken, self._data = self._data[:size], self._data[size:]
        return np.frombuffer(taken, kind)

    def times(self, count: int) -> Doubles:
        times: Doubles = self.take("<u4", count).cumsum(dtype=np.float64) / 1000
        if times[-1] > MAX_SECONDS:
            raise ValueError("its times are out of range")
        return times

    def histograms(self, count: int, bins: int) -> Floats:
        peaks = self.take("<f4", count)
        if not ((peaks >= 0) & (peaks <= 1)).all():
            raise ValueError("its histograms are out of range")
        levels = self.take("u1", count * bins).reshape(count, bins).cumsum(axis=1, dtype=np.uint8)
        histograms: Floats = np.square(levels / np.float32(_LEVELS)) * peaks[:, None]
        return histograms

    def rest(self) -> bytes:
        return bytes(self._data)
