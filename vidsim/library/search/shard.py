"""One file of the search index: the signposts of some videos, never changed once written.

It holds a header, each video's id and seal, a body that `lists` makes, and a digest of all that.
"""

import mmap
import struct
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import xxhash

from vidsim.library.search.source import Seals

SUFFIX, DRAFT = ".shard", ".draft"
ALIGNMENT = 32
"""Faiss reads codes with vector instructions, from addresses that are multiples of this."""
_MAGIC = b"vidsim shard 1\n"
_HEADER = struct.Struct("<24sq")
_VIDEO = struct.Struct("<qq")
_DIGEST_BYTES = 8


@dataclass(frozen=True, eq=False)
class Shard:
    """A file that is mapped into memory, and known to be whole."""

    path: Path
    seals: Seals
    body: memoryview


def read(path: Path) -> Shard | None:
    """None if the file is damaged, or is not a shard of this format."""
    with path.open("rb") as file:
        if not file.read(_HEADER.size).startswith(_MAGIC):
            return None
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if xxhash.xxh3_64_digest(data[:-_DIGEST_BYTES]) != data[-_DIGEST_BYTES:]:
        return None
    end = _HEADER.size + _HEADER.unpack_from(data)[1] * _VIDEO.size
    seals = dict(_VIDEO.iter_unpack(data[_HEADER.size : end]))
    return Shard(path, seals, data[end + -end % ALIGNMENT : -_DIGEST_BYTES])


def write(folder: Path, seals: Seals, body: Iterable[bytes]) -> None:
    """Add a shard to a folder, whole or not at all."""
    head = _HEADER.pack(_MAGIC, len(seals)) + b"".join(_VIDEO.pack(*row) for row in seals.items())
    digest = xxhash.xxh3_64()
    draft = folder / f"{uuid.uuid4().hex}{DRAFT}"
    try:
        with draft.open("wb") as file:
            for piece in chain([head, bytes(-len(head) % ALIGNMENT)], body):
                digest.update(piece)
                file.write(piece)
            file.write(digest.digest())
        draft.replace(draft.with_suffix(SUFFIX))
    finally:
        draft.unlink(missing_ok=True)
