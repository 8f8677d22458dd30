"""Sort a library into groups of duplicates."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from vidsim.duplicates.judging import judge
from vidsim.duplicates.keeper import Contest
from vidsim.duplicates.model import Copy, Group, Survey
from vidsim.duplicates.overlaps import overlaps_of
from vidsim.duplicates.pairs import Pairs
from vidsim.duplicates.standing import Standing
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.library.stamp import Stamp
from vidsim.progress import Progress, Tally, unwatched


def dedupe(
    library: Library,
    *,
    keep_in: Iterable[str | os.PathLike[str]] = (),
    overlaps: bool = False,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Survey:
    """Find the library's duplicates and, on request, its overlaps. Changes nothing.

    A file in one of the `keep_in` folders is preferred as a keeper, and is never a duplicate.
    """
    standing = Standing(library, keep_in)
    tally = Tally([7, 3], progress)
    pairs = Pairs(library, jobs=jobs, progress=tally.part(0))
    sorter = _Sorter(library, pairs, standing, jobs)
    groups = sorter.groups(tally.part(1))
    groups.sort(key=lambda group: (-group.space, group.keep.path))
    found = overlaps_of(pairs, standing, groups) if overlaps else []
    return Survey(groups=tuple(groups), overlaps=tuple(found))


class _Sorter:
    """Groups are first drafted with every copy held, and the copies are then judged."""

    def __init__(
        self, library: Library, pairs: Pairs, standing: Standing, jobs: int | None
    ) -> None:
        self._library = library
        self._pairs = pairs
        self._standing = standing
        self._jobs = jobs

    def groups(self, progress: Progress) -> list[Group]:
        tally = Tally([2, 3], progress)
        drafts = list(self._drafts(self._pairs.entries.values(), tally.part(0)))
        groups = latest = self._judged(drafts, tally.part(1))
        # Files that differ from their keeper may be duplicates of each other, as two of one dub.
        while drafts := [draft for group in latest for draft in self._drafts_among_held(group)]:
            latest = self._judged(drafts, unwatched)
            groups = groups + [replace(group, held=()) for group in latest if group.duplicates]
        spare = {copy.entry for group in groups for copy in group.duplicates}
        groups = [
            replace(group, held=tuple(copy for copy in group.held if copy.entry not in spare))
            for group in groups
        ]
        return [
            group
            for group in groups
            if group.duplicates or not all(self._standing.is_gone(c.entry) for c in group.held)
        ]

    def _drafts_among_held(self, group: Group) -> Iterator[Group]:
        held = [copy.entry for copy in group.held if not self._standing.doubt(copy.entry)]
        movable = any(not self._standing.obstacles(entry) for entry in held)
        return self._drafts(held if movable else [], unwatched, near_only=True)

    def _drafts(
        self, entries: Collection[Entry], progress: Progress, *, near_only: bool = False
    ) -> Iterator[Group]:
        free = set(entries)
        for seed in entries:
            while seed in free:
                draft = self._draft(seed, free, near_only)
                free -= {draft.keep, *(copy.entry for copy in draft.held)}
                progress(1 - len(free) / len(entries))
                if draft.held:
                    yield draft

    def _draft(self, seed: Entry, free: set[Entry], near_only: bool) -> Group:
        """Go from a file to the best that matches it, until one is the best among its matches."""
        anchor, tried = seed, {seed}
        while True:
            rivals = self._matching(anchor, free, near_only)
            contest = Contest(anchor, rivals, self._pairs)
            winner, reason = contest.winner(self._library.config.dedupe.keep, self._standing)
            if winner in tried:
                break
            anchor = winner
            tried.add(anchor)
        if winner != anchor:
            reason = "none of the others is clearly better"
        copies = [
            Copy(entry=entry, match=match, reasons=self._obstacles(entry, anchor, rivals))
            for entry in sorted(rivals, key=lambda entry: entry.path)
            if (match := self._pairs.match(entry, anchor))
        ]
        return Group(keep=anchor, reason=reason, duplicates=(), held=tuple(copies))

    def _matching(self, anchor: Entry, free: set[Entry], near_only: bool) -> list[Entry]:
        """The free files that match the anchor directly.

        `near_only` tries only those that the search paired with it, so that a crowd of files
        that all differ a little is not compared each with each.
        """

        def matches(entry: Entry) -> bool:
            return entry in free and self._pairs.match(entry, anchor) is not None

        if near_only:
            return list(filter(matches, self._pairs.neighbours(anchor)))
        return self._pairs.reach(anchor, matches)[1:]

    def _obstacles(self, entry: Entry, keeper: Entry, group: list[Entry]) -> tuple[str, ...]:
        reasons = self._standing.obstacles(entry)
        if not reasons and (doubt := self._standing.doubt(keeper)):
            reasons.append(f"the keeper is in doubt ({doubt})")
        if _may_be_one_file(entry, keeper):
            reasons.append("it looks like the keeper itself, by a link or a second mount")
        if other := next(
            (o for o in group if o != entry and self._library.is_ignored(entry, o)), None
        ):
            reasons.append(f"you marked it as no duplicate of {other.path}")
        return tuple(reasons)

    def _judged(self, drafts: list[Group], progress: Progress) -> list[Group]:
        judged = iter(judge(drafts, self._library, self._pairs, jobs=self._jobs, progress=progress))
        groups = []
        for draft in drafts:
            copies = list(islice(judged, len(draft.held)))
            duplicates = tuple(copy for copy in copies if not copy.reasons)
            held = tuple(copy for copy in copies if copy.reasons)
            groups.append(replace(draft, duplicates=duplicates, held=held))
        return groups


def _may_be_one_file(a: Entry, b: Entry) -> bool:
    """Two copies of a file do not also share its inode and the instant of its last change."""
    ours, theirs = Stamp.at(a.path), Stamp.at(b.path)
    return bool(ours and theirs and ours.is_untouched(theirs) and ours.inode == theirs.inode)
