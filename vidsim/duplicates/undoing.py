"""Put moved files back, from whatever state a finished, failed or killed run left them in."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vidsim.duplicates import record
from vidsim.duplicates.record import Slip
from vidsim.duplicates.transfer import draft_of, transfer
from vidsim.errors import FileError
from vidsim.library.stamp import checksum
from vidsim.progress import Progress, Tally, unwatched


@dataclass(frozen=True, kw_only=True)
class Restoration:
    """One file's way back."""

    path: str
    """Where it belongs."""
    source: str
    """Where it had been moved to."""
    error: str | None = None
    """Why it is not back."""


def undo(
    moved_to: str | os.PathLike[str] | None = None,
    *,
    db: str | os.PathLike[str] = "index",
    progress: Progress = unwatched,
) -> list[Restoration]:
    """Undo every run of moves into a folder, or the run of one record.

    With neither, undo the last run from the library `db`. A record is deleted once none of its
    files is left beside it.
    """
    paths = _records(None if moved_to is None else Path(moved_to).absolute(), Path(db))
    runs = {path: record.read(path) for path in paths}
    tally = Tally([len(slips) for slips in runs.values()], progress)
    return [
        step
        for number, (path, slips) in enumerate(runs.items())
        for step in _undo_run(path, slips, tally.part(number))
    ]


def _records(moved_to: Path | None, library: Path) -> list[Path]:
    if moved_to is None:
        if path := record.latest(library):
            return [path]
        raise FileError(library, "no moves to undo; name the folder that the files were moved to")
    if paths := [moved_to] if record.is_record(moved_to) else record.within(moved_to):
        return paths
    raise FileError(moved_to, "no record of moves is there")


def _undo_run(path: Path, slips: list[Slip], progress: Progress) -> Iterator[Restoration]:
    settled = True
    tally = Tally([1] * len(slips), progress)
    for number, slip in enumerate(slips):
        stored, origin = path.with_name(slip.name), Path(slip.origin)
        error: str | None
        try:
            draft_of(stored).unlink(missing_ok=True)
            if not _fits(stored, slip):
                if os.path.lexists(origin):
                    continue
                error = f"it is no longer in {path.parent}"
                if os.path.lexists(stored):
                    error, settled = f"{stored} has changed since it was moved there", False
            elif error := _restore(path, slip, tally.part(number)):
                settled = False
        except OSError as failure:
            error, settled = failure.strerror or str(failure), False
        tally(number, 1)
        yield Restoration(path=slip.origin, source=str(stored), error=error)
    if settled:
        path.unlink()


def _restore(path: Path, slip: Slip, progress: Progress) -> str | None:
    """Put back one file of the record at `path`, or say why not."""
    stored, origin = path.with_name(slip.name), Path(slip.origin)
    if os.path.lexists(origin):
        # A kill can fall between the making of the new name and the dropping of the old.
        # But if the record shows from the origin too, the two names may well be one.
        if origin.with_name(path.name).exists() or not _are_alike(origin, stored, slip):
            return f"another file has its name, so it stays at {stored}"
        draft_of(origin).unlink(missing_ok=True)
        stored.unlink()
    elif origin.parent.is_dir() or os.path.ismount(slip.mount):
        origin.parent.mkdir(parents=True, exist_ok=True)
        transfer(stored, origin, slip.checksum, progress)
    else:
        return f"its drive is not mounted at {slip.mount}"
    return None


def _fits(path: Path, slip: Slip) -> bool:
    """Enough of a check for a file that is only to be moved, and not dropped."""
    return not path.is_symlink() and path.is_file() and path.stat().st_size == slip.size


def _are_alike(origin: Path, stored: Path, slip: Slip) -> bool:
    return _fits(origin, slip) and checksum(str(origin)) == checksum(str(stored))
