"""The library's public face. Each method does what the command of its name does."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vidsim.config.settings import DEFAULTS, Config, FingerprintSettings
from vidsim.errors import InputError, LibraryError
from vidsim.library import identification, inspection, merging, relocation, removal
from vidsim.library.catalogue import Catalogue
from vidsim.library.entry import Entry
from vidsim.library.indexing import Indexer, IndexReport, Problem
from vidsim.library.intake import Intake
from vidsim.library.paths import AnyPath, canonical
from vidsim.library.similar import DEFAULT_MEASURE, DEFAULT_TOP, Resemblance, similar
from vidsim.library.walk import Walk
from vidsim.progress import Progress, Tally, unwatched
from vidsim.results import Identification, Match

if TYPE_CHECKING:
    from vidsim.fingerprints.model import Fingerprint
    from vidsim.library.corpus import LibraryCorpus

_SEARCH_SHARE = 0.03
"""The part of a command's progress that is given to updating the search index."""


class Library:
    """A folder that remembers videos. Close it, or use it in a `with` statement.

    A library keeps the fingerprint settings that it was created with. Without a `config` it uses
    them; a `config` with others is refused.
    """

    def __init__(
        self, path: AnyPath = "index", config: Config | None = None, *, create: bool = False
    ) -> None:
        self.path = Path(path).absolute()
        wanted = (config or DEFAULTS).fingerprint
        self._catalogue = Catalogue(self.path, create_with=wanted if create else None)
        self._corpus: tuple[object, LibraryCorpus] | None = None
        self.config = config or replace(DEFAULTS, fingerprint=self._catalogue.settings)
        try:
            self._require(self.config.fingerprint, "the config")
        except LibraryError:
            self.close()
            raise

    def close(self) -> None:
        self._corpus = None
        self._catalogue.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def index(
        self,
        paths: AnyPath | Iterable[AnyPath],
        *,
        quick: bool = False,
        retry: bool = False,
        exclude: Iterable[str] = (),
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = unwatched,
        on_problem: Callable[[Problem], None] = lambda problem: None,
    ) -> IndexReport:
        """Add videos, saved fingerprints and folders of them, and update those that have changed.

        `quick` decodes key frames only, until a later run without it. `retry` reads the failed
        and partial files again. A bad file is no exception: it is in the report's `problems`,
        and is passed to `on_problem` at once. Progress goes by bytes.
        """
        indexer = Indexer(self._catalogue, Intake(self.config, quick), retry, on_problem)
        with self._changing(jobs, progress) as reading:
            indexer.survey(_several(paths), Walk(map(str, _several(exclude))))
            indexer.read(jobs, scheduler, reading)
            return indexer.finish()

    def list(self, within: AnyPath | None = None) -> Iterator[Entry]:
        """The entries in order of path: all of them, or those of one file or folder."""
        return self._catalogue.entries(None if within is None else canonical(within))

    def entry(self, key: AnyPath | int) -> Entry | None:
        """The entry with this path or id, if there is one."""
        if isinstance(key, int):
            return self._catalogue.entry(key)
        return self._catalogue.entry_at(canonical(key))

    def roots(self) -> Sequence[str]:
        """The folders that were indexed, and the mount points and linked folders met in them."""
        return sorted(self._catalogue.roots())

    def fingerprint(self, video: Entry | AnyPath) -> "Fingerprint":
        """The stored fingerprint of an entry. The video itself is not needed."""
        return self.corpus.fingerprint(self._fingerprinted(video)[0])

    @property
    def corpus(self) -> "LibraryCorpus":
        """The videos as the locator sees them just now."""
        from vidsim.library.corpus import LibraryCorpus

        version = self._catalogue.version()
        if self._corpus is None or self._corpus[0] != version:
            self._corpus = version, LibraryCorpus(self._catalogue)
        return self._corpus[1]

    def identify(
        self, clip: "AnyPath | Fingerprint", *, top: int = 0, progress: Progress = unwatched
    ) -> Identification:
        """Find the sources of a clip or still image; with near misses, up to `top` in all."""
        shards = [(self.corpus, self.config)]
        return identification.identify(shards, clip, top=top, progress=progress)

    def identify_many(
        self,
        clips: Iterable[AnyPath],
        *,
        top: int = 0,
        jobs: int | None = None,
        progress: Progress = unwatched,
    ) -> Iterator[Identification | InputError]:
        """`identify` each clip, in order, on all cores. A bad clip yields its error."""
        return identification.identify_many([self], clips, top=top, jobs=jobs, progress=progress)

    def overlaps(
        self, *, jobs: int | None = None, progress: Progress = unwatched
    ) -> Iterator[tuple[Entry, tuple[Match, ...]]]:
        """Each entry that has a fingerprint, with its matches among the others."""
        return identification.overlaps(self, jobs, progress)

    def similar(
        self,
        query: "AnyPath | Fingerprint",
        *,
        measure: str = DEFAULT_MEASURE,
        top: int = DEFAULT_TOP,
        progress: Progress = unwatched,
    ) -> Sequence[Resemblance]:
        """The videos whose colours run most like the query's, copies or not."""
        from vidsim.fingerprints.extraction import fingerprint

        corpus, tally = self.corpus, Tally([1, 1], progress)
        made = fingerprint(query, self.config, progress=tally.part(0))
        others = (other for _, other in corpus.fingerprints(tally.part(1)))
        return similar(others, made, measure=measure, delta=self.config.measures.delta, top=top)

    def ignore(self, a: Entry | AnyPath, b: Entry | AnyPath) -> None:
        """Record that two videos are not duplicates, whatever they come to be called."""
        contents = self._fingerprinted(a)[1], self._fingerprinted(b)[1]
        with self._catalogue.transaction():
            self._catalogue.ignore(*contents)

    def is_ignored(self, a: Entry, b: Entry) -> bool:
        """Whether `ignore` was given these two, or files with the same contents."""
        if a.info is None or b.info is None:
            return False
        return self._catalogue.is_ignored(a.info.content_id, b.info.content_id)

    def remove(
        self, paths: AnyPath | Iterable[AnyPath], *, progress: Progress = unwatched
    ) -> removal.Removal:
        """Forget files and folders. No video file is touched."""
        with self._changing(None, progress):
            return removal.remove(self._catalogue, _several(paths))

    def prune(self, *, dry_run: bool = False, progress: Progress = unwatched) -> removal.Removal:
        """Forget the files that have been deleted, but not those of a drive that is away."""
        if dry_run:
            return removal.prune(self._catalogue, dry_run=True)
        with self._changing(None, progress):
            return removal.prune(self._catalogue, dry_run=False)

    def relocate(self, old: AnyPath, new: AnyPath) -> relocation.Relocation:
        """Tell the library that what was at `old` is now at `new`."""
        with self._changing(None, unwatched):
            return relocation.relocate(self._catalogue, old, new)

    def merge(self, other: AnyPath, *, progress: Progress = unwatched) -> merging.Merger:
        """Add the entries of the library at `other`, which is left as it is."""
        with Library(other) as source:
            if source.path.samefile(self.path):
                raise LibraryError(other, "a library cannot be merged into itself")
            source._require(self.config.fingerprint, str(self.path))
            with self._changing(None, progress) as copying:
                return merging.merge(self._catalogue, source._catalogue, copying)

    def info(self) -> inspection.Summary:
        """Sum the library up."""
        return inspection.summarise(self._catalogue)

    def check(
        self, *, jobs: int | None = None, progress: Progress = unwatched
    ) -> inspection.Checkup:
        """Verify all that is stored, and rebuild the search index from it."""
        tally = Tally([1, 1], progress)
        with self._catalogue.sole_writer():
            checkup = inspection.verify(self._catalogue, tally.part(0))
            self._catalogue.search_index().rebuild(jobs=jobs, progress=tally.part(1))
        return checkup

    @contextmanager
    def _changing(self, jobs: int | None, progress: Progress) -> Iterator[Progress]:
        """Hold the writer's lock, and in the end bring the search index up to date."""
        tally = Tally([1 - _SEARCH_SHARE, _SEARCH_SHARE], progress)
        with self._catalogue.sole_writer():
            yield tally.part(0)
            tally(0, 1)
            self._catalogue.search_index().update(jobs=jobs, progress=tally.part(1))
        tally(1, 1)

    def _fingerprinted(self, video: Entry | AnyPath) -> tuple[Entry, str]:
        """A video's entry and content id."""
        entry = video if isinstance(video, Entry) else self.entry(video)
        if entry is None:
            raise InputError(str(video), "not in the library; add it with `vidsim index`")
        if entry.info is None:
            raise InputError(entry.path, f"it could not be indexed: {entry.cause}")
        return entry, entry.info.content_id

    def _require(self, settings: FingerprintSettings, whose: str) -> None:
        if differences := self._catalogue.settings.differences(settings):
            cause = f"this library was made with other settings than {whose}: {differences}"
            raise LibraryError(self.path, cause)


def _several(paths: AnyPath | Iterable[AnyPath]) -> Iterable[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths
