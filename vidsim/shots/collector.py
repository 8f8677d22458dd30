"""Turn a stream of frames into shots and key frames, a window at a time."""

import numpy as np

from vidsim.arrays import Bytes, Doubles
from vidsim.config.settings import FingerprintSettings
from vidsim.features import histograms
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
        times, frames = self._times[: stop + MARGIN], self._frames[: stop + MARGIN]
        literal = self._settings.histogram == "paper"
        colours = (histograms.chromaticity if literal else histograms.balanced_chromaticity)(frames)
        if self._settings.detector == "paper":
            transitions = paper.transitions(colours, self._settings.ica_dimensions)
        else:
            transitions = confirmed.transitions(times, frames, self._settings.ica_dimensions)
        found = {transition.middle: transition.gradual for transition in transitions}
        starts = np.zeros(stop, bool)
        for frame in range(self._judged, stop):
            if not self._starts or (frame in found and times[frame] > self._starts[-1]):
                starts[frame] = True
                self._starts.append(times[frame])
                self._gradual.append(found.get(frame, False))
                self._sums.append(np.zeros(colours.shape[1]))
            self._sums[-1] += colours[frame]
        new = slice(self._judged, stop)
        self._key_frames.add(times[new], histograms.hsv(frames[new]), starts[new])
