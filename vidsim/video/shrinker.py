"""Turn decoded frames of any size, format and colour space into small upright RGB pictures."""

from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, Interpolation, VideoReformatter
from numpy.typing import NDArray

from vidsim.arrays import Bytes
from vidsim.video import hdr
from vidsim.video.orientation import Orientation

_AVERAGE = Interpolation.AREA | Interpolation.FULL_CHR_H_INT
_ROWS_AVERAGED = 5
"""The fewest rows of a large frame that go into each row of the result. Reading only these halves
the time for 1080p, and moves the result by a fifth of a grey level. Fewer would alias."""
_UNSUPPORTED_MATRICES = frozenset({3, 8, *range(10, 256)})  # YCgCo, ICtCp and their like.
_UNSPECIFIED_MATRIX = 2


class Shrinker:
    """Shrinks frames by averaging, to a `width` and `height` that are those of the result."""

    def __init__(self, width: int, height: int, orientation: Orientation) -> None:
        self._size = (height, width) if orientation.transpose else (width, height)
        self._orientation = orientation
        self._scaler = VideoReformatter()
        self._layout: tuple[int, int, str] | None = None
        self._alpha = False
        self._stride = 1
        self._thinned = av.VideoFrame()

    def __call__(self, frame: av.VideoFrame) -> Bytes:
        """The (height, width, 3) RGB picture that a frame shows on an SDR screen."""
        if (layout := (frame.width, frame.height, frame.format.name)) != self._layout:
            self._layout = layout
            self._prepare(frame)
        if frame.color_trc in hdr.TRANSFERS:
            wide = frame.color_primaries != ColorPrimaries.BT709
            picture = hdr.tone_map(self._scale(frame, "rgb48le"), frame.color_trc, wide_gamut=wide)
        elif self._alpha:
            on_black = cv2.cvtColor(self._scale(frame, "rgba"), cv2.COLOR_RGBA2mRGBA)
            picture = np.asarray(on_black[..., :3], np.uint8)
        else:
            picture = self._scale(frame, "rgb24")
        return self._orientation.apply(picture)

    def _prepare(self, frame: av.VideoFrame) -> None:
        form = frame.format
        self._alpha = form.has_palette or any(part.is_alpha for part in form.components)
        stride = frame.height // (_ROWS_AVERAGED * self._size[1])
        thinnable = stride >= 3 and form.is_planar and frame.planes[0].line_size > 0
        # An odd stride takes rows from both fields of an interlaced frame.
        self._stride = (stride - 1) | 1 if thinnable else 1
        if thinnable:  # The height suits every subsampling of the colour planes.
            self._thinned = av.VideoFrame(frame.width, frame.height // self._stride & ~3, form.name)

    def _scale(self, frame: av.VideoFrame, form: str) -> NDArray[Any]:
        if self._stride > 1:
            frame = self._thin(frame)
        if frame.colorspace in _UNSUPPORTED_MATRICES:
            frame.colorspace = _UNSPECIFIED_MATRIX
        small = self._scaler.reformat(frame, *self._size, form, interpolation=_AVERAGE, threads=1)
        return small.to_ndarray()

    def _thin(self, frame: av.VideoFrame) -> av.VideoFrame:
        for rows, kept in zip(_planes(frame), _planes(self._thinned), strict=True):
            width = min(rows.shape[1], kept.shape[1])
            margin = (len(rows) - 1 - (len(kept) - 1) * self._stride) // 2
            kept[:, :width] = rows[margin :: self._stride][: len(kept), :width]
        self._thinned.colorspace, self._thinned.color_range = frame.colorspace, frame.color_range
        return self._thinned


def _planes(frame: av.VideoFrame) -> list[Bytes]:
    """Views of each plane's rows of bytes, padding and all."""
    return [np.asarray(memoryview(plane)).reshape(plane.height, -1) for plane in frame.planes]
