"""Turn a stream of frames into shots and key frames, a window at a time."""

import numpy as np

from vidsim.arrays import Bytes, Doubles
from vidsim.config.settings import FingerprintSettings
from vidsim.features import chromaticity
from vidsim.features.hsv import hsv
from vidsim.shots import confirmed, paper
from vidsim.shots.key_frames import KeyFrameChooser
from vidsim.shots.model import KeyFrames, Shots
from vidsim.shots.pictures import shrink

SIDE = 32
"""Frames are shrunk to this many pixels each way. More cost time and find no more cuts."""
WINDOW = 768
"""Frames judged with one fit of ICA. Longer windows waste less on margins, but blur more shots."""
MARGIN = 64
"""Frames of context on each side of a window. It must outlast a transition."""
BATCH = 64
"""Frames described at once: few enough for their working arrays to stay in the cache."""


class ShotCollector:
    """Holds one window of frames at most. How they are batched makes no difference."""

    def __init__(self, settings: FingerprintSettings) -> None:
        self._settings = settings
        self._times: Doubles = np.empty(0)
        self._frames: Bytes = np.empty((0, SIDE, SIDE, 3), np.uint8)
        self._judged = 0  # Frames at the front of the buffer that are only context.
        self._starts: list[float] = []
        self._gradual: list[bool] = []
        self._sums: list[Doubles] = []
        self._key_frames = KeyFrameChooser(settings.key_frame_change)

    def add(self, times: Doubles, frames: Bytes) -> None:
        """Take (n,) rising times in seconds and their (n, 64, 64, 3) RGB frames."""
        self._times = np.concatenate([self._times, times])
        self._frames = np.concatenate([self._frames, shrink(frames, SIDE)])
        while len(self._times) >= (stop := self._judged + WINDOW) + MARGIN:
            self._judge(stop)
            self._times, self._frames = self._times[stop - MARGIN :], self._frames[stop - MARGIN :]
            self._judged = MARGIN

    def finish(self, duration: float) -> tuple[Shots, KeyFrames]:
        """Judge what is left of a video that had a frame at least, and ends at `duration`."""
        self._judge(len(self._times))
        sums = np.array(self._sums)
        shots = Shots(
            bounds=np.array([0, *self._starts[1:], max(duration, self._starts[-1])], np.float64),
            gradual=np.array(self._gradual),
            histograms=(sums / sums.sum(axis=1, keepdims=True)).astype(np.float32),
        )
        return shots, self._key_frames.finish()

    def _judge(self, stop: int) -> None:
        """Share out the frames up to `stop` among shots."""
        detector = paper if self._settings.detector == "paper" else confirmed
        window = self._times[: stop + MARGIN], self._frames[: stop + MARGIN]
        found = detector.transitions(*window, self._settings.ica_dimensions)
        gradual = {transition.middle: transition.gradual for transition in found}
        for first in range(self._judged, stop, BATCH):
            self._describe(range(first, min(first + BATCH, stop)), gradual)

    def _describe(self, numbers: range, gradual: dict[int, bool]) -> None:
        """Add frames to their shots. The keys of `gradual` are the frames that begin one."""
        times, frames = self._times[numbers], self._frames[numbers]
        literal = self._settings.histogram == "paper"
        histograms = (chromaticity.literal if literal else chromaticity.balanced)(frames)
        for number, time, histogram, colours in zip(
            numbers, times.tolist(), histograms, hsv(frames), strict=True
        ):
            begins = not self._starts or (number in gradual and time > self._starts[-1])
            if begins:
                self._starts.append(time)
                self._gradual.append(gradual.get(number, False))
                self._sums.append(np.zeros(chromaticity.BINS))
            self._sums[-1] += histogram
            self._key_frames.add(time, colours, begins_shot=begins)
