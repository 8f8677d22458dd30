"""Decide whether a file with its keeper's picture holds anything that the keeper does not."""

from collections.abc import Iterable
from dataclasses import replace

from vidsim.duplicates import closeup, footage
from vidsim.duplicates.inspection import Case, inspect
from vidsim.duplicates.model import Copy, Group
from vidsim.duplicates.pairs import Pairs
from vidsim.errors import InputError
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.progress import Progress, Tally
from vidsim.workers import pool

_WITHIN = {"inset", "extracted"}
_REFRAMINGS = {"cropped", "extended", "bars", "unbarred", "overlaid", "tilted"}


def judge(
    drafts: Iterable[Group], library: Library, pairs: Pairs, *, jobs: int | None, progress: Progress
) -> list[Copy]:
    """The drafts' copies in order, each with any reasons to hold it back."""
    copies = [(draft.keep, copy) for draft in drafts for copy in draft.held]
    tally = Tally([1] * 2 * len(copies), progress)
    reasons: dict[Entry, tuple[str, ...]] = {}
    cases = []
    for number, (keeper, copy) in enumerate(copies):
        outcome = copy.reasons or _from_fingerprints(keeper, copy, library, pairs)
        if isinstance(outcome, Case):
            cases.append(outcome)
        else:
            reasons[copy.entry] = outcome
        tally(number, 1)
    for position, found in pool.run(
        inspect, cases, jobs=jobs, progress=lambda n, share: tally(len(copies) + n, share)
    ):
        failed = (f"it could not be compared ({found})",)
        reasons[cases[position].copy] = failed if isinstance(found, InputError) else found
    return [replace(copy, reasons=reasons[copy.entry]) for _, copy in copies]


def _from_fingerprints(
    keeper: Entry, copy: Copy, library: Library, pairs: Pairs
) -> tuple[str, ...] | Case:
    """The reasons to hold a copy back, or else what is left to see in the files themselves."""
    difference = pairs.difference(copy.entry, keeper)
    if difference is None:
        return ()
    if keeper.cause:
        return ("the keeper is damaged",)
    case = Case(copy=copy.entry, keeper=keeper, match=copy.match, mapping=difference.mapping)
    if copy.entry.cause:
        return case
    motion = closeup.motion(library.fingerprint(copy.entry).thumbnails)
    if reason := _objection(copy, difference, frozen=closeup.is_frozen(motion)):
        return (reason,)
    return replace(case, still_moments=tuple(closeup.still_moments(motion)))


def _objection(copy: Copy, difference: footage.Difference, *, frozen: bool) -> str | None:
    match, edits = copy.match, footage.edits(copy.match)
    if difference.extra > footage.SPARE_SECONDS:
        return f"it has {difference.extra:.1f} s of footage that the keeper lacks"
    if match.verdict != "same" and difference.lacking > footage.SPARE_SECONDS:
        return f"it is a shorter cut, without {difference.lacking:.1f} s of the keeper"
    if frozen or all(segment.time_uncertain for segment in match.segments):
        return "it is too still to be sure that it is the same recording"
    if not footage.runs_in_step(match):
        return "it is cut differently, or runs at another speed"
    if edits & _WITHIN:
        return "one of the two shows it within another picture"
    if difference.mapping is None and not edits & _REFRAMINGS:
        return "it is framed differently"
    return None
