"""Move one file so that nothing is overwritten, and a whole copy of it exists at every instant."""

import errno
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from vidsim.library.stamp import Stamp, checksum
from vidsim.progress import Progress, unwatched

_BLOCK = 1 << 20


def transfer(source: Path, target: Path, digest: str, progress: Progress = unwatched) -> None:
    """Move a file whose `checksum` is `digest`. After an OSError it is where it was."""
    try:
        _rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _carry(source, target, digest, progress)


def write_new(path: Path, data: bytes) -> None:
    """Make a file that survives a power cut, and is there whole or not at all."""
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """Where a file is written before it gets its name. Only a kill leaves one behind."""
    token = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]
    return path.with_name(f".vidsim-{token}.part")


def _rename(source: Path, target: Path) -> None:
    """A hard link refuses a name that is taken, which a plain rename would overwrite."""
    try:
        os.link(source, target)
    except OSError:  # Among other causes, FAT drives and some shares have no hard links.
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, "its new name is taken", str(target)) from None
        source.rename(target)
        _sync_folder(target.parent)
    else:
        _give_up(source, target)


def _carry(source: Path, target: Path, digest: str, progress: Progress) -> None:
    """Move to another file system."""
    before = Stamp.of(source.stat())
    draft = draft_of(target)
    draft.unlink(missing_ok=True)
    try:
        _copy(source, draft, lambda share: progress(share / 2))
        if checksum(str(draft), lambda share: progress((1 + share) / 2)) != digest:
            raise OSError(errno.EIO, "its copy does not read back the same")
        with suppress(OSError):  # Not every file system has times and modes to set.
            shutil.copystat(source, draft)
        if not Stamp.of(source.stat()).is_untouched(before):
            raise OSError(errno.EBUSY, "it changed while it was being copied")
        _rename(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    _give_up(source, target)


def _copy(source: Path, target: Path, progress: Progress) -> None:
    with source.open("rb") as reader, target.open("xb") as writer:
        size = os.fstat(reader.fileno()).st_size
        while block := reader.read(_BLOCK):
            writer.write(block)
            progress(writer.tell() / max(size, writer.tell()))
        writer.flush()
        os.fsync(writer.fileno())
        if hasattr(os, "posix_fadvise"):  # So that it is read back from the disk, not from memory.
            os.posix_fadvise(writer.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _give_up(source: Path, target: Path) -> None:
    """Drop the old name of a file that has its new one; failing that, the new one."""
    _sync_folder(target.parent)
    try:
        source.unlink()
    except OSError:
        # A share can report a failure after it has done the work, so look before undoing it.
        if not source.exists():
            return
        target.unlink()
        raise


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some shares cannot sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
