"""One video's frames laid over another's, and the grid on which the two are compared."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.locate.geometry import ORIENTATIONS, WHOLE, Rect, placing
from vidsim.locate.texture import Shape, project, shrink, texture, textures
from vidsim.video.info import SIDE

# Grid cells for each pixel of the smaller picture, and the fewest and most cells a side.
_CELLS_A_PIXEL, _FEWEST_CELLS, _MOST_CELLS = 0.75, 10, 32
# What the two have in common must be this much of one picture, and this much of either frame.
_MOST_OF_ONE, _SOME_OF_BOTH = 0.5, 0.06
# A picture's outermost pixels are mixed with what surrounds it.
_RIM = 0.6 / SIDE
# The rounding of a signpost's window, as a share of the frame.
_NEARLY = 0.045


@dataclass(frozen=True, eq=False)
class Overlay:
    """A map from the reference's frame to the query's, and where each has its picture."""

    mapping: Doubles
    query_picture: Rect
    reference_picture: Rect
    negative: bool
    """Whether the query's frames have had light and dark exchanged to fit."""
    track: Doubles | None = None
    """(n, 3, 3) a map for each frame of the query, when the picture moves."""

    @cached_property
    def shared(self) -> Rect:
        """The part of the reference's frame that the query shows too, at any time."""
        maps = [self.mapping] if self.track is None else self.track
        shown = np.array([self.query_picture.shrunk(_RIM).through(m) for m in np.linalg.inv(maps)])
        hull = Rect(*shown[:, :2].min(axis=0).tolist(), *shown[:, 2:].max(axis=0).tolist())
        return self.reference_picture.shrunk(_RIM).meet(hull)

    @cached_property
    def shape(self) -> Shape:
        """The rows and columns of the grid."""
        stretch = np.hypot(*self.mapping[:2, :2])
        pixels = SIDE * np.minimum(stretch, 1) * [self.shared.width, self.shared.height]
        columns, rows = np.clip(pixels * _CELLS_A_PIXEL, _FEWEST_CELLS, _MOST_CELLS).tolist()
        return round(rows), round(columns)

    @cached_property
    def shares(self) -> tuple[float, float]:
        """How much of the query's picture, and of the reference's, is in common."""
        shown = self.shared.through(self.mapping).meet(self.query_picture)
        return (
            shown.area / self.query_picture.shrunk(_RIM).area,
            self.shared.area / self.reference_picture.shrunk(_RIM).area,
        )

    @property
    def plausible(self) -> bool:
        """Whether someone could have made the one picture from the other."""
        ours, theirs = self.shares
        least = min(ours * self.query_picture.area, theirs * self.reference_picture.area)
        return max(ours, theirs) > _MOST_OF_ONE and least > _SOME_OF_BOTH

    @property
    def windows(self) -> Doubles:
        """The map or maps from the grid into the query's frames."""
        return (self.mapping if self.track is None else self.track) @ placing(self.shared)

    def snapped(self) -> "Overlay | None":
        """The map from whole frame to whole frame, or picture to picture, if this is nearly one."""
        for ours, theirs in ((WHOLE, WHOLE), (self.query_picture, self.reference_picture)):
            maps = placing(ours) @ ORIENTATIONS @ np.linalg.inv(placing(theirs))
            errors = abs(maps - self.mapping).max(axis=(1, 2))
            if errors.min() < _NEARLY:
                return replace(self, mapping=maps[errors.argmin()])
        return None

    def query(self, frames: Floats) -> Floats:
        """The textures of the query's frames, on the grid."""
        return textures(frames, self.windows, self.shape)

    def reference(self, frames: Floats) -> Floats:
        """The textures of the reference's frames, on the grid."""
        return texture(shrink(frames, self.shared, self.shape))

    def visible(self, windows: Doubles, shape: Shape) -> Floats:
        """(n, rows, columns): 1 for the cells that n windows find inside the query's picture."""
        (x, y), (left, top, right, bottom) = project(windows, shape), self.query_picture
        inside = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        return np.asarray(inside.reshape(-1, *shape), np.float32)
