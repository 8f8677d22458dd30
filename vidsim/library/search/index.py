"""The search index: a few shards on disk, and the videos that are in none of them yet.

A shard is believed only about videos whose seals the catalogue still has. So whatever happens to
the files, or to the catalogue behind their back, a search is at worst slower.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vidsim.errors import LibraryError
from vidsim.library.search import shard
from vidsim.library.search.source import Seals, Source, count, seal
from vidsim.progress import Progress, unwatched

if TYPE_CHECKING:
    from vidsim.arrays import Floats, Ints
    from vidsim.library.search.searcher import Searcher

TAIL = 2**14
"""Signposts, about an hour's, that may wait outside the shards. A search meets every one."""
LARGEST = 2**25
"""Signposts in a shard. Larger shards search faster, but hold up the run that rewrites them."""
_RATIO = 8
"""How much larger a shard is than the next. More mean fewer shards, rewritten more often."""
_MOST_STALE = 1 / 16
"""The share of a shard that may belong to removed videos. Each search must step round them."""


class _Part(NamedTuple):
    shard: shard.Shard
    fresh: Seals
    """The videos that it is believed about."""


class SearchIndex:
    """Searching writes nothing, and sees the library as it was at the first search."""

    def __init__(self, folder: Path, source: Source) -> None:
        self._folder = folder
        self._source = source

    def search(self, vectors: Floats, k: int, without: int | None = None) -> tuple[Floats, Ints]:
        """The (n, k) inner products and keys of each vector's nearest signposts; -1 for none.

        Those of the video `without` are passed over.
        """
        return self._searcher.search(vectors, k, without)

    def size(self) -> int:
        """How many signposts a search sees."""
        return self._searcher.size

    def update(self, jobs: int | None = None, progress: Progress = unwatched) -> None:
        """Fold new videos into shards, if they are enough. Only one process may do so at a time."""
        parts, pending = self._survey()
        kept = []
        for part in parts:
            if count(part.fresh) < (1 - _MOST_STALE) * count(part.shard.seals):
                pending |= part.fresh
            else:
                kept.append(part)
        if count(pending) < TAIL:
            pending.clear()
        while kept and count(kept[-1].fresh) < min(
            _RATIO * count(pending), LARGEST - count(pending)
        ):
            pending |= kept.pop().fresh
        self._replace({part.shard.path for part in kept}, pending, jobs, progress)

    def rebuild(self, jobs: int | None = None, progress: Progress = unwatched) -> None:
        """Make all of the index afresh."""
        seals = self._source.signpost_seals()
        self._replace(set(), seals if count(seals) >= TAIL else {}, jobs, progress)

    @cached_property
    def _searcher(self) -> Searcher:
        from vidsim.library.search.searcher import Searcher

        parts, tail = self._survey()
        bodies = [(part.shard.body, part.shard.seals.keys() - part.fresh.keys()) for part in parts]
        size = count(tail) + sum(count(part.fresh) for part in parts)
        return Searcher(bodies, self._packed(tail), size)

    def _survey(self) -> tuple[list[_Part], dict[int, int]]:
        """The shards that are of any use, largest first, and the videos that none of them has."""
        left = dict(self._source.signpost_seals())
        parts = []
        for found in sorted(self._shards(), key=lambda found: -len(found.body)):
            fresh = {
                video: left.pop(video)
                for video, value in found.seals.items()
                if left.get(video) == value
            }
            if fresh:
                parts.append(_Part(found, fresh))
        return parts, left

    def _shards(self) -> Iterator[shard.Shard]:
        tried: set[Path] = set()
        # A writer may replace shards between their being listed and opened, so list them again.
        while paths := set(self._folder.glob(f"*{shard.SUFFIX}")) - tried:
            tried |= paths
            for path in sorted(paths):
                with suppress(OSError):
                    if found := shard.read(path):
                        yield found

    def _packed(self, seals: Seals) -> Iterator[tuple[int, bytes]]:
        for video, expected in seals.items():
            if (packed := self._source.packed_signposts(video)) is None:
                continue
            if seal(packed) != expected:
                raise LibraryError(self._folder.parent, "a video is damaged; run `vidsim check`")
            yield video, packed

    def _replace(self, kept: set[Path], seals: Seals, jobs: int | None, progress: Progress) -> None:
        """Write shards for some videos, and then delete all the old ones but those to be kept."""
        self.__dict__.pop("_searcher", None)
        old = set(self._folder.glob(f"*{shard.SUFFIX}")) - kept
        _delete(self._folder.glob(f"*{shard.DRAFT}"))
        if seals:
            self._write(seals, jobs, progress)
        _delete(old)

    def _write(self, seals: Seals, jobs: int | None, progress: Progress) -> None:
        from threadpoolctl import threadpool_limits

        from vidsim.library.search import lists, packing

        groups = list(_groups(seals))

        def report(number: int, share: float) -> None:
            progress((number + share) / len(groups))

        def batches(group: Seals) -> Iterator[packing.Batch]:
            return packing.batches(self._packed(group))

        try:
            self._folder.mkdir(exist_ok=True)
            with threadpool_limits(jobs):
                for number, group in enumerate(groups):
                    body = lists.build(
                        partial(batches, group), count(group), partial(report, number)
                    )
                    shard.write(self._folder, group, body)
        except OSError as error:
            cause = f"cannot write the search index ({error.strerror}); the videos are safe"
            raise LibraryError(self._folder, cause) from error


def _groups(seals: Seals) -> Iterator[Seals]:
    """The videos of each shard. Each has some signposts, if any video does."""
    group: dict[int, int] = {}
    size = 0
    for video in sorted(seals):
        more = count({video: seals[video]})
        if size and more and size + more > LARGEST:
            yield group
            group, size = {}, 0
        group[video] = seals[video]
        size += more
    yield group


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # Windows keeps a file that is mapped. A later update gets it.
            path.unlink()
