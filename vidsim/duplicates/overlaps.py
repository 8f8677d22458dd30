"""The videos that share footage without being the same video."""

from collections.abc import Iterable

from vidsim.duplicates.model import Group, Overlap
from vidsim.duplicates.pairs import Pairs
from vidsim.duplicates.standing import Standing
from vidsim.library.entry import Entry


def overlaps_of(pairs: Pairs, standing: Standing, groups: Iterable[Group]) -> list[Overlap]:
    """One for each pair, in order of path. A keeper stands for its duplicates."""
    keepers: dict[Entry, Entry] = {}
    listed: set[frozenset[Entry]] = set()
    for group in groups:
        keepers |= {copy.entry: group.keep for copy in group.duplicates}
        listed |= {frozenset((copy.entry, group.keep)) for copy in group.held}
    overlaps = []
    for found in pairs.found:
        query, reference = (keepers.get(entry, entry) for entry in found)
        pair = frozenset((query, reference))
        if len(pair) == 1 or pair in listed or any(map(standing.is_gone, pair)):
            continue
        if overlap := _overlap(pairs, query, reference):
            listed.add(pair)
            overlaps.append(overlap)
    return sorted(overlaps, key=lambda overlap: (overlap.query.path, overlap.reference.path))


def _overlap(pairs: Pairs, query: Entry, reference: Entry) -> Overlap | None:
    """With the shorter video as the query, so that a clip is "contained"."""
    if (query.duration, query.path) > (reference.duration, reference.path):
        query, reference = reference, query
    match = pairs.direct(query, reference)
    if match is None or match.verdict == "same":
        return None
    return Overlap(query=query, reference=reference, match=match)
