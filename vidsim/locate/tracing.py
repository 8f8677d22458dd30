"""A stretch of the query against a span of one reference, under one map."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vidsim.arrays import Bools, Doubles, Floats, Ints
from vidsim.features.thumbnails import RATE, Thumbnails
from vidsim.locate import timeline
from vidsim.locate.edits import name_edits
from vidsim.locate.evidence import weigh
from vidsim.locate.gains import EXPECTED, Gains, between
from vidsim.locate.overlay import Overlay
from vidsim.locate.run import PLAUSIBLE, Run
from vidsim.locate.texture import correlation, mask

# Frames on which a map is refined and its edits are named.
_SAMPLE = 6
# A run is uncertain in time if another, a second or more away, is within this mean gain of it.
_TIED = 0.06
# Another place is worth weighing as a repeat if it has this share of a run's gain.
REPEAT = 0.8
# A run that starts or stops in mid-shot is probably two moments of one scene that cross. Its
# stillness counts for this much, and so does its motion unless it is this many ticks long.
_LOOSE_STILLNESS, _LOOSE_MOTION, _LONG = 0.6, 0.75, 4 * RATE
# Frames a tick either side of a cut correlate less than this.
_CUT = 0.4


@dataclass(frozen=True, eq=False)
class Reel:
    """Consecutive thumbnails of one video."""

    frames: Floats
    seen: Bools
    first: int
    """The tick of the first frame."""

    @classmethod
    def of(cls, thumbnails: Thumbnails, span: range) -> "Reel":
        frames = thumbnails.read(span.start, span.stop).astype(np.float32)
        return cls(frames, thumbnails.seen(span.start, span.stop), span.start)


class Tracing:
    """The best path through two reels. Ticks and positions count from the reels' starts.

    `ticks` and `positions` are the pairs known so far, which show what parts never agree.
    """

    def __init__(
        self,
        overlay: Overlay,
        query: Reel,
        reference: Reel,
        ticks: Ints,
        positions: Doubles,
        expected: Doubles | None,
    ) -> None:
        self.overlay, self._query, self._reference = overlay, query, reference
        self._ours, self._theirs = overlay.query(query.frames), overlay.reference(reference.frames)
        self._visible = None
        if overlay.track is not None:
            self._visible = overlay.visible(overlay.windows, overlay.shape)
        self._tied = _TIED + EXPECTED * (expected is not None)
        self.mask = mask(*self._paired(ticks, positions))
        self._gains = Gains(self._ours * self.mask, self._theirs * self.mask, self._visible)
        self._gains.allow_for(query.seen, reference.seen, expected)
        self.path = timeline.best_path(self._gains)

    @cached_property
    def total(self) -> float:
        """The gain of the whole path."""
        return sum(float(self._gains.along(*run).sum()) - timeline.ENTRY for run in self.path)

    @cached_property
    def pairs(self) -> tuple[Ints, Doubles]:
        """The ticks and positions of the whole path at which both videos were seen."""
        return self._seen(*(np.concatenate(part) for part in zip(*self.path, strict=True)))

    @cached_property
    def sample(self) -> tuple[Floats, Floats]:
        """A few well-fitting pairs of frames from all along the path."""
        ticks, positions = self.pairs
        fits = self._gains.along(ticks, positions)
        parts = np.array_split(np.arange(len(ticks)), min(_SAMPLE, len(ticks)))
        best = [part[fits[part].argmax()] for part in parts]
        return self._query.frames[ticks[best]], between(self._reference.frames, positions[best])

    def runs(self, video: int) -> Iterator[Run]:
        """The runs of the path and their repeats, weighed, in the videos' own ticks."""
        for ticks, positions in self.path:
            own = self._gains.along(ticks, positions).mean()
            moves, means = self._gains.rivals(ticks, positions)
            uncertain = means[abs(moves) >= RATE].max(initial=0) > own - self._tied
            run = self._run(video, ticks, positions, bool(uncertain))
            move = 0.0
            if not run.proven_by_motion:
                yield run
                continue
            yield replace(run, uncertain=False)
            while True:
                means[abs(moves - move) < max(np.ptp(positions) - 2, RATE)] = 0
                if means.max() < REPEAT * own:
                    break
                move = moves[means.argmax()]
                moved = np.clip(positions + move, 0, len(self._theirs) - 1)
                if not (again := self._run(video, ticks, moved, False)).beyond_doubt:
                    break
                yield again

    def _run(self, video: int, ticks: Ints, positions: Doubles, uncertain: bool) -> Run:
        sparse = self._gains.sparse
        # The frames at the ends of a piece are blurred with whatever is cut to it.
        inner = slice(int(ticks[0] > 0), len(ticks) - int(ticks[-1] < len(self._ours) - 1))
        inner = inner if len(ticks[inner]) >= 2 and not sparse else slice(None)
        evidence = weigh(
            *self._paired(*self._seen(ticks[inner], positions[inner])),
            self.mask,
            tracked=self._visible is not None,
            sharp=sparse or len(self._ours) == 1,
        )
        motion, stillness = evidence.motion, evidence.stillness
        bounded = self._bounded(ticks, positions)
        if not (bounded or sparse):
            motion *= _LOOSE_MOTION if len(ticks) < _LONG else 1
            stillness *= _LOOSE_STILLNESS
        strength = max(motion, stillness)
        return Run(
            video=video,
            ticks=ticks + self._query.first,
            positions=positions + self._reference.first,
            gains=self._gains.along(ticks, positions),
            overlay=self.overlay,
            evidence=evidence,
            strength=strength,
            bounded=bounded,
            uncertain=uncertain,
            edits=self._edits if strength >= PLAUSIBLE else frozenset(),
        )

    @cached_property
    def _edits(self) -> frozenset[str]:
        return frozenset(name_edits(self.overlay, *self.sample, mask(*self._paired(*self.pairs))))

    def _bounded(self, ticks: Ints, positions: Doubles) -> bool:
        """Whether each end of a run is at a cut, or at the end, in one video or the other."""
        return all(
            self._breaks(self._ours, int(ticks[end]))
            or self._breaks(self._theirs, int(positions[end]))
            for end in (0, -1)
        )

    def _breaks(self, textures: Floats, tick: int) -> bool:
        if not 2 <= tick < len(textures) - 2:
            return True
        around = textures[tick - 2 : tick + 3] * self.mask
        return bool(correlation(around[:-2], around[2:]).min() < _CUT)

    def _seen(self, ticks: Ints, positions: Doubles) -> tuple[Ints, Doubles]:
        both = self._query.seen[ticks] & self._reference.seen[np.rint(positions).astype(int)]
        return (ticks[both], positions[both]) if both.any() else (ticks[:1], positions[:1])

    def _paired(self, ticks: Ints, positions: Doubles) -> tuple[Floats, Floats]:
        ours, theirs = self._ours[ticks], between(self._theirs, positions)
        if self._visible is None:
            return ours, theirs
        return ours * self._visible[ticks], theirs * self._visible[ticks]
