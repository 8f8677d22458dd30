"""Decide whether a file with its keeper's picture holds anything that the keeper does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vidsim.duplicates import closeup, footage
from vidsim.duplicates.inspection import Case, inspect
from vidsim.duplicates.model import Copy
from vidsim.errors import InputError
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.library.tally import Tally
from vidsim.progress import Progress
from vidsim.workers import pool

_WITHIN = {"inset", "extracted"}


def judge(
    pairs: Sequence[tuple[Entry, Copy]], library: Library, *, jobs: int | None, progress: Progress
) -> list[Copy]:
    """Each (keeper, copy)'s copy, with the reasons that the two files give to hold it back.

    One that has reasons already is left as it is.
    """
    copies = [copy for _, copy in pairs]
    cases: dict[int, Case] = {}
    for number, (keeper, copy) in enumerate(pairs):
        if copy.reasons or copy.entry.checksum == keeper.checksum:
            continue
        ours, theirs = library.fingerprint(copy.entry), library.fingerprint(keeper)
        if reasons := tuple(
            _from_fingerprints(keeper, copy, *footage.unshared(ours, theirs, copy.match))
        ):
            copies[number] = replace(copy, reasons=reasons)
            continue
        moments = tuple(closeup.still_moments(ours.thumbnails))
        if moments or copy.entry.cause or ours.info.tracks:
            cases[number] = Case(
                copy=copy.entry, keeper=keeper, match=copy.match, still_moments=moments
            )
    numbers = list(cases)
    tally = Tally([case.copy.duration for case in cases.values()], progress)
    for position, outcome in pool.run(inspect, cases.values(), jobs=jobs, progress=tally):
        if isinstance(outcome, InputError):
            outcome = (f"it could not be compared ({outcome})",)
        copies[numbers[position]] = replace(copies[numbers[position]], reasons=outcome)
        tally(position, 1)
    return copies


def _from_fingerprints(keeper: Entry, copy: Copy, extra: float, lacking: float) -> Iterator[str]:
    """`extra` is the seconds of footage that only the copy has, and `lacking` only the keeper."""
    match = copy.match
    if keeper.cause:
        yield "the keeper is damaged"
    if extra > footage.SPARE_SECONDS:
        yield f"it has {extra:.1f} s of footage that the keeper lacks"
    elif copy.entry.cause:
        return  # Its bytes decide.
    elif match.verdict != "same":
        yield f"it is a shorter cut, without {lacking:.1f} s of the keeper"
    elif all(segment.time_uncertain for segment in match.segments):
        yield "it is too still to be sure that it is the same recording"
    elif not footage.runs_in_step(match):
        yield "it is cut differently, or runs at another speed"
    if footage.edits(match) & _WITHIN:
        yield "one of the two shows it within another picture"
