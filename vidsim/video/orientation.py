"""Which way up a player shows a frame."""

import struct
from typing import NamedTuple

import av

from vidsim.arrays import Bytes


class Orientation(NamedTuple):
    """One of the eight ways to turn or mirror a picture: first transpose, then flip."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def apply(self, picture: Bytes) -> Bytes:
        """An upright view of a (height, width, channels) picture."""
        if self.transpose:
            picture = picture.swapaxes(0, 1)
        return picture[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]


def orientation_of(frame: av.VideoFrame) -> Orientation:
    """Read the display matrix, since `frame.rotation` cannot tell a mirror from a turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    if abs(b) > abs(a):
        return Orientation(transpose=True, flip_x=c < 0, flip_y=b < 0)
    return Orientation(flip_x=a < 0, flip_y=d < 0)
