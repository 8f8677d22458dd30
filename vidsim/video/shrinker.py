"""Turn decoded frames of any size, format and colour space into small upright RGB pictures."""

from typing import Any

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorPrimaries, Interpolation, VideoReformatter
from numpy.typing import NDArray

from vidsim.arrays import Bytes
from vidsim.video import hdr
from vidsim.video.orientation import Orientation

_AVERAGE = Interpolation.AREA | Interpolation.FULL_CHR_H_INT
_OVERSAMPLING = 2.5
"""Halving stops at this many times the size wanted. Less is faster, but blurs."""
_UNSUPPORTED_MATRICES = frozenset({3, 8, *range(10, 256)})  # YCgCo, ICtCp and their like.


class Shrinker:
    """Shrinks frames by averaging, to a `width` and `height` that are those of the result."""

    def __init__(self, width: int, height: int, orientation: Orientation) -> None:
        self._size = (height, width) if orientation.transpose else (width, height)
        self._orientation = orientation
        self._scaler = VideoReformatter()
        self._layout: tuple[int, int, str] | None = None
        self._halves: list[list[NDArray[Any]]] = []
        self._smallest = av.VideoFrame()
        self._alpha = False

    def __call__(self, frame: av.VideoFrame) -> Bytes:
        """The (height, width, 3) RGB picture that a frame shows on an SDR screen."""
        if (layout := (frame.width, frame.height, frame.format.name)) != self._layout:
            self._layout = layout
            self._prepare(frame)
        if frame.color_trc in hdr.TRANSFERS:
            wide = frame.color_primaries != ColorPrimaries.BT709
            picture = hdr.tone_map(self._scale(frame, "rgb48le"), frame.color_trc, wide_gamut=wide)
        elif self._alpha:
            rgba = self._scale(frame, "rgba")
            picture = np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)[..., :3], np.uint8)
        else:
            picture = self._scale(frame, "rgb24")
        return self._orientation.apply(picture)

    def _prepare(self, frame: av.VideoFrame) -> None:
        """Make room for halving, at which OpenCV is several times as fast as FFmpeg's scaler."""
        form = frame.format
        self._alpha = form.has_palette or any(part.is_alpha for part in form.components)
        self._halves = []
        halvable = form.is_planar and form.name.startswith("yuv") and not form.is_big_endian
        width, height = frame.width // 2, frame.height // 2
        while halvable and min(width / self._size[0], height / self._size[1]) >= _OVERSAMPLING:
            self._smallest = av.VideoFrame(width, height, form.name)
            self._halves.append(_planes(self._smallest))
            width, height = width // 2, height // 2

    def _scale(self, frame: av.VideoFrame, form: str) -> NDArray[Any]:
        small = self._halve(frame) if self._halves else frame
        if small.colorspace in _UNSUPPORTED_MATRICES:
            small.colorspace = 2  # Unspecified.
        scaled = self._scaler.reformat(small, *self._size, form, interpolation=_AVERAGE, threads=1)
        return scaled.to_ndarray()

    def _halve(self, frame: av.VideoFrame) -> av.VideoFrame:
        planes = _planes(frame)
        for halves in self._halves:
            for plane, half in zip(planes, halves, strict=True):
                height, width = min(len(half), len(plane) // 2), half.shape[1]
                width = min(width, plane.shape[1] // 2)
                cv2.resize(
                    plane[: 2 * height, : 2 * width],
                    (width, height),
                    half[:height, :width],
                    interpolation=cv2.INTER_AREA,
                )
                # The colour planes of a picture with an odd side are rounded up.
                half[height:], half[:, width:] = half[height - 1], half[:, width - 1, None]
            planes = halves
        self._smallest.colorspace = frame.colorspace
        self._smallest.color_range = frame.color_range
        return self._smallest


def _planes(frame: av.VideoFrame) -> list[NDArray[Any]]:
    """Views of a planar frame's planes, without the padding of their rows."""
    kind = np.uint8 if frame.format.components[0].bits <= 8 else np.uint16
    return [_rows(plane, kind) for plane in frame.planes]


def _rows(plane: VideoPlane, kind: type) -> NDArray[Any]:
    rows: NDArray[Any] = np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)
    return rows[:, : plane.width]
