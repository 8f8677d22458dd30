"""What the locator reports."""

from dataclasses import dataclass

Span = tuple[float, float]
"""A start and an end, in seconds."""


@dataclass(frozen=True, kw_only=True)
class Segment:
    """A run of the query that shows a run of the reference. Times are seconds."""

    query_start: float
    query_end: float
    reference_start: float
    reference_end: float
    speed: float = 1.0
    """Reference seconds for each query second; negative when the query runs backwards."""
    time_uncertain: bool = False
    """Whether the scene is so still that other times in the reference fit as well."""
    edits: tuple[str, ...] = ()
    """What turns the reference into the query: "mirrored", "cropped" and so on."""
    score: float = 1.0

    @property
    def query_span(self) -> Span:
        return self.query_start, self.query_end

    @property
    def reference_span(self) -> Span:
        ends = self.reference_start, self.reference_end
        return min(ends), max(ends)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """All the segments that a query shares with one reference."""

    video: int
    """The reference's number in the corpus that was searched."""
    score: float
    """From 0 to 1."""
    accepted: bool
    """False for a near miss."""
    segments: tuple[Segment, ...]
    """In the query's order."""
