"""Video fingerprinting: compare videos, trace clips to their sources, find duplicates.

Each name is imported when it is first used, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vidsim.comparison import compare as compare
    from vidsim.config.loading import load_config as load_config
    from vidsim.config.settings import Config as Config
    from vidsim.duplicates.grouping import dedupe as dedupe
    from vidsim.duplicates.moving import move as move
    from vidsim.duplicates.moving import plan_moves as plan_moves
    from vidsim.duplicates.undoing import undo as undo
    from vidsim.errors import ClusterError as ClusterError
    from vidsim.errors import ConfigError as ConfigError
    from vidsim.errors import InputError as InputError
    from vidsim.errors import LibraryError as LibraryError
    from vidsim.errors import VidsimError as VidsimError
    from vidsim.fingerprints.extraction import fingerprint as fingerprint
    from vidsim.fingerprints.model import Fingerprint as Fingerprint
    from vidsim.fingerprints.storage import save as save
    from vidsim.library.library import Library as Library
    from vidsim.locate.segment import Segment as Segment
    from vidsim.results import Comparison as Comparison
    from vidsim.results import Identification as Identification
    from vidsim.results import Match as Match

_NAMES = {
    "comparison": "compare",
    "config.loading": "load_config",
    "config.settings": "Config",
    "duplicates.grouping": "dedupe",
    "duplicates.moving": "move plan_moves",
    "duplicates.undoing": "undo",
    "errors": "ClusterError ConfigError InputError LibraryError VidsimError",
    "fingerprints.extraction": "fingerprint",
    "fingerprints.model": "Fingerprint",
    "fingerprints.storage": "save",
    "library.library": "Library",
    "locate.segment": "Segment",
    "results": "Comparison Identification Match",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:  # Type checkers would take any misspelt name for an object.
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'vidsim' has no attribute {name!r}")
        return getattr(import_module(f"vidsim.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
