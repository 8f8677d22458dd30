"""The order in which matches are given."""

from collections.abc import Iterable

from vidsim.results import Match


def ranked(matches: Iterable[Match], top: int) -> tuple[Match, ...]:
    """Every accepted match, best first, and then near misses until there are `top` in all.

    A file that several libraries hold is given once.
    """
    best: dict[str, Match] = {}
    for match in sorted(matches, key=lambda m: (not m.accepted, -m.score, m.missing, m.reference)):
        if match.accepted or len(best) < top:
            best.setdefault(match.reference, match)
    return tuple(best.values())
