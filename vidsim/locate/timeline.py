"""Which moment of the reference each frame of the query shows, chosen jointly as a best path.

A copy is a straight line through the table of gains. The path may follow any line or none, and
pays for each change, so that it takes a new line only at a real cut.
"""

import numpy as np

from vidsim.arrays import Bools, Doubles, Ints
from vidsim.locate.gains import FINE, Gains

ENTRY = 2.5
"""The price of starting a line. A lower one finds shorter pieces, and breaks slow scenes apart."""

# Speed 0 holds a frame. It takes up the rest of a scene of which the reference has only a part, so
# that the copy's own line gains nothing by stretching over it; held ticks are then left out.
_SPEEDS = np.array([1, 0, 0.25, 0.5, 0.63, 0.75, 0.9, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, -1])
# The price of each tick at another speed than the reference's own, in slow motion, and held.
_ODD_SPEED, _SLOW, _HOLDING = 0.06, 0.2, 0.1
# Lines that meet within this many ticks are one run, whose speed varies.
_SEAM = 2.5


def best_path(gains: Gains) -> list[tuple[Ints, Doubles]]:
    """The runs of the best path: for each, consecutive query ticks and their reference ticks."""
    _, ticks, columns = gains.tables.shape
    speeds = _SPEEDS[:1] if gains.sparse or ticks == 1 else _SPEEDS
    shifts = np.rint(np.arange(ticks)[:, None] * speeds * FINE).astype(int)
    steps = np.diff(shifts, axis=0, prepend=0)
    # A state is a speed and a column. Margins of -inf stop a line at the reference's ends.
    margin = int(abs(steps).max())
    totals = np.full((len(speeds), columns + 2 * margin), -np.inf, np.float32)
    inner = totals[:, margin : margin + columns]
    cells = np.arange(totals.size).reshape(totals.shape)[:, margin : margin + columns]
    prices = np.where(speeds == 1, 0, _ODD_SPEED).astype(np.float32)[:, None]
    entries = min(ENTRY, ticks / 4) + 10 * prices
    prices[abs(speeds) < 0.7] = _SLOW
    prices[speeds == 0] = _HOLDING
    rewards = gains.tables.swapaxes(0, 1)[:, (speeds < 0).astype(int)] - prices
    entered = np.empty(rewards.shape, bool)
    leaders = np.full(ticks, -1)
    best = 0.0
    for tick in range(ticks):
        # With few frames to go by, lines could reap the same one again and again.
        earned = 0 if gains.sparse else best
        carried, fresh = totals.take(cells - steps[tick, :, None]), earned - entries
        np.less(carried, fresh, out=entered[tick])
        np.maximum(carried, fresh, out=carried)
        carried += rewards[tick]
        inner[:] = carried
        if (top := carried.item(leader := carried.argmax())) > best:
            best, leaders[tick] = top, leader
    return _runs(_walk_back(leaders, entered, shifts))


def _walk_back(leaders: Ints, entered: Bools, shifts: Ints) -> Doubles:
    """The reference tick of each query tick on the best path; NaN where it is off or holds."""
    positions = np.full(len(leaders), np.nan)
    tick = len(leaders) - 1
    while tick >= 0:
        if leaders[tick] < 0:
            tick -= 1
            continue
        speed, column = divmod(int(leaders[tick]), entered.shape[2])
        origin, started = column - shifts[tick, speed], False
        while not started:
            column = origin + shifts[tick, speed]
            positions[tick] = column / FINE if _SPEEDS[speed] else np.nan
            started = entered[tick, speed, column]
            tick -= 1
    return positions


def _runs(positions: Doubles) -> list[tuple[Ints, Doubles]]:
    """Split a path wherever a step is unlike the steps on either side of it."""
    steps = np.diff(positions)
    padded = np.pad(steps, 1, constant_values=np.nan)
    smooth = (abs(steps - padded[:-2]) <= _SEAM) | (abs(steps - padded[2:]) <= _SEAM)
    joined = smooth & (abs(steps) <= _SPEEDS.max() + 1)
    pieces = np.split(np.arange(len(positions)), 1 + np.flatnonzero(~joined))
    return [(piece, positions[piece]) for piece in pieces if not np.isnan(positions[piece[0]])]
