"""The pictures in a page: frames as URLs, and the plot of shot distances."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vidsim.arrays import Bytes
from vidsim.comparison import ShotAlignment

JPEG_QUALITY = 75
PLOT_SIDE = 800
"""The most cells that the plot has each way. Beyond it, each shows the nearest of several."""
_RAMP = np.array([(236, 250, 252), (96, 178, 226), (44, 76, 156), (16, 24, 48)])  # Near to far.


@dataclass(frozen=True, kw_only=True)
class Plot:
    """The matrix of shot distances, and the DTW path over it as SVG points, a unit a shot."""

    rows: int
    columns: int
    picture: str
    path: str


def plot(shots: ShotAlignment) -> Plot:
    """Draw an alignment."""
    cells = shots.distances
    rows, columns = cells.shape
    for axis, length in enumerate(cells.shape):
        starts = np.linspace(0, length, min(length, PLOT_SIDE), endpoint=False).astype(int)
        cells = np.minimum.reduceat(cells, starts, axis)
    stops = np.linspace(0, 1, len(_RAMP))
    colours = np.dstack([np.interp(np.sqrt(cells), stops, channel) for channel in _RAMP.T])
    points = [f"{pair.reference_shot - 0.5},{pair.query_shot - 0.5}" for pair in shots.path]
    return Plot(
        rows=rows,
        columns=columns,
        picture=_data_url(colours.astype(np.uint8), "png"),
        path=" ".join([points[0], *points]),  # Doubled, so that a path of one cell is a dot.
    )


def jpeg(frame: Bytes, height: int) -> str:
    """An RGB frame as a URL that holds it, shrunk if it is higher than `height`."""
    if len(frame) > height:
        shape = max(1, frame.shape[1] * height // len(frame)), height
        frame = np.asarray(cv2.resize(frame, shape, interpolation=cv2.INTER_AREA))
    options = cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1
    return _data_url(frame, "jpeg", options)


def _data_url(picture: Bytes, kind: str, options: Sequence[int] = ()) -> str:
    _, data = cv2.imencode(f".{kind}", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), options)
    return f"data:image/{kind};base64,{base64.b64encode(data.tobytes()).decode()}"
