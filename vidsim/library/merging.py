"""Copy one library's entries into another."""

from dataclasses import dataclass, field
from itertools import islice

from vidsim.library.catalogue import Catalogue
from vidsim.library.entry import Entry
from vidsim.progress import Progress

_BATCH = 50
"""Entries for each commit. More are quicker, but keep readers waiting for longer."""


@dataclass(kw_only=True)
class Merger:
    """What `merge` took from one library. Each number counts entries."""

    source: str
    added: int = 0
    updated: int = 0
    """The source's entry replaced one that was failed, quick, or of an older file."""
    unchanged: int = 0
    conflicts: list[str] = field(default_factory=list)
    """Paths at which the two libraries hold different videos. Only one could be kept."""
    damaged: list[str] = field(default_factory=list)
    """Paths whose entries in the source were damaged, and were left out."""


def merge(target: Catalogue, source: Catalogue, progress: Progress) -> Merger:
    """Add all that `target` lacks. Doing it twice, or again after a kill, changes nothing more."""
    report = Merger(source=str(source.folder))
    with target.transaction():
        target.set_roots(target.roots() | source.roots())
        for pair in source.ignored():
            target.ignore(*pair)
    entries, total, done = source.entries(), source.count(), 0
    while batch := list(islice(entries, _BATCH)):
        with target.transaction():
            for entry in batch:
                _take(target, source, entry, report)
        done += len(batch)
        progress(done / max(done, total))
    with target.transaction():
        target.sweep()
    return report


def _take(target: Catalogue, source: Catalogue, entry: Entry, report: Merger) -> None:
    held = next(filter(None, map(target.entry_at, entry.paths)), None)
    differs = held is not None and held.checksum != entry.checksum
    if held and differs and held.info and entry.info:
        report.conflicts.append(entry.path)
    if held and _worth(held, differs) >= _worth(entry, differs):
        if not differs:
            target.name(held.id, [path for path in entry.paths if not target.entry_at(path)])
        report.unchanged += 1
        return
    if entry.info is None:
        video = target.add_failure(entry.stamp, entry.cause)
    elif record := source.record(entry.id):
        video = target.add(entry.stamp, record)
    else:
        report.damaged.append(entry.path)
        return
    target.name(video, entry.paths + (held.paths if held and not differs else ()))
    if held:
        report.updated += 1
    else:
        report.added += 1


def _worth(entry: Entry, differs: bool) -> tuple[int, ...]:
    """Of two entries for one path, the one to keep has the greater worth."""
    if differs:
        return entry.info is not None, entry.is_unchanged(), entry.stamp.mtime_ns
    return not entry.quick, entry.cause is None
