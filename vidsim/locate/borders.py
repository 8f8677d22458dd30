"""Where the picture is: inside flat bars, or inset in a page, a backdrop or other footage."""

import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.locate.geometry import WHOLE, Rect
from vidsim.video.info import SIDE

FAINT, CLEAR = 0.15, 0.25
"""Strengths of an outline: worth trying in a query, and worth room in the index."""

# Grey levels by which a bar may vary. More would trim dark scenery; less would keep noisy bars.
_FLAT = 3.5
# The share of a bar's inner edge that the picture must touch, or it is only a dark or blank margin.
_TOUCHING = 0.3
# It must also touch this share of what it fills a little further in, or it is a figure on a ground.
_ABRUPT = 0.8
# The smallest inset, in pixels a side. A smaller one holds too little to verify.
_SMALLEST = 12
# Lines tried as sides of an inset, each way. The work grows with the fourth power.
_LINES = 7
# Frames that an outline is looked for in.
_FRAMES = 8
# The trust in an outline by its number of sides, the others being the frame's own edges. A single
# line is usually a horizon.
_TRUST = np.array([0, 0.6, 0.95, 1, 1.2])


def picture(frames: Floats) -> Rect:
    """What is left of (n, SIDE, SIDE) frames without their matching pairs of flat bars."""
    top, left = _bar(frames), _bar(frames.swapaxes(1, 2))
    return Rect(left, top, 1 - left, 1 - top)


def _bar(frames: Floats) -> float:
    """The height of the bars above and below, as a share of the frame."""
    level = frames[:, [0, -1], SIDE // 2].mean(axis=1)[:, None, None]
    lit = (abs(frames - level).mean(axis=0) > _FLAT).mean(axis=1)
    lit = np.maximum(lit, lit[::-1])[: SIDE // 2]
    start = int((lit > 0.1).argmax())
    full = lit[start : start + 8].max()
    # Compression makes a bar ripple just outside its edge.
    rows = start + int((lit[start : start + 4] > full / 2).argmax())
    if not rows or lit[rows : rows + 2].max() < max(_TOUCHING, _ABRUPT * full):
        return 0
    return min(rows + 0.5, (SIDE - _SMALLEST) / 2) / SIDE


def insets(frames: Floats, most: int, strength: float) -> list[Rect]:
    """Up to `most` rectangles whose sides persist through the frames, best first.

    `strength`, from 0 to 1, is how much of an outline must show.
    """
    frames = frames[:: -(-len(frames) // _FRAMES)]
    columns, upright = _lines(frames)
    rows, level = _lines(frames.swapaxes(1, 2))
    left, right = np.triu_indices(len(columns), 1)
    top, bottom = (index[:, None] for index in np.triu_indices(len(rows), 1))
    width, height = columns[right] - columns[left], rows[bottom] - rows[top]
    sides = np.stack(
        [(upright[rows[bottom], x] - upright[rows[top], x]) / height for x in (left, right)]
        + [(level[columns[right], y] - level[columns[left], y]) / width for y in (top, bottom)]
    )
    inner = np.stack(
        np.broadcast_arrays(
            *(
                lines % SIDE > 0
                for lines in (columns[left], columns[right], rows[top], rows[bottom])
            )
        )
    )
    count = inner.sum(axis=0)
    weakest = sides.min(axis=0, where=inner, initial=1)
    scores = _TRUST[count] * (sides.sum(axis=0) / np.maximum(count, 1) + weakest) / 2
    scores *= (np.minimum(width, height) >= _SMALLEST) * (width * height / SIDE**2) ** 0.1
    found = [WHOLE]
    for y, x in zip(*np.unravel_index(np.argsort(-scores, None)[:30], scores.shape), strict=True):
        if scores[y, x] < strength or len(found) > most:
            break
        edges = columns[left[x]], rows[top[y, 0]], columns[right[x]], rows[bottom[y, 0]]
        rect = Rect(*(int(edge) / SIDE for edge in edges))
        if all(rect.likeness(other) < 0.8 for other in found):
            found.append(rect)
    return found[1:]


def _lines(frames: Floats) -> tuple[np.ndarray, Doubles]:
    """The likeliest upright edges: their columns, and their strengths summed down the rows."""
    strengths = np.zeros((SIDE, SIDE + 1))
    seams = [_seams(frames)]
    if len(frames) > 2:
        seams.append(_seams(np.diff(frames, axis=0)))
    strengths[:, 1:-1] = np.max(seams, axis=0)
    sums = np.concatenate([np.zeros((1, SIDE + 1)), strengths.cumsum(axis=0)])
    best = (sums[2 * _SMALLEST :] - sums[: -2 * _SMALLEST]).max(axis=0)
    peaks = 2 + np.flatnonzero((best[2:-2] >= best[1:-3]) & (best[2:-2] > best[3:-1]))
    columns = np.sort([0, *peaks[np.argsort(-best[peaks])[:_LINES]], SIDE])
    return columns, sums[:, columns]


def _seams(frames: Floats) -> Floats:
    """(SIDE, SIDE - 1): how much more two neighbours differ than those a little to each side."""
    steps = np.sqrt(abs(np.diff(frames, axis=2))).mean(axis=0) ** 2
    padded = np.pad(steps, ((0, 0), (2, 2)), "reflect")
    around = (padded[:, :-4] + padded[:, 4:]) / 2
    result: Floats = np.maximum(0, (steps - around) / (steps + around + 1))
    return result
