"""Follow a collection to a new folder, mount point or machine."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from vidsim.errors import InputError
from vidsim.library.catalogue import Catalogue
from vidsim.library.paths import AnyPath, canonical


@dataclass(frozen=True, kw_only=True)
class Relocation:
    """What `relocate` did. Each number counts paths."""

    relocated: int
    missing: int
    """Of those, the ones with no file at the new place."""
    conflicts: tuple[str, ...]
    """Left as they were, because the library has another video at the new place."""


def relocate(catalogue: Catalogue, old: AnyPath, new: AnyPath) -> Relocation:
    """Rewrite the paths under `old`, which may be spelt as on the system that stored them."""
    names = dict(catalogue.names())
    new_top = canonical(new)
    for old_top in (canonical(old), os.path.abspath(old), os.fspath(old)):
        if moves := _rebased(names.keys(), old_top, new_top):
            break
    else:
        raise InputError(old, "the library has nothing there; `vidsim list` shows its paths")
    if not any(map(os.path.exists, moves.values())):
        example = next(iter(moves.values()))
        raise InputError(new, f"none of the videos is there (looked for {example})")

    # A path that is itself about to move is no obstacle, unless it turns out that it cannot.
    conflicts = []
    while blocked := [
        path
        for path, target in moves.items()
        if target in names and target not in moves
        if not _alike(catalogue, names[path], names[target])
    ]:
        conflicts += blocked
        for path in blocked:
            del moves[path]
    roots = catalogue.roots()
    moved_roots = _rebased(roots, old_top, new_top)
    with catalogue.transaction():
        for path in moves:
            catalogue.unname(names[path], [path])
        for path, target in moves.items():
            if target in moves or target not in names:
                catalogue.name(names[path], [target])
        kept_roots = roots if conflicts else roots - moved_roots.keys()
        catalogue.set_roots({*kept_roots, *moved_roots.values()})
        catalogue.sweep()
    missing = sum(not os.path.exists(target) for target in moves.values())
    return Relocation(relocated=len(moves), missing=missing, conflicts=tuple(conflicts))


def _rebased(paths: Iterable[str], old: str, new: str) -> dict[str, str]:
    """The new spelling of each path that is at or under `old`."""
    flavour = PureWindowsPath if PureWindowsPath(old).is_absolute() else PurePosixPath
    top = flavour(old).parts
    split = ((path, flavour(path).parts) for path in paths)
    return {
        path: os.path.join(new, *parts[len(top) :])
        for path, parts in split
        if top and parts[: len(top)] == top
    }


def _alike(catalogue: Catalogue, a: int, b: int) -> bool:
    """Whether two videos have the same bytes, as when the new place was indexed already."""
    first, second = catalogue.entry(a), catalogue.entry(b)
    return first is not None and second is not None and first.checksum == second.checksum
