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
        """Whether not one of the library's files under a root is there."""
        if root not in self._unplugged:
            names = self._catalogue.names(root)
            self._unplugged[root] = not any(os.path.exists(path) for path, _ in names)
        return self._unplugged[root]


def _device(folder: str) -> int | None:
    stamp = Stamp.at(folder)
    return stamp.device if stamp else None
