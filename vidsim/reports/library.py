"""Text and records for the commands that look after a library."""

import json
import os
from dataclasses import asdict

from vidsim.library.entry import Entry
from vidsim.library.indexing import IndexReport
from vidsim.library.inspection import Summary
from vidsim.library.merging import Merger
from vidsim.reports import text

ENTRY_COLUMNS = ("path", "status", "duration", "size", "width", "height", "codec", "quick", "cause")
ENTRY_HEADER = text.dim(f"{'Status':7}  {'Length':>8}  {'Picture':>9}  {'Size':>8}  File")
_STATUS_COLOURS = {
    "ok": text.green,
    "partial": text.yellow,
    "failed": text.red,
    "missing": text.yellow,
}


def entry_record(entry: Entry) -> dict[str, object]:
    """The `ENTRY_COLUMNS`, and the links."""
    info = entry.info
    return {
        "path": entry.path,
        "status": entry.status,
        "duration": entry.duration,
        "size": entry.stamp.size,
        "width": info and info.width,
        "height": info and info.height,
        "codec": info and info.codec,
        "quick": entry.quick,
        "cause": entry.cause,
        "links": entry.links,
    }


def entry_line(entry: Entry) -> str:
    """A row under `ENTRY_HEADER`. The columns are fixed, so that a long list starts at once."""
    status = _STATUS_COLOURS[entry.status](f"{entry.status:7}")
    length = text.clock(entry.duration) if entry.info else "-"
    picture = f"{entry.info.width}x{entry.info.height}" if entry.info else "-"
    notes = [
        *(["quick"] if entry.quick else []),
        *([text.safe(entry.cause)] if entry.cause else []),
        *(f"also {text.name(link)}" for link in entry.links),
    ]
    size = text.size(entry.stamp.size)
    line = f"{status}  {length:>8}  {picture:>9}  {size:>8}  {text.name(entry.path)}"
    return f"{line}  {text.dim('(' + '; '.join(notes) + ')')}" if notes else line


def index_lines(report: IndexReport, library: str) -> list[str]:
    """What a run of `index` did, and what to do about the rest."""
    made = report.added + report.updated
    headline = "nothing new"
    if made:
        length = f" ({text.clock(report.duration)})" if report.duration else ""
        headline = f"indexed {text.count(made, 'video')}{length}"
    others = _figures(
        added=report.added if report.updated else 0,
        updated=report.updated,
        moved=report.moved,
        unchanged=report.unchanged,
        failed=report.failed,
        missing=report.missing,
    )
    lines = [f"{text.name(library)}{os.sep}: {headline}{others and '; ' + others}."]
    if report.missing:
        lines.append(
            "Missing videos still match. `vidsim relocate` follows them to a new place, "
            "and `vidsim prune` forgets them."
        )
    return lines


def merger_line(merger: Merger) -> str:
    figures = _figures(added=merger.added, updated=merger.updated, unchanged=merger.unchanged)
    return f"Merged {text.name(merger.source)}: {figures or 'it is empty'}."


def summary_lines(summary: Summary) -> list[str]:
    odd = _figures(
        partial=summary.partial, failed=summary.failed, missing=summary.missing, quick=summary.quick
    )
    folders = [
        f"{text.safe(root.path)} ({text.count(root.videos, 'video')}"
        f"{', ' + text.yellow('looks unplugged') if root.unplugged else ''})"
        for root in summary.roots
    ]
    settings = [f"{name} = {json.dumps(value)}" for name, value in asdict(summary.settings).items()]
    facts = {
        "Library": [text.safe(summary.path)],
        "Size": [f"{text.size(summary.library_bytes)}, format {summary.format}"],
        "Videos": [f"{summary.videos:,}{odd and f' ({odd})'}"],
        "Footage": [f"{text.clock(summary.duration)} in {text.size(summary.video_bytes)}"],
        "Folders": folders,
        "Settings": settings,
    }
    return text.table(
        ("" if number else text.dim(label), value)
        for label, values in facts.items()
        for number, value in enumerate(values)
    )


def _figures(**counts: int) -> str:
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
