"""Made-up videos with the statistics of real footage, made without decoding any."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, cycle

import cv2
import numpy as np

from vidsim.arrays import Bytes, Floats
from vidsim.features.thumbnails import RATE, ThumbnailCollector, Thumbnails
from vidsim.fingerprints.model import Fingerprint
from vidsim.fingerprints.storage import to_bytes
from vidsim.library.record import Record
from vidsim.library.search.packing import pack, unpack
from vidsim.locate.descriptors import turn
from vidsim.locate.signposts import DIMENSIONS, signposts
from vidsim.progress import Progress
from vidsim.shots.model import KeyFrames, Shots
from vidsim.video.info import SIDE

_SHOT_SECONDS = 2, 9
_ZOOM, _SPEED = (1, 1.8), (0.5, 2)
_TILT, _RIPPLE, _PAN = 0.06, 1.0, 0.15
"""Standard deviations: in radians, in pixels, and in pixels a tick."""
_FLIPPED = 1 / 8
"""The share of a disguised signpost's entries that change sign."""
_PIXELS = np.indices((SIDE, SIDE))[::-1].transpose(1, 2, 0) - (SIDE - 1) / 2


@dataclass(frozen=True)
class Collage:
    """A task that makes one video from each seed: shots of real footage, warped and mixed."""

    footage: Sequence[Bytes]
    """(n, SIDE, SIDE) thumbnails of each real video."""
    template: Fingerprint
    """Lends the colours and facts that the locator never looks at."""
    seconds: int

    def __call__(self, seed: int, *, threads: int, progress: Progress) -> Record:
        random = np.random.default_rng([self.seconds, seed])
        collector, cuts, ticks = ThumbnailCollector(compact=True), [0], self.seconds * RATE
        while cuts[-1] < ticks:
            length = min(int(random.uniform(*_SHOT_SECONDS) * RATE), ticks - cuts[-1])
            mask = np.clip(_smooth(random, 2, 1)[..., 0] + 1, 0, 1)
            shot = mask * self._layer(random, length) + (1 - mask) * self._layer(random, length)
            frames = shot.astype(np.uint8)[..., None].repeat(3, axis=3)
            collector.add((cuts[-1] + np.arange(length)) / RATE, frames)
            cuts.append(cuts[-1] + length)
            progress(cuts[-1] / ticks)
        return self._record(collector.finish(self.seconds), cuts)

    def _layer(self, random: np.random.Generator, length: int) -> Bytes:
        """A stretch of one video, at another speed, through a moving and rippled lens."""
        video = self.footage[int(random.integers(len(self.footage)))]
        times = random.integers(len(video)) + np.arange(length) * random.uniform(*_SPEED)
        ticks = abs(times.astype(int) % (2 * len(video)) - len(video)).clip(max=len(video) - 1)
        zoom, tilt = random.uniform(*_ZOOM), random.normal(0, _TILT)
        axes = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]]) / zoom
        centre = (SIDE - 1) / 2 * (1 + random.uniform(-1, 1, 2) * (1 - 1 / zoom))
        lens = _PIXELS * [random.choice([-1, 1]), 1] @ axes + centre
        lens = (lens + _RIPPLE * _smooth(random, 4, 2)).astype(np.float32)
        pan = np.tile(random.normal(0, _PAN, 2), (SIDE, SIDE, 1)).astype(np.float32)
        look = partial(cv2.remap, interpolation=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return np.stack([look(video[tick], lens + n * pan, None) for n, tick in enumerate(ticks)])

    def _record(self, thumbnails: Thumbnails, cuts: list[int]) -> Record:
        bounds, shots = np.array(cuts) / RATE, len(cuts) - 1
        colours = self.template.shots.histograms[:1], self.template.key_frames.histograms[:1]
        made = replace(
            self.template,
            info=replace(self.template.info, duration=float(self.seconds)),
            shots=Shots(bounds, np.zeros(shots, bool), colours[0].repeat(shots, axis=0)),
            key_frames=KeyFrames(bounds[:-1], colours[1].repeat(shots, axis=0)),
            thumbnails=thumbnails,
        )
        return Record(
            checksum=None,
            info=made.info,
            quick=False,
            fingerprint=to_bytes(made),
            signposts=pack(signposts(thumbnails)),
        )


def multiplied(pool: Sequence[Record]) -> Iterator[Record]:
    """The pool, and then without end its videos again, each time under other signposts.

    Mirroring, and changing a few signs throughout a video, keep the sizes of the entries and every
    similarity within the video. The thumbnails stay as they were.
    """
    yield from pool
    for seed, record in zip(count(), cycle(pool)):
        random, posts = np.random.default_rng(seed), unpack(record.signposts)
        signs = np.where(random.random(DIMENSIONS) < _FLIPPED, -1, 1).astype(np.float32)
        vectors = turn(posts.vectors, int(random.integers(2))) * signs
        yield replace(record, signposts=pack(replace(posts, vectors=vectors)))


def _smooth(random: np.random.Generator, knots: int, channels: int) -> Floats:
    """(SIDE, SIDE, channels) noise that varies slowly across the picture."""
    noise = random.standard_normal((knots, knots, channels), np.float32)
    smooth = cv2.resize(noise, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    return smooth.astype(np.float32).reshape(SIDE, SIDE, channels)
