"""Which videos of a library show the same picture, from the search index and never all pairs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from vidsim import comparison
from vidsim.arrays import Floats, Ints
from vidsim.duplicates import footage
from vidsim.features.thumbnails import Thumbnails
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.locate.corpus import Corpus, MemoryCorpus
from vidsim.locate.locator import locate
from vidsim.locate.segment import Finding, Segment
from vidsim.locate.signposts import PLACE_BITS
from vidsim.progress import Progress, Tally
from vidsim.results import Match

ALIKE = 0.85
"""The share of both videos that must match for a pair to be listed in a group, not as an overlap.

It decides only where a pair is listed: a file with footage of its own is never moved.
"""
CROWD = 4
"""Copies enough to fill each other's search results, and so to hide further ones."""
_OPPOSITES = {"cropped": "extended", "inset": "extracted", "bars": "unbarred"}
_OPPOSITES |= {opposite: edit for edit, opposite in _OPPOSITES.items()}
_POSTS_A_COPY = 3  # About how many signposts of one copy lie near a vector of another.


class Pairs:
    """The matches among a library's videos. Those that the search missed are made on request."""

    def __init__(self, library: Library, *, jobs: int | None, progress: Progress) -> None:
        self._library = library
        self.entries = {entry.path: entry for entry in library.list() if entry.info}
        self.found: dict[tuple[Entry, Entry], Match] = {}
        """What the search found, by query and reference."""
        self._asked: dict[tuple[Entry, Entry], Match | None] = {}
        self._differences: dict[tuple[Entry, Entry], footage.Difference] = {}
        self._neighbours: dict[Entry, set[Entry]] = defaultdict(set)
        self._twins: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            self._twins[entry.checksum].append(entry)
        tally = Tally([9, 1], progress)
        for query, matches in library.overlaps(jobs=jobs, progress=tally.part(0)):
            for match in matches:
                self._note(query.path, match)
        self._look_past_crowds(tally.part(1))

    def neighbours(self, entry: Entry) -> set[Entry]:
        """The videos known to show the same picture."""
        return self._neighbours[entry].union(self._twins[entry.checksum]) - {entry}

    def reach(self, start: Entry, admits: Callable[[Entry], bool]) -> list[Entry]:
        """`start`, and the admitted videos to which a path of admitted neighbours leads."""
        members, met = [start], {start}
        for member in members:
            new = self.neighbours(member) - met
            met |= new
            members.extend(filter(admits, sorted(new, key=lambda entry: entry.path)))
        return members

    def match(self, query: Entry, reference: Entry) -> Match | None:
        """How two videos match directly, if they show the same picture."""
        pair = query, reference
        if pair not in self._asked:
            match = self.direct(query, reference)
            self._asked[pair] = match if match and is_alike(query, reference, match) else None
        return self._asked[pair]

    def difference(self, query: Entry, reference: Entry) -> footage.Difference | None:
        """How two videos that `match` differ. None if they are the same, byte for byte."""
        pair = query, reference
        match = self.match(*pair)
        if match is None or query.checksum == reference.checksum:
            return None
        if pair not in self._differences:
            ours, theirs = (self._library.fingerprint(entry).thumbnails for entry in pair)
            self._differences[pair] = footage.difference(ours, theirs, match)
        return self._differences[pair]

    def direct(self, query: Entry, reference: Entry) -> Match | None:
        """Whatever two videos share, unless the user has said to ignore it."""
        if query == reference or self._library.is_ignored(query, reference):
            return None
        twins = query.checksum == reference.checksum
        if not twins and (match := self.found.get((query, reference))):
            return match
        ours, theirs = self._library.fingerprint(query), self._library.fingerprint(reference)
        if twins:  # Even if they show nothing that the locator can hold on to.
            return comparison.match(ours, theirs, _whole(query.duration))
        if back := self.found.get((reference, query)):
            return comparison.match(ours, theirs, _turned(back))
        corpus = MemoryCorpus([theirs.thumbnails])
        findings = locate(ours.thumbnails, corpus, self._library.config.match)
        accepted = [finding for finding in findings if finding.accepted]
        return comparison.match(ours, theirs, accepted[0]) if accepted else None

    def _note(self, path: str, match: Match) -> None:
        query, reference = self.entries.get(path), self.entries.get(match.reference)
        if query and reference:  # An `index` that is running may have added either.
            self.found[query, reference] = match
            if is_alike(query, reference, match):
                self._neighbours[query].add(reference)
                self._neighbours[reference].add(query)

    def _look_past_crowds(self, progress: Progress) -> None:
        """Search again for each large set of copies, until it has no more to find."""
        seen: set[Entry] = set()
        for entry in self.entries.values():
            known = CROWD - 1
            while entry not in seen:
                crowd = self.reach(entry, lambda other: True)
                if len(crowd) > known:
                    known = len(crowd)
                    self._search_past(max(crowd, key=_as_query), crowd)
                else:
                    seen.update(crowd)
                    progress(len(seen) / len(self.entries))

    def _search_past(self, entry: Entry, crowd: Iterable[Entry]) -> None:
        library = self._library
        query = library.fingerprint(entry)
        corpus = _Without(library.corpus, [member.id for member in crowd])
        for finding in locate(query.thumbnails, corpus, library.config.match):
            if finding.accepted and (other := library.entry(finding.video)):
                self._note(entry.path, comparison.match(query, library.fingerprint(other), finding))


def is_alike(query: Entry, reference: Entry, match: Match) -> bool:
    """Whether two videos belong in one group. A broken download belongs with its whole."""
    return (
        match.verdict == "same"
        or min(match.query_coverage, match.reference_coverage) >= ALIKE
        or (match.verdict == "contained" and query.cause is not None)
        or (match.verdict == "contains" and reference.cause is not None)
    )


def _as_query(entry: Entry) -> tuple[bool, bool]:
    return not entry.quick, not entry.cause


def _turned(match: Match) -> Finding:
    """A match as its reference would have found it."""
    segments = [
        replace(
            segment,
            query_start=segment.reference_start,
            query_end=segment.reference_end,
            reference_start=segment.query_start,
            reference_end=segment.query_end,
            speed=1 / (segment.speed or 1),
            edits=tuple(_OPPOSITES.get(edit, edit) for edit in segment.edits),
        )
        for segment in sorted(match.segments, key=lambda segment: segment.reference_start)
    ]
    return Finding(video=0, score=match.score, accepted=True, segments=tuple(segments))


def _whole(duration: float) -> Finding:
    segment = Segment(
        query_start=0.0, query_end=duration, reference_start=0.0, reference_end=duration
    )
    return Finding(video=0, score=1.0, accepted=True, segments=(segment,))


class _Without:
    """A corpus as it would be without some of its videos."""

    def __init__(self, corpus: Corpus, videos: Collection[int]) -> None:
        self._corpus = corpus
        self._videos = list(videos)

    def search(self, vectors: Floats, k: int) -> tuple[Floats, Ints]:
        similarities, keys = self._corpus.search(vectors, k + _POSTS_A_COPY * len(self._videos))
        keys = np.where(np.isin(keys >> PLACE_BITS, self._videos), -1, keys)
        first = np.argsort(keys < 0, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(similarities, first, 1), np.take_along_axis(keys, first, 1)

    def size(self) -> int:
        return self._corpus.size()

    def thumbnails(self, video: int) -> Thumbnails:
        return self._corpus.thumbnails(video)
