"""Sum a library up, and verify it."""

from collections import Counter
from dataclasses import dataclass

from vidsim.config.settings import FingerprintSettings
from vidsim.errors import LibraryError
from vidsim.library.catalogue import Catalogue
from vidsim.library.database import FORMAT, DamageError
from vidsim.library.roots import Roots
from vidsim.library.stamp import Stamp
from vidsim.progress import Progress

_NO_FILE = Stamp(0, 0, 0, 0, 0)
"""No file has this stamp, so the next `index` reads the file again."""


@dataclass(frozen=True, kw_only=True)
class Root:
    """A folder that was indexed, or a drive mounted within one."""

    path: str
    videos: int
    unplugged: bool


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A library in figures. `ok`, `partial`, `failed` and `missing` add up to `videos`."""

    path: str
    format: int
    videos: int
    ok: int
    partial: int
    failed: int
    missing: int
    quick: int
    duration: float
    video_bytes: int
    library_bytes: int
    roots: tuple[Root, ...]
    settings: FingerprintSettings


@dataclass(frozen=True, kw_only=True)
class Checkup:
    """What `check` found."""

    checked: int
    damaged: tuple[str, ...]
    """Files whose fingerprints were damaged. They count as failed until they are indexed again."""


def summarise(catalogue: Catalogue) -> Summary:
    roots = Roots(catalogue)
    statuses: Counter[str] = Counter()
    homes: Counter[str] = Counter()
    quick, duration, video_bytes = 0, 0.0, 0
    for entry in catalogue.entries():
        statuses[entry.status] += 1
        homes[roots.of(entry.path)] += 1
        quick += entry.quick
        duration += entry.duration
        video_bytes += entry.stamp.size
    stamps = (Stamp.at(str(path)) for path in catalogue.folder.rglob("*") if path.is_file())
    return Summary(
        path=str(catalogue.folder),
        format=FORMAT,
        videos=statuses.total(),
        ok=statuses["ok"],
        partial=statuses["partial"],
        failed=statuses["failed"],
        missing=statuses["missing"],
        quick=quick,
        duration=duration,
        video_bytes=video_bytes,
        library_bytes=sum(stamp.size for stamp in stamps if stamp),
        roots=tuple(
            Root(path=root, videos=count, unplugged=roots.looks_unplugged(root))
            for root, count in sorted(homes.items())
        ),
        settings=catalogue.settings,
    )


def verify(catalogue: Catalogue, progress: Progress) -> Checkup:
    """Test SQLite's own structures and each entry's digest, and set damaged entries aside."""
    if fault := catalogue.structural_fault():
        raise LibraryError(
            catalogue.folder,
            f"damaged beyond repair ({fault}); restore a backup, "
            "or copy what can still be read into a new library with `vidsim merge`",
        )
    names: dict[int, list[str]] = {}
    for path, video in catalogue.names():
        names.setdefault(video, []).append(path)
    damaged = []
    for done, (video, paths) in enumerate(sorted(names.items())):
        progress(done / len(names))
        if not _is_sound(catalogue, video):
            damaged.append(paths[0])
            with catalogue.transaction():
                failure = catalogue.add_failure(_NO_FILE, "its stored fingerprint was damaged")
                catalogue.name(failure, paths)
    with catalogue.transaction():
        catalogue.sweep()
    return Checkup(checked=len(names), damaged=tuple(damaged))


def _is_sound(catalogue: Catalogue, video: int) -> bool:
    try:
        entry = catalogue.entry(video)
    except DamageError:
        return False
    return entry is not None and (entry.info is None or catalogue.record(video) is not None)
