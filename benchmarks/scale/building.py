"""Libraries that hold a test's videos and as many distractors as are asked for."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks.scale.distractors import Collage, multiplied
from vidsim.errors import InputError
from vidsim.fingerprints.model import Fingerprint
from vidsim.library.catalogue import Catalogue
from vidsim.library.library import Library
from vidsim.library.record import Record
from vidsim.library.stamp import Stamp
from vidsim.workers import pool


def indexed(folder: Path, videos: Iterable[Path]) -> list[Fingerprint]:
    """Make a library of real videos, and return their fingerprints."""
    with Library(folder, create=True) as library:
        library.index(videos)
        return [library.fingerprint(entry) for entry in library.list() if entry.info]


def distractors(
    tested: Sequence[Fingerprint], unrelated: Sequence[Fingerprint], seconds: int, distinct: int
) -> Iterator[Record]:
    """Endless videos of that length, of which the first `distinct` have thumbnails of their own.

    The tested videos go in as negatives turned upside down, which the locator does not look for.
    """
    footage = [video.thumbnails.read(0, video.thumbnails.count) for video in [*tested, *unrelated]]
    footage[: len(tested)] = [255 - pictures[:, ::-1] for pictures in footage[: len(tested)]]
    made = []
    for _, outcome in sorted(pool.run(Collage(footage, tested[0], seconds), range(distinct))):
        if isinstance(outcome, InputError):
            raise outcome
        made.append(outcome)
    return multiplied(made)


def grow(folder: Path, records: Iterator[Record], number: int) -> float:
    """Add that many distractors to a library. Returns the seconds that its search index took."""
    with closing(Catalogue(folder)) as catalogue:
        with catalogue.transaction():
            for record in islice(records, number):
                video = catalogue.add(Stamp(0, 0, 0, 0, 0), record)
                catalogue.name(video, [str(folder / "distractors" / f"distractor-{video}")])
        started = time.perf_counter()
        catalogue.search_index().rebuild()
        return time.perf_counter() - started
