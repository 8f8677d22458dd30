"""What a worker does with one file that is to be indexed."""

from dataclasses import dataclass

from vidsim.config.settings import Config
from vidsim.library.record import Record
from vidsim.library.stamp import checksum
from vidsim.library.walk import unreadable
from vidsim.progress import Progress

_DECODING = 0.95
"""The share of a file's progress that is given to decoding it."""


@dataclass(frozen=True)
class Order:
    """A file, and the checksums for which the library needs no new fingerprint."""

    path: str
    known: frozenset[str]

    def __str__(self) -> str:
        return self.path


@dataclass(frozen=True)
class Intake:
    """The task. It gives a file's `Record`, or only its checksum if that is known."""

    config: Config
    quick: bool

    def __call__(self, order: Order, *, threads: int, progress: Progress) -> Record | str:
        digest = _checksum(order.path, lambda _: progress(0)) if order.known else None
        if digest in order.known:
            return str(digest)

        from vidsim.fingerprints.extraction import fingerprint
        from vidsim.fingerprints.storage import to_bytes
        from vidsim.library.search.packing import pack
        from vidsim.locate.signposts import signposts

        made = fingerprint(
            order.path,
            self.config,
            quick=self.quick,
            compact=True,
            threads=threads,
            progress=lambda share: progress(share * _DECODING),
        )
        return Record(
            checksum=digest or _checksum(order.path, lambda _: progress(_DECODING)),
            info=made.info,
            quick=made.quick,
            fingerprint=to_bytes(made),
            signposts=pack(signposts(made.thumbnails, lambda _: progress(_DECODING))),
        )


def _checksum(path: str, progress: Progress) -> str:
    try:
        return checksum(path, progress)
    except OSError as error:
        raise unreadable(path, error) from error
