"""Make a fingerprint in one pass over a file."""

import importlib
import os
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidsim.arrays import Bytes, Doubles
from vidsim.config.settings import DEFAULTS, Config, FingerprintSettings
from vidsim.errors import InputError
from vidsim.features.thumbnails import ThumbnailCollector
from vidsim.fingerprints import storage
from vidsim.fingerprints.model import Fingerprint
from vidsim.progress import Progress, unwatched
from vidsim.shots.collector import ShotCollector
from vidsim.video.decoder import Effort, cores
from vidsim.video.images import read_image
from vidsim.video.info import VideoInfo
from vidsim.video.reader import Reader
from vidsim.video.source import open_video
from vidsim.video.suffixes import FINGERPRINT_SUFFIX, IMAGE_SUFFIXES

_BATCHES_BEFORE_ICA = 2
"""A video longer than this is likely to have a cut, and so to need scikit-learn's slow import."""
_BACKLOG = 16
"""Batches by which decoding may run ahead. Enough to outlast an import; more only take memory."""


def fingerprint(
    source: str | os.PathLike[str] | Fingerprint,
    config: Config = DEFAULTS,
    *,
    quick: bool = False,
    compact: bool = False,
    threads: int | None = None,
    still: bool = False,
    progress: Progress = unwatched,
) -> Fingerprint:
    """Fingerprint a video, or load a .vsfp file that was made with the same settings.

    `quick` decodes little but key frames. `compact` packs the thumbnails as tightly as a library
    keeps them. `threads` is the cores to use, by default all; the result does not depend on it.
    `still` admits a still image too. Raises InputError.
    """
    settings = config.fingerprint
    if isinstance(source, Fingerprint):
        return _made_with(settings, source)
    suffix = Path(source).suffix.lower()
    if suffix == FINGERPRINT_SUFFIX:
        made = _made_with(settings, storage.load(source, progress=progress))
        if compact:
            made = replace(made, thumbnails=made.thumbnails.compacted(lambda _: progress(1)))
    elif still and suffix in IMAGE_SUFFIXES:
        picture, info = read_image(source)
        collector = _Collector(settings, quick=False, compact=compact)
        collector.add(np.zeros(1), picture[None])
        made = collector.finish(source, info)
    else:
        made = _from_video(source, settings, quick, compact, threads or cores(), progress)
    progress(1)
    return made


def _from_video(
    path: str | os.PathLike[str],
    settings: FingerprintSettings,
    quick: bool,
    compact: bool,
    threads: int,
    progress: Progress,
) -> Fingerprint:
    effort = Effort.QUICK if quick else Effort.ENOUGH if settings.skip_frames else Effort.EVERYTHING
    collector = _Collector(settings, quick=quick, compact=compact)
    with open_video(path) as source:
        reader = Reader(source, effort, threads=threads, progress=progress)
        if threads > 1:
            collector.add_in_background(reader.batches())
        else:
            for times, frames in reader.batches():
                collector.add(times, frames)
        info = reader.info()
    return collector.finish(path, info)


class _Collector:
    """Feeds frames to both the papers' method and the locator's thumbnails."""

    def __init__(self, settings: FingerprintSettings, *, quick: bool, compact: bool) -> None:
        self._settings = settings
        self._quick = quick
        self._shots = ShotCollector(settings)
        self._thumbnails = ThumbnailCollector(sparse=quick, compact=compact)

    def add(self, times: Doubles, frames: Bytes) -> None:
        self._shots.add(times, frames)
        self._thumbnails.add(times, frames)

    def add_in_background(self, batches: Iterable[tuple[Doubles, Bytes]]) -> None:
        """Work on a second thread, and import ICA there too, so that decoding never waits."""
        thread = ThreadPoolExecutor(1)
        backlog: deque[Future[object]] = deque()
        try:
            for number, batch in enumerate(batches):
                if number == _BATCHES_BEFORE_ICA:
                    backlog.append(thread.submit(importlib.import_module, "sklearn.decomposition"))
                backlog.append(thread.submit(self.add, *batch))
                while len(backlog) > _BACKLOG:
                    backlog.popleft().result()
            for work in backlog:
                work.result()
        finally:
            thread.shutdown(wait=False, cancel_futures=True)

    def finish(self, path: str | os.PathLike[str], info: VideoInfo) -> Fingerprint:
        """The fingerprint, rounded as it will be when stored so that both give the same answers."""
        shots, key_frames = self._shots.finish(info.duration)
        exact = Fingerprint(
            path=os.fspath(path),
            info=info,
            settings=self._settings,
            shots=shots,
            key_frames=key_frames,
            thumbnails=self._thumbnails.finish(info.duration),
            quick=self._quick,
        )
        return storage.from_bytes(storage.to_bytes(exact), path)


def _made_with(settings: FingerprintSettings, made: Fingerprint) -> Fingerprint:
    if differences := made.settings.differences(settings):
        raise InputError(made.path, f"the fingerprint was made with other settings: {differences}")
    return made
