"""Look clips, or a library's own videos, up in libraries. The workers do all that is heavy."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vidsim.config.settings import Config, FingerprintSettings
from vidsim.errors import InputError
from vidsim.library.catalogue import Catalogue, GoneError
from vidsim.library.entry import Entry
from vidsim.library.paths import AnyPath
from vidsim.library.ranking import ranked
from vidsim.progress import Progress, Tally, unwatched
from vidsim.results import Identification, Match
from vidsim.workers.ordered import in_order

if TYPE_CHECKING:
    from vidsim.fingerprints.model import Fingerprint
    from vidsim.library.corpus import LibraryCorpus
    from vidsim.library.library import Library


def identify_many(
    libraries: Sequence["Library"],
    clips: Iterable[AnyPath],
    *,
    top: int = 0,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Iterator[Identification | InputError]:
    """Look each clip up in all of the libraries at once, and answer in the clips' order."""
    task = _Identify([_Shard(library.path, library.config) for library in libraries], top)
    paths = [os.fspath(clip) for clip in clips]
    return in_order(task, paths, [1] * len(paths), jobs, progress)


def identify(
    shards: Sequence[tuple["LibraryCorpus", Config]],
    clip: "AnyPath | Fingerprint",
    *,
    top: int,
    threads: int | None = None,
    progress: Progress,
) -> Identification:
    """Look one clip up in this process. It is decoded once for each set of settings."""
    from vidsim.fingerprints.extraction import fingerprint

    tally = Tally([1] * 2 * len(shards), progress)
    queries: dict[FingerprintSettings, Fingerprint] = {}
    matches: list[Match] = []
    for number, (corpus, config) in enumerate(shards):
        decoding, searching = tally.part(2 * number), tally.part(2 * number + 1)
        source = queries.get(config.fingerprint, clip)
        query = fingerprint(source, config, threads=threads, still=True, progress=decoding)
        queries[config.fingerprint] = query
        decoding(1)
        matches += corpus.matches(query, config, top=top, progress=searching)
    return Identification(
        query=query.path,
        duration=query.info.duration,
        matches=ranked(matches, top),
        damage=query.info.damage,
    )


def overlaps(
    library: "Library", jobs: int | None, progress: Progress
) -> Iterator[tuple[Entry, tuple[Match, ...]]]:
    """Each fingerprinted entry, with its accepted matches among the others."""
    entries = [entry for entry in library.list() if entry.info]
    task = _Overlap(_Shard(library.path, library.config))
    outcomes = in_order(task, entries, [entry.duration for entry in entries], jobs, progress)
    for entry, outcome in zip(entries, outcomes, strict=True):
        if isinstance(outcome, InputError):
            raise outcome
        yield entry, outcome


@dataclass
class _Shard:
    """A library that each worker opens once."""

    folder: Path
    config: Config

    @cached_property
    def corpus(self) -> "LibraryCorpus":
        from vidsim.library.corpus import LibraryCorpus

        return LibraryCorpus(Catalogue(self.folder))


@dataclass
class _Identify:
    shards: Sequence[_Shard]
    top: int

    def __call__(self, clip: str, *, threads: int, progress: Progress) -> Identification:
        shards = [(shard.corpus, shard.config) for shard in self.shards]
        return identify(shards, clip, top=self.top, threads=threads, progress=progress)


@dataclass
class _Overlap:
    shard: _Shard

    def __call__(self, entry: Entry, *, threads: int, progress: Progress) -> tuple[Match, ...]:
        corpus = self.shard.corpus
        try:
            query = corpus.fingerprint(entry)
        except GoneError:
            return ()
        return corpus.matches(query, self.shard.config, without=entry.id, progress=progress)
