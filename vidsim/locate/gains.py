"""How much better it is to pair each query frame with each reference moment than with none."""

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints

FINE = 2
"""Columns of the table for each tick of the reference, since a copy may start between ticks."""
EXPECTED = 0.12
"""What a pair gains from lying where the copy was expected: enough to decide only a tie."""

# The correlation of pictures at which a pair is as good as none, and what is never quite explained.
_BREAK_EVEN, _UNEXPLAINED = 0.45, 0.03
# The correlation credited to two blank pictures: a run goes on through them, but proves nothing.
_BOTH_BLANK = 0.6
# Mean squared texture that counts as nothing, in a picture and in a change between pictures.
_BLANK, _STILL = 0.02, 0.003
# In a quick fingerprint, the weight of a frame that was seen, and the gain of one that was not.
_RARE, _UNSEEN = 3, 0.02


def between(pictures: Floats, positions: Doubles) -> Floats:
    """Pictures at fractional positions in a sequence of them."""
    low = np.clip(positions.astype(int), 0, len(pictures) - 1)
    share = (positions - low).astype(np.float32)[:, None, None]
    result: Floats = pictures[low] * (1 - share) + pictures.take(low + 1, 0, mode="clip") * share
    return result


class Gains:
    """A table of query ticks by reference moments, `FINE` to a tick, for each direction of play.

    Pictures count by the logarithm of what is left unexplained, so that near-identical frames of a
    slow scene still differ. Their changes count too, which ignore whatever is always the same.
    `visible` marks the cells that each query frame shows, if not all.
    """

    def __init__(self, ours: Floats, theirs: Floats, visible: Floats | None) -> None:
        alike = _likeness(ours, theirs, visible, _BLANK, blank=_BOTH_BLANK)
        pictures = np.log((1 + _UNEXPLAINED - _BREAK_EVEN) / (1 + _UNEXPLAINED - alike))
        pictures += np.minimum(alike - _BREAK_EVEN, 0)
        changes = _likeness(_changes(ours), _changes(theirs), visible, _STILL, blank=0)
        self.tables: Floats = np.stack([pictures + changes, pictures - changes])
        """(2, ticks, columns): forwards, and backwards."""
        self.sparse = False

    def allow_for(self, ours: Bools, theirs: Bools, expected: Doubles | None) -> None:
        """Allow for the ticks that each side has not seen, and for where each was expected."""
        self.sparse = not (ours.all() and theirs.all())
        if self.sparse:
            seen = np.outer(ours, np.repeat(theirs, FINE)[: self.tables.shape[2]])
            seen[:, 1::FINE] &= theirs[1:]
            self.tables[:] = np.where(seen, _RARE * self.tables.mean(axis=0), _UNSEEN)
        if expected is not None:
            columns = _columns(expected)
            ticks = np.flatnonzero((columns >= 0) & (columns < self.tables.shape[2]))
            self.tables[0, ticks, columns[ticks]] += EXPECTED

    def along(self, ticks: Ints, positions: Doubles) -> Floats:
        """The gain of each pair of a run."""
        return self._table(positions)[ticks, _columns(positions)]

    def rivals(self, ticks: Ints, positions: Doubles) -> tuple[Doubles, Floats]:
        """Every shift of a run that keeps most of it in the table, and its mean gain there."""
        table, own = self._table(positions), _columns(positions)
        overhang = len(own) * FINE // 3
        moves = np.arange(-own.min() - overhang, table.shape[1] - own.max() + overhang)
        columns = np.clip(own + moves[:, None], 0, table.shape[1] - 1)
        return moves / FINE, table[ticks, columns].mean(axis=1)

    def _table(self, positions: Doubles) -> Floats:
        table: Floats = self.tables[int(positions[-1] < positions[0])]
        return table


def _columns(positions: Doubles) -> Ints:
    return np.rint(positions * FINE).astype(np.int64)


def _changes(textures: Floats) -> Floats:
    index = np.arange(len(textures))
    return textures.take(index + 1, 0, mode="clip") - textures.take(index - 1, 0, mode="clip")


def _likeness(a: Floats, b: Floats, visible: Floats | None, floor: float, blank: float) -> Floats:
    """The cosine of each of `a` with each of `b` and with each midpoint between two of `b`.

    It is drawn towards `blank` where both are near nothing.
    """
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    if visible is None:
        squares, neighbours = np.vecdot(b, b), np.vecdot(b[1:], b[:-1])
    else:
        visible = visible.reshape(a.shape)
        a, squares, neighbours = a * visible, visible @ (b * b).T, visible @ (b[1:] * b[:-1]).T
    theirs = _with_midpoints(squares)
    theirs[..., 1::FINE] = (theirs[..., 1::FINE] + neighbours) / 2
    floor *= a.shape[1]
    sizes = (np.vecdot(a, a)[:, None] + floor) * (theirs + floor)
    result: Floats = (_with_midpoints(a @ b.T) + blank * floor) / np.sqrt(sizes)
    return result


def _with_midpoints(values: Floats) -> Floats:
    doubled = np.repeat(values, FINE, axis=-1)
    return (doubled[..., :-1] + doubled[..., 1:]) / 2
