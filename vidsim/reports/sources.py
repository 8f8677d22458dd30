"""The library entries behind a clip's matches, and the edit that they rebuild."""

import math
from collections.abc import Iterator, Sequence

from vidsim.errors import InputError
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.reports.editlists import Cut
from vidsim.reports.timeline import Timeline
from vidsim.results import Identification


def holder(libraries: Sequence[Library], path: str) -> tuple[Library, Entry]:
    """The first library that has a fingerprint of a reference, and its entry there."""
    for library in libraries:
        entry = library.entry(path)
        if entry and entry.info:
            return library, entry
    raise InputError(path, "it has just been removed from the library")


def cuts(result: Identification, libraries: Sequence[Library]) -> Iterator[Cut]:
    """A cut for each accepted segment, in the order in which an editor would want them.

    That is files at hand before missing ones, and then the largest picture.
    """
    sources = []
    for match in result.matches:
        _, entry = holder(libraries, match.reference)
        if match.accepted and entry.info:
            absent = entry.missing or entry.is_saved_fingerprint
            sources.append(((absent, -entry.info.width * entry.info.height), match, entry.info))
    for _, match, info in sorted(sources, key=lambda source: source[0]):
        for segment, (first, _) in zip(match.segments, Timeline.of(match)[1].runs, strict=True):
            # Short of a named edit, a speed that is not quite 1 is only the error of the estimate.
            speed = segment.speed if "speed" in segment.edits else math.copysign(1, segment.speed)
            yield Cut(
                source=match.reference,
                info=info,
                source_start=first,
                start=segment.query_start,
                end=segment.query_end,
                speed=speed,
            )
