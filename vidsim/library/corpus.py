"""A library as the locator sees it, and what is found in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from vidsim.arrays import Floats, Ints
from vidsim.comparison import match, paper_match
from vidsim.config.settings import Config
from vidsim.errors import InputError
from vidsim.features.thumbnails import Thumbnails
from vidsim.fingerprints.model import Fingerprint
from vidsim.fingerprints.storage import from_bytes
from vidsim.library.catalogue import Catalogue, GoneError
from vidsim.library.entry import Entry
from vidsim.library.ranking import ranked
from vidsim.locate.locator import locate
from vidsim.progress import Progress, unwatched
from vidsim.results import Match

_HELD = 16
"""Fingerprints kept in memory, at up to 3 MB an hour each, rather than read again."""
_ATTEMPTS = 5
"""A search starts again if another process removes one of its candidates meanwhile."""


class LibraryCorpus:
    """The stored videos, numbered by their entries' ids."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._index = catalogue.search_index()
        self._load = lru_cache(_HELD)(self._read)

    def search(self, vectors: Floats, k: int, without: int | None = None) -> tuple[Floats, Ints]:
        return self._index.search(vectors, k, without=without)

    def size(self) -> int:
        return self._index.size()

    def thumbnails(self, video: int) -> Thumbnails:
        return self._load(video).thumbnails

    def fingerprint(self, entry: Entry) -> Fingerprint:
        return replace(self._load(entry.id), path=entry.path)

    def fingerprints(self, progress: Progress) -> Iterator[tuple[Entry, Fingerprint]]:
        """Every one of them, one at a time."""
        total = self._catalogue.count()
        for done, entry in enumerate(self._catalogue.entries(), 1):
            progress(done / max(done, total))
            if entry.info:
                yield entry, self.fingerprint(entry)

    def matches(
        self,
        query: Fingerprint,
        config: Config,
        *,
        top: int = 0,
        without: int | None = None,
        progress: Progress = unwatched,
    ) -> tuple[Match, ...]:
        """Every accepted match, best first, and near misses until there are `top` in all.

        A query that is in the library gives its number as `without`. It is left out, and the
        search is cursory, since the other videos are looked up too.
        """
        for _ in range(_ATTEMPTS):
            if config.match.method == "paper":
                found = self._by_distance(query, config, without, progress)
            else:
                found = self._by_locator(query, config, top, without, progress)
            try:
                return ranked((replace(one, missing=entry.missing) for entry, one in found), top)
            except GoneError:
                self._index = self._catalogue.search_index()
        raise self._catalogue.damaged("a fingerprint is lost")

    def _by_locator(
        self,
        query: Fingerprint,
        config: Config,
        top: int,
        without: int | None,
        progress: Progress,
    ) -> Iterator[tuple[Entry, Match]]:
        others = _Without(self, without)
        cursory = without is not None
        findings = locate(
            query.thumbnails, others, config.match, cursory=cursory, progress=progress
        )
        for rank, finding in enumerate(findings):
            if (finding.accepted or rank < top) and (entry := self._catalogue.entry(finding.video)):
                yield entry, match(query, self.fingerprint(entry), finding)
                progress(1)

    def _by_distance(
        self, query: Fingerprint, config: Config, without: int | None, progress: Progress
    ) -> Iterator[tuple[Entry, Match]]:
        """The paper's method has no index: it measures the query against every video."""
        for entry, reference in self.fingerprints(progress):
            if entry.id != without:
                yield entry, paper_match(query, reference, config)

    def _read(self, video: int) -> Fingerprint:
        try:
            return from_bytes(self._catalogue.fingerprint(video), str(self._catalogue.folder))
        except InputError as error:
            raise self._catalogue.damaged("a fingerprint cannot be read") from error


@dataclass(frozen=True)
class _Without:
    """A corpus less one video, whose own signposts would crowd all others out of its search."""

    corpus: LibraryCorpus
    video: int | None

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        return self.corpus.search(vectors, k, self.video)

    def size(self) -> int:
        return self.corpus.size()

    def thumbnails(self, video: int) -> Thumbnails:
        return self.corpus.thumbnails(video)
