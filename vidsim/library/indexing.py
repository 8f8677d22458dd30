"""Bring a catalogue up to date with files and folders."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from vidsim.errors import InputError
from vidsim.library.batching import batched
from vidsim.library.catalogue import Catalogue
from vidsim.library.entry import Entry
from vidsim.library.intake import Intake, Order
from vidsim.library.paths import AnyPath, canonical, is_deleted, is_within
from vidsim.library.recognition import File, Recogniser
from vidsim.library.record import Record
from vidsim.library.roots import Roots
from vidsim.library.stamp import Stamp
from vidsim.library.walk import Walk
from vidsim.progress import Progress, Tally
from vidsim.workers import pool

_SEARCHABLE_AFTER = 600
"""Seconds between updates of the search index during a run, so that `identify` stays quick."""


@dataclass(frozen=True)
class Problem:
    """What is wrong with one file or folder."""

    path: str
    cause: str
    failed: bool
    """False for a mere warning."""

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@dataclass(kw_only=True)
class IndexReport:
    """What a run of `index` did. Each number counts files."""

    added: int = 0
    updated: int = 0
    """Fingerprinted again: they had changed, or had only a quick or partial fingerprint."""
    moved: int = 0
    unchanged: int = 0
    failed: int = 0
    skipped: int = 0
    """They failed in an earlier run, and have not changed."""
    missing: int = 0
    """Entries under the given paths whose files were not there. They are kept."""
    duration: float = 0.0
    """Seconds of video that were fingerprinted."""
    problems: list[Problem] = field(default_factory=list)


class Indexer:
    """One run of `index`: `survey` the paths, `read` what needs reading, then `finish`."""

    def __init__(
        self, catalogue: Catalogue, intake: Intake, retry: bool, notify: Callable[[Problem], None]
    ) -> None:
        self._catalogue = catalogue
        self._intake = intake
        self._retry = retry
        self._notify = notify
        self._report = IndexReport()
        self._known: dict[str, tuple[int, str]] = {}
        self._met: set[str] = set()
        self._unread: list[File] = []
        self._searchable = time.monotonic()
        self._recogniser: Recogniser

    def survey(self, paths: Iterable[AnyPath], walk: Walk) -> None:
        """Walk the paths, and deal with every file that need not be opened."""
        files = self._unfamiliar_files(paths, walk)
        with self._catalogue.transaction():
            self._catalogue.set_roots(self._catalogue.roots() | walk.roots)
            drives = Roots(self._catalogue).on_other_drives(file.paths[0] for file in files)
            self._catalogue.set_roots(self._catalogue.roots() | drives)
        self._recogniser = Recogniser(self._catalogue, files)
        with self._catalogue.transaction():
            for file in files:
                entry = self._recogniser.untouched(file)
                if entry and self._suffices(entry):
                    self._keep(entry, file)
                else:
                    self._unread.append(file)

    def read(self, jobs: int | None, scheduler: str | None, progress: Progress) -> None:
        """Read the rest in workers, biggest first so that no core is left with a long tail."""
        files = sorted(self._unread, key=lambda file: (-file.stamp.size, file.paths))
        known = {size: self._known_checksums(size) for size in {file.stamp.size for file in files}}
        orders = [Order(file.paths[0], known[file.stamp.size]) for file in files]
        tally = Tally([file.stamp.size for file in files], progress)
        outcomes = pool.run(self._intake, orders, jobs=jobs, scheduler=scheduler, progress=tally)
        with batched(partial(self._commit, jobs)) as commit, closing(outcomes):
            for position, outcome in outcomes:
                commit((files[position], outcome))
                if isinstance(outcome, InputError):
                    self._tell(Problem(orders[position].path, outcome.cause, failed=True))
                elif isinstance(outcome, Record) and outcome.info.damage:
                    self._tell(Problem(orders[position].path, outcome.info.damage, failed=False))
                tally(position, 1)

    def finish(self) -> IndexReport:
        """Count what is missing, and forget replaced fingerprints and links that are gone."""
        unmet = {self._known[path][0] for path in self._known.keys() - self._met}
        entries = list(filter(None, map(self._catalogue.entry, unmet)))
        self._report.missing = sum(entry.missing for entry in entries)
        with self._catalogue.transaction():
            for entry in entries:
                gone = (link for link in entry.links if is_deleted(link))
                self._catalogue.unname(entry.id, () if entry.missing else gone)
            if self._unread:
                self._catalogue.sweep()
        return self._report

    def _unfamiliar_files(self, paths: Iterable[AnyPath], walk: Walk) -> list[File]:
        """The files that are not simply as they were. This loop is all that most runs do."""
        names: dict[Stamp, list[str]] = defaultdict(list)
        unchanged: dict[Stamp, int] = {}
        for given in paths:
            top = canonical(given)
            known = self._catalogue.sound_stamps(top, quick=self._intake.quick)
            self._known |= known
            met, errors = len(self._met), len(walk.errors)
            for path, stamp in walk.under(given):
                self._met.add(path)
                video, stored = known.get(path, (0, ""))
                if stored == str(stamp):
                    unchanged[stamp] = video
                else:
                    names[stamp].append(path)
            for error in walk.errors[errors:]:
                self._tell(Problem(error.path, error.cause, failed=True))
            if (met, errors) == (len(self._met), len(walk.errors)) and os.path.isdir(top):
                self._warn_if_empty(given, top, unplugged=bool(known))
        self._report.unchanged = len(unchanged.keys() - names.keys())
        return [
            File(stamp, tuple(sorted(set(paths), key=lambda path: (os.path.islink(path), path))))
            for stamp, paths in names.items()
        ]

    def _warn_if_empty(self, given: AnyPath, top: str, *, unplugged: bool) -> None:
        if not any(is_within(path, top) for path in self._met):
            cause = "no videos found in this folder"
            if unplugged:
                cause += "; its entries are kept, in case its drive is unplugged"
            self._tell(Problem(os.fspath(given), cause, failed=False))

    def _suffices(self, entry: Entry) -> bool:
        """Whether this run could make nothing better of the entry's bytes."""
        if entry.info and entry.is_saved_fingerprint:
            return True
        if entry.quick and not self._intake.quick:
            return False
        return not (self._retry and entry.cause)

    def _known_checksums(self, size: int) -> frozenset[str]:
        contents = self._recogniser.contents(size)
        return frozenset(digest for digest, entry in contents.items() if self._suffices(entry))

    def _commit(
        self, jobs: int | None, batch: list[tuple[File, Record | str | InputError]]
    ) -> None:
        with self._catalogue.transaction():
            for file, outcome in batch:
                if isinstance(outcome, Record):
                    self._store_new(file, outcome)
                elif isinstance(outcome, str):
                    self._store_known(file, outcome)
                else:
                    self._fail(file, outcome.cause)
        if time.monotonic() - self._searchable > _SEARCHABLE_AFTER:
            self._catalogue.search_index().update(jobs=jobs)
            self._searchable = time.monotonic()

    def _store_new(self, file: File, record: Record) -> None:
        owner = self._recogniser.owner(file, record.checksum)
        now = Stamp.at(file.paths[0])
        if now is None or not now.is_untouched(file.stamp):
            record = replace(record, checksum=None)  # It may not be of the bytes that were decoded.
        self._report.duration += record.info.duration
        self._add(file, record, owner)

    def _store_known(self, file: File, checksum: str) -> None:
        owner = self._recogniser.owner(file, checksum)
        twin = self._recogniser.contents(file.stamp.size)[checksum]
        if owner and self._suffices(owner):
            self._keep(owner, file)
        elif record := self._catalogue.record(twin.id):
            self._add(file, record, owner)
        else:
            raise self._catalogue.damaged(f"the fingerprint of {twin.path}")

    def _add(self, file: File, record: Record, owner: Entry | None) -> None:
        if owner or any(entry.info for entry in self._recogniser.named(file)):
            self._report.updated += 1
        else:
            self._report.added += 1
        self._rename(owner, self._catalogue.add(file.stamp, record), file)

    def _keep(self, entry: Entry, file: File) -> None:
        """Bring an entry's stamp and names up to date."""
        paths = self._recogniser.paths(file)
        if entry.info is None:
            self._report.skipped += 1
        elif paths.isdisjoint(entry.paths):
            self._report.moved += 1
        else:
            self._report.unchanged += 1
        self._recogniser.claim(entry)
        if entry.stamp != file.stamp or paths != set(entry.paths):
            self._catalogue.restamp(entry.id, file.stamp)
            self._rename(entry, entry.id, file)

    def _fail(self, file: File, cause: str) -> None:
        """Record a failure, unless the file has gone or its fingerprint probably still holds."""
        self._report.failed += 1
        formers = self._recogniser.formers(file)
        if os.path.exists(file.paths[0]) and not any(
            entry.info and entry.stamp[:2] == file.stamp[:2] for entry in formers
        ):
            owner = self._recogniser.owner(file, None)
            self._rename(owner, self._catalogue.add_failure(file.stamp, cause), file)

    def _rename(self, former: Entry | None, video: int, file: File) -> None:
        """Make a file's names those of `video`, and leave its former entry no others."""
        if former:
            self._recogniser.claim(former)
            self._catalogue.unname(former.id, former.paths)
        self._catalogue.name(video, self._recogniser.paths(file))

    def _tell(self, problem: Problem) -> None:
        self._report.problems.append(problem)
        self._notify(problem)
