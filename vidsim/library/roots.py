"""Tell a file that was deleted from one whose drive is away."""

import os
from collections.abc import Iterable

from vidsim.library.catalogue import Catalogue
from vidsim.library.paths import ancestors
from vidsim.library.stamp import Stamp


class Roots:
    """The folders that were indexed, and the mount points within them, as they are just now."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._roots = catalogue.roots()
        self._unplugged: dict[str, bool] = {}

    def of(self, path: str) -> str:
        """The nearest root above a file; its own folder if it was indexed alone."""
        folders = ancestors(path)
        return next((folder for folder in folders if folder in self._roots), folders[0])

    def on_other_drives(self, paths: Iterable[str]) -> set[str]:
        """Those files' folders that are not on their root's drive, and so need to be roots."""
        roots = {os.path.dirname(path): self.of(path) for path in paths}
        return {folder for folder, root in roots.items() if _device(folder) != _device(root)}

    def looks_unplugged(self, root: str) -> bool:
        """Whether none of the library's files under a root is there, or only a few strays are.

        Strays were saved to the bare mount point, and so to another drive than the missing files.
        """
        if root not in self._unplugged:
            names = dict(self._catalogue.names(root))
            gone = [path for path in names if not os.path.exists(path)]
            own = (self._catalogue.entry(names[path]) for path in gone if self.of(path) == root)
            device = _device(root)
            away = sum(entry.stamp.device != device for entry in own if entry)
            self._unplugged[root] = len(names) - len(gone) <= away
        return self._unplugged[root]


def _device(folder: str) -> int | None:
    stamp = Stamp.at(folder)
    return stamp.device if stamp else None
