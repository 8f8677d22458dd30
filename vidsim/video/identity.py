"""Recognise a file by its bytes, without reading them all."""

import hashlib
import os

from vidsim.video.files import open_input, size_of

# More and longer samples notice smaller edits, but cost seeks on a disk or a network share.
_SAMPLES = 8
_SAMPLE_BYTES = 1 << 15


def content_id(path: str | os.PathLike[str]) -> str:
    """A digest of a file's size and of evenly spread samples that include both of its ends.

    Files with different ids differ. Files with one id almost surely hold the same video, but only
    reading both in full proves them identical. Raises InputError.
    """
    with open_input(path) as file:
        size = size_of(file)
        digest = hashlib.sha256(size.to_bytes(8))
        last = max(0, size - _SAMPLE_BYTES)
        for start in sorted({last * number // (_SAMPLES - 1) for number in range(_SAMPLES)}):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]
