"""One video's side of a match, ready to be drawn."""

import math
from dataclasses import dataclass

from vidsim.results import Match

Span = tuple[float, float]


@dataclass(frozen=True)
class Timeline:
    """A video's length, and the seconds of it that match."""

    duration: float
    coverage: float
    runs: list[Span]
    """A (from, to) for each segment, which falls where the query runs this video backwards."""

    @staticmethod
    def of(match: Match) -> tuple["Timeline", "Timeline"]:
        """The query's timeline and the reference's."""
        in_query, in_reference = [], []
        for segment in match.segments:
            ends = segment.reference_start, segment.reference_end
            first, last = sorted(ends, reverse=segment.speed < 0)
            in_query.append((segment.query_start, segment.query_end))
            in_reference.append((first, last))
        return (
            Timeline(match.query_duration, match.query_coverage, in_query),
            Timeline(match.reference_duration, match.reference_coverage, in_reference),
        )

    def scaled(self, width: float) -> list[Span]:
        """The left and right of each run, on a bar of that width."""

        def place(time: float) -> float:
            return round(width * min(max(time / (self.duration or math.inf), 0), 1), 2)

        return [(place(min(run)), place(max(run))) for run in self.runs]

    def gaps(self, width: float) -> list[Span]:
        """The parts of that bar that lie in no run."""
        gaps, reached = [], 0.0
        for left, right in [*sorted(self.scaled(width)), (width, width)]:
            if left > reached:
                gaps.append((reached, left))
            reached = max(reached, right)
        return gaps
