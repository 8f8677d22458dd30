"""Move duplicates into a folder, checking each one against its keeper as it goes."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from vidsim.duplicates import record
from vidsim.duplicates.model import Group
from vidsim.duplicates.standing import is_inside, link_targets
from vidsim.duplicates.transfer import transfer
from vidsim.errors import FileError
from vidsim.library.entry import Entry
from vidsim.library.library import Library
from vidsim.library.stamp import Stamp
from vidsim.progress import Progress, Tally, unwatched

_LONGEST_NAME = 255  # Bytes, on most file systems.


@dataclass(frozen=True, kw_only=True)
class Move:
    """One duplicate, and where it is to go."""

    duplicate: Entry
    keep: Entry
    target: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What `move` is to do."""

    folder: str
    moves: tuple[Move, ...]

    @property
    def space(self) -> int:
        return sum(step.duplicate.stamp.size for step in self.moves)


def plan_moves(groups: Iterable[Group], folder: str | os.PathLike[str]) -> Plan:
    """Give each duplicate a free name in `folder`. Changes nothing."""
    home = Path(os.path.realpath(folder))
    if os.path.lexists(home) and not home.is_dir():
        raise FileError(folder, "not a folder")
    taken = {path.name.casefold() for path in home.iterdir()} if home.exists() else set()
    moves = []
    for group in groups:
        # People empty this folder in the end, so nothing that is meant to stay may lie in it.
        for path in (group.keep.path, *(copy.path for copy in (*group.duplicates, *group.held))):
            if is_inside(path, [home]):
                raise FileError(folder, f"it holds {path}; choose a folder for duplicates alone")
        for copy in group.duplicates:
            name = next(name for name in _names(Path(copy.path)) if name.casefold() not in taken)
            taken.add(name.casefold())
            moves.append(Move(duplicate=copy.entry, keep=group.keep, target=str(home / name)))
    return Plan(folder=str(home), moves=tuple(moves))


def move(
    library: Library, plan: Plan, *, progress: Progress = unwatched
) -> Iterator[Move | FileError]:
    """Carry out a plan as it is iterated, yielding each move made or why a file was left.

    The record for `undo` is written first. Raises FileError, with the file put back, if a keeper
    goes when its duplicate is moved.
    """
    if not plan.moves:
        return
    folder = Path(plan.folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        record.write(folder, map(_slip, plan.moves), library.path)
    except OSError as error:
        raise FileError(folder, f"nothing was moved: {error.strerror}") from error
    linked = link_targets(library)
    tally = Tally([step.duplicate.stamp.size for step in plan.moves], progress)
    for number, step in enumerate(plan.moves):
        cause = _objection(step, linked) or _attempt(step, tally.part(number))
        tally(number, 1)
        yield FileError(step.duplicate.path, f"not moved: {cause}") if cause else step


def _names(path: Path) -> Iterator[str]:
    """clip.mp4, clip (2).mp4, and so on."""
    yield path.name
    stem = path.stem
    for number in count(2):
        ending = f" ({number}){path.suffix}"
        while stem and len(os.fsencode(stem + ending)) > _LONGEST_NAME:
            stem = stem[:-1]
        yield stem + ending


def _slip(step: Move) -> record.Slip:
    origin = step.duplicate.path
    mount = next(filter(os.path.ismount, Path(origin).parents))
    return record.Slip(
        name=Path(step.target).name,
        origin=origin,
        mount=str(mount),
        size=step.duplicate.stamp.size,
        checksum=_digest(step),
    )


def _digest(step: Move) -> str:
    assert step.duplicate.checksum, "only a file that was indexed whole can be a duplicate"
    return step.duplicate.checksum


def _objection(step: Move, linked: set[str]) -> str | None:
    """What has changed since the plan was made."""
    source = step.duplicate.path
    if not step.duplicate.is_unchanged():
        return "it has changed or gone since it was indexed"
    if not step.keep.is_unchanged():
        return f"its keeper {step.keep.path} has changed or gone since it was indexed"
    if source in linked or Path(source).is_symlink():
        return "it is a link, or a link points to it"
    ours, theirs = Stamp.at(source), Stamp.at(step.keep.path)
    if ours and theirs and ours.identity == theirs.identity:
        return "it is its keeper, under another name"
    return None


def _attempt(step: Move, progress: Progress) -> str | None:
    """Make one move, or say why it could not be made."""
    source, target = Path(step.duplicate.path), Path(step.target)
    try:
        transfer(source, target, _digest(step), progress)
    except OSError as error:
        return error.strerror or str(error)
    if _is_there(step.keep):
        return None
    alarm = f"its keeper {step.keep.path} went when it was moved: is one share mounted twice?"
    try:
        transfer(target, source, _digest(step))
    except OSError as error:
        raise FileError(
            source, f"{alarm} It could not be put back ({error.strerror}). DO NOT DELETE {target}"
        ) from error
    raise FileError(source, f"{alarm} It was put back, and nothing more was moved")


def _is_there(keeper: Entry) -> bool:
    """Opens the file, since a share may answer a mere look from its cache."""
    try:
        with Path(keeper.path).open("rb") as file:
            return bool(file.read(1)) and os.fstat(file.fileno()).st_size == keeper.stamp.size
    except OSError:
        return False
