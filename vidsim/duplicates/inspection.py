"""Open two files with the same picture, and look for anything that one has and the other lacks.

This runs in a worker, since it decodes streams that indexing never touched.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from vidsim.arrays import Doubles, Floats
from vidsim.duplicates import closeup, footage, listening
from vidsim.duplicates.model import info_of
from vidsim.library.entry import Entry
from vidsim.library.walk import unreadable
from vidsim.progress import Progress, Tally
from vidsim.results import Match
from vidsim.video import sound, tracks
from vidsim.video.info import Track

_BLOCK = 1 << 20


@dataclass(frozen=True, kw_only=True, eq=False)
class Case:
    """A copy against which its fingerprint has raised nothing."""

    copy: Entry
    keeper: Entry
    match: Match
    mapping: Doubles | None
    still_moments: tuple[float, ...] = ()

    def __str__(self) -> str:
        return self.copy.path


def inspect(case: Case, *, threads: int, progress: Progress) -> tuple[str, ...]:
    """The reasons to hold the copy back. Raises InputError if a file cannot be read."""
    if case.copy.cause:
        if _is_start_of(case.copy.path, case.keeper.path, progress):
            return ()
        return ("it is damaged, so not all of it can be compared",)
    checks = (_picture, _sound, _subtitles)
    tally = Tally([1] * len(checks), progress)
    return tuple(reason for n, check in enumerate(checks) for reason in check(case, tally.part(n)))


def _is_start_of(start: str, whole: str, progress: Progress) -> bool:
    """Whether one file is another that was cut short, byte for byte."""
    try:
        size = Path(start).stat().st_size
        with Path(start).open("rb") as ours, Path(whole).open("rb") as theirs:
            while block := ours.read(_BLOCK):
                if block != theirs.read(len(block)):
                    return False
                progress(ours.tell() / size)
    except OSError as error:
        raise unreadable(error.filename or start, error) from error
    return True


def _picture(case: Case, progress: Progress) -> Iterator[str]:
    if tracks.count_pictures(case.copy.path) > 1:
        yield "it has a second video track"
    if not case.still_moments:
        return
    if case.mapping is None:
        yield "it hardly moves and is framed differently, so its details cannot be compared"
        return
    height = min(closeup.HEIGHT, *(info_of(entry).height for entry in (case.copy, case.keeper)))
    to_keeper = partial(footage.to_reference, case.match)
    seconds = closeup.first_difference(
        case.copy.path, case.keeper.path, case.still_moments, to_keeper, case.mapping, height
    )
    progress(1)
    if seconds is not None:
        yield f"it hardly moves, and a detail differs at {_clock(seconds)}"


def _sound(case: Case, progress: Progress) -> Iterator[str]:
    count = len(_tracks(case.copy, "audio"))
    tally = Tally([1] * count, progress)
    for number in range(count):
        if reason := _sound_track(case, number, tally.part(number)):
            yield reason


def _sound_track(case: Case, number: int, progress: Progress) -> str | None:
    """Why one of the copy's tracks is not among the keeper's."""
    ours, theirs = _tracks(case.copy, "audio"), _tracks(case.keeper, "audio")
    track = ours[number]
    channels = track.channels or 1
    name = "sound" if len(ours) == 1 else f"sound track {number + 1}{_language(track)}"
    read = partial(sound.samples, mono=channels == 1)
    to_keeper = partial(footage.to_reference, case.match)

    def first_difference(keeper: Iterable[Floats]) -> float | None:
        copy = read(case.copy.path, number, progress=progress)
        return listening.first_difference(copy, keeper, to_keeper)

    if first_difference(()) is None:  # It is silent.
        return None
    reason = f"the keeper lacks its {name}"
    for other in sorted(range(len(theirs)), key=lambda other: other != number):
        seconds = first_difference(read(case.keeper.path, other))
        if seconds is None and channels <= max(theirs[other].channels or 1, 2):
            return None
        if seconds is None:
            reason = f"its {name} has {channels} channels, and the keeper's fewer"
        elif len(ours) == len(theirs) and other == number:
            reason = f"its {name} differs at {_clock(seconds)}"
    return reason


def _subtitles(case: Case, progress: Progress) -> Iterator[str]:
    if listed := _tracks(case.copy, "subtitle"):
        tally = Tally([1, 1], progress)
        theirs = tracks.subtitle_digests(case.keeper.path, tally.part(0))
        ours = tracks.subtitle_digests(case.copy.path, tally.part(1))
        for track, digest in zip(listed, ours, strict=False):
            if digest not in theirs:
                yield f"the keeper lacks its subtitles{_language(track)}"


def _tracks(entry: Entry, kind: str) -> list[Track]:
    return [track for track in info_of(entry).tracks if track.kind == kind]


def _language(track: Track) -> str:
    return f" ({track.language})" if track.language else ""


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=int(seconds))).removeprefix("0:").removeprefix("0")
