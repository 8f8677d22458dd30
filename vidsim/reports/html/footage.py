"""Where a page gets a video's frames: from its file, or else from its stored thumbnails."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from vidsim.arrays import Bytes
from vidsim.errors import InputError
from vidsim.fingerprints import storage
from vidsim.fingerprints.model import Fingerprint
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.reports.wording import is_still
from vidsim.video.identity import content_id
from vidsim.video.info import SIDE
from vidsim.video.stills import frames_at
from vidsim.video.suffixes import FINGERPRINT_SUFFIX

_WIDEST = 4  # Times its height, however extreme the video's shape.


@dataclass(frozen=True)
class Footage:
    """One video or still picture."""

    path: str
    fingerprint: Callable[[], Fingerprint] | None = None
    """Called only if the file cannot give the frames."""
    content_id: str | None = None
    """What the file must be, if it was fingerprinted in an earlier run."""

    @staticmethod
    def of_file(path: str) -> "Footage":
        """A file that has just been read."""
        is_saved = path.lower().endswith(FINGERPRINT_SUFFIX)
        return Footage(path, partial(storage.load, path) if is_saved else None)

    @staticmethod
    def of_entry(library: Library, entry: Entry) -> "Footage":
        """A library's video, which may have gone or changed."""
        known = entry.info.content_id if entry.info else None
        return Footage(entry.path, partial(library.fingerprint, entry), known)

    def frames(self, times: Sequence[float], height: int) -> tuple[list[Bytes], bool]:
        """RGB frames at those times, and whether they are only the stored thumbnails."""
        with suppress(InputError, OSError):
            if is_still(self.path):
                return [_picture(self.path)] * len(times), False
            if self._is_at_hand():
                return frames_at(self.path, times, height=height), False
        if self.fingerprint is None:
            return [np.zeros((1, 1, 3), np.uint8)] * len(times), False
        stored = self.fingerprint()
        width = round(SIDE * min(stored.info.width / stored.info.height, _WIDEST))
        greys = [cv2.resize(stored.thumbnails.at(time), (width or 1, SIDE)) for time in times]
        return [np.dstack([grey] * 3) for grey in greys], True

    def _is_at_hand(self) -> bool:
        if self.path.lower().endswith(FINGERPRINT_SUFFIX):
            return False
        return self.content_id is None or self.content_id == content_id(self.path)


def _picture(path: str) -> Bytes:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise InputError(path, "the image is damaged")
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), np.uint8)
