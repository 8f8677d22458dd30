"""The only two ways in which a library loses an entry."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from vidsim.errors import InputError
from vidsim.library.catalogue import Catalogue
from vidsim.library.entry import Entry
from vidsim.library.paths import AnyPath, canonical, is_deleted, is_within
from vidsim.library.roots import Roots


@dataclass(frozen=True, kw_only=True)
class Removal:
    """What `remove` or `prune` did. Neither touches a video file."""

    removed: tuple[str, ...]
    """The paths that the library has forgotten."""
    refused: tuple[InputError, ...]


def remove(catalogue: Catalogue, paths: Iterable[AnyPath]) -> Removal:
    """Forget these files, and all that is under these folders.

    A file that has a link elsewhere stays in the library under that name.
    """
    names: dict[str, int] = {}
    refused = []
    roots = catalogue.roots()
    for given in paths:
        top = canonical(given)
        found = dict(catalogue.names(top))
        if not found:
            refused.append(InputError(given, "not in the library"))
        names |= found
        roots = {root for root in roots if not is_within(root, top)}
    with catalogue.transaction():
        for path, video in names.items():
            catalogue.unname(video, [path])
        catalogue.set_roots(roots)
        catalogue.sweep()
    return Removal(removed=tuple(names), refused=tuple(refused))


def prune(catalogue: Catalogue, *, dry_run: bool) -> Removal:
    """Forget the missing files, but not those under a root that looks unplugged."""
    roots = Roots(catalogue)
    deleted: list[Entry] = []
    away: Counter[str] = Counter()
    for entry in catalogue.entries():
        if entry.missing and all(map(is_deleted, entry.paths)):
            root = roots.of(entry.path)
            if roots.looks_unplugged(root):
                away[root] += 1
            else:
                deleted.append(entry)
    if not dry_run:
        with catalogue.transaction():
            for entry in deleted:
                catalogue.unname(entry.id, entry.paths)
            catalogue.sweep()
    cause = (
        "looks unplugged, so its entries ({:,}) are kept; "
        "if its videos have moved use `vidsim relocate`, and if they are gone `vidsim remove`"
    )
    return Removal(
        removed=tuple(entry.path for entry in deleted),
        refused=tuple(InputError(root, cause.format(count)) for root, count in away.items()),
    )
