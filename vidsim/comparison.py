"""How two videos relate: the verdict, the shared seconds, and the two papers' distances."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vidsim.align import MEASURES, Warping, cosine_distances, warp
from vidsim.align.kernel import Matrix
from vidsim.arrays import Doubles
from vidsim.config.settings import DEFAULTS, Config
from vidsim.fingerprints.extraction import fingerprint
from vidsim.fingerprints.model import Fingerprint
from vidsim.locate.corpus import MemoryCorpus
from vidsim.locate.coverage import coverage, unmatched_seconds
from vidsim.locate.locator import locate
from vidsim.locate.segment import Finding, Segment, Span
from vidsim.progress import Progress, Tally, unwatched
from vidsim.results import Comparison, Match, Verdict
from vidsim.shots.model import Shots

Source = str | os.PathLike[str] | Fingerprint

SLACK_SECONDS = 1.5
"""Picture that may go unmatched in a video that is matched whole: the ends of spans are rough."""
SLACK_SHARES = (0.002, 0.2)
"""The least and most of a video that the slack may be, for very long and very short ones."""
SLIVER = 0.4
"""Seconds. A shot that a segment only grazes would count in D0 and D1 as much as a whole one."""


@dataclass(frozen=True, kw_only=True)
class ShotPair:
    """One step of the DTW path. Shots are numbered from 1, and times are seconds."""

    query_shot: int
    query_start: float
    query_end: float
    reference_shot: int
    reference_start: float
    reference_end: float
    distance: float


@dataclass(frozen=True, kw_only=True, eq=False)
class ShotAlignment:
    """Which shot was paired with which."""

    distances: Matrix
    """(query's shots, reference's shots) cosine distances."""
    path: tuple[ShotPair, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class DistanceTables:
    """Zhou and Zhang's tables, with a row for each query and a column for each reference."""

    queries: tuple[str, ...]
    references: tuple[str, ...]
    d0: Doubles
    d1: Doubles
    d2: Doubles


def compare(
    a: Source, b: Source, config: Config = DEFAULTS, *, progress: Progress = unwatched
) -> Comparison:
    """Compare two videos, saved fingerprints or `Fingerprint`s. `a` is the query."""
    tally = Tally([not isinstance(source, Fingerprint) for source in (a, b)] + [True], progress)
    query = fingerprint(a, config, progress=tally.part(0))
    reference = fingerprint(b, config, progress=tally.part(1))
    if config.match.method == "paper":
        found = paper_match(query, reference, config)
    else:
        finding = _locate(query, reference, config, tally.part(2))
        found = _match(query, reference, finding, warp_shots(query.shots, reference.shots))
    distances = key_frame_distances(query, reference)
    values = {name: f(distances, config.measures.delta).normalised for name, f in MEASURES.items()}
    measures = {name: value if math.isfinite(value) else None for name, value in values.items()}
    return Comparison(**vars(found), query=query.path, measures=measures)


def match(query: Fingerprint, reference: Fingerprint, finding: Finding) -> Match:
    """Judge what the locator found. D0, D1 and D2 are those of the shots within its segments."""
    query_shots = _excerpt(query.shots, [(s.query_span, False) for s in finding.segments])
    reference_shots = _excerpt(
        reference.shots, [(s.reference_span, s.speed < 0) for s in finding.segments]
    )
    return _match(query, reference, finding, warp_shots(query_shots, reference_shots))


def paper_match(query: Fingerprint, reference: Fingerprint, config: Config) -> Match:
    """Judge by Zhou and Zhang's method alone: the same if the whole videos' D2 is low enough.

    The method cannot place one video within another, so a match has one segment, which spans both.
    """
    warping = warp_shots(query.shots, reference.shots)
    score, accepted = 1 - warping.d2, warping.d2 <= config.match.max_d2
    whole = Segment(
        query_start=0.0,
        query_end=query.info.duration,
        reference_start=0.0,
        reference_end=reference.info.duration,
        time_uncertain=True,
        score=score,
    )
    finding = Finding(video=0, score=score, accepted=accepted, segments=(whole,) * accepted)
    return _match(query, reference, finding, warping)


def warp_shots(query: Shots, reference: Shots) -> Warping:
    """D0, D1, D2 and the path between two runs of shots."""
    distances = cosine_distances(query.histograms, reference.histograms)
    return warp(distances, np.diff(query.bounds), np.diff(reference.bounds))


def key_frame_distances(query: Fingerprint, reference: Fingerprint) -> Matrix:
    """What Shan and Lee's measures are taken on."""
    return cosine_distances(query.key_frames.histograms, reference.key_frames.histograms)


def shot_alignment(a: Fingerprint, b: Fingerprint) -> ShotAlignment:
    """The DTW path behind two whole videos' D0, D1 and D2."""
    distances = cosine_distances(a.shots.histograms, b.shots.histograms)
    rows, columns = a.shots.bounds.tolist(), b.shots.bounds.tolist()
    path = tuple(
        ShotPair(
            query_shot=i + 1,
            query_start=rows[i],
            query_end=rows[i + 1],
            reference_shot=j + 1,
            reference_start=columns[j],
            reference_end=columns[j + 1],
            distance=float(distances[i, j]),
        )
        for i, j in warp(distances, np.diff(rows), np.diff(columns)).pairs.tolist()
    )
    return ShotAlignment(distances=distances, path=path)


def distance_tables(
    queries: Sequence[Fingerprint],
    references: Sequence[Fingerprint],
    *,
    progress: Progress = unwatched,
) -> DistanceTables:
    """D0, D1 and D2 of every query against every reference."""
    cells = np.empty((3, len(queries), len(references)))
    for row, query in enumerate(queries):
        for column, reference in enumerate(references):
            warping = warp_shots(query.shots, reference.shots)
            cells[:, row, column] = warping.d0, warping.d1, warping.d2
        progress((row + 1) / len(queries))
    return DistanceTables(
        queries=tuple(query.path for query in queries),
        references=tuple(reference.path for reference in references),
        d0=cells[0],
        d1=cells[1],
        d2=cells[2],
    )


def _locate(
    query: Fingerprint, reference: Fingerprint, config: Config, progress: Progress
) -> Finding:
    """What the two share. A near miss keeps its score, but its segments are no claim to make."""
    tally = Tally([1, 9], progress)
    corpus = MemoryCorpus([reference.thumbnails], tally.part(0))
    findings = locate(query.thumbnails, corpus, config.match, progress=tally.part(1))
    if findings and findings[0].accepted:
        return findings[0]
    return Finding(
        video=0, score=findings[0].score if findings else 0.0, accepted=False, segments=()
    )


def _match(query: Fingerprint, reference: Fingerprint, finding: Finding, warping: Warping) -> Match:
    in_query = [segment.query_span for segment in finding.segments]
    in_reference = [segment.reference_span for segment in finding.segments]
    verdict: Verdict = "unrelated"
    if finding.accepted:
        verdict = _verdict(_is_whole(query, in_query), _is_whole(reference, in_reference))
    return Match(
        reference=reference.path,
        verdict=verdict,
        score=finding.score,
        accepted=finding.accepted,
        segments=finding.segments,
        query_duration=query.info.duration,
        reference_duration=reference.info.duration,
        query_coverage=coverage(in_query, query.info.duration),
        reference_coverage=coverage(in_reference, reference.info.duration),
        d0=warping.d0,
        d1=warping.d1,
        d2=warping.d2,
    )


def _verdict(whole_query: bool, whole_reference: bool) -> Verdict:
    if whole_query:
        return "same" if whole_reference else "contained"
    return "contains" if whole_reference else "overlap"


def _is_whole(video: Fingerprint, spans: list[Span]) -> bool:
    """Whether the spans cover all of a video but its blank seconds, which nothing can match."""
    least, most = (share * video.info.duration for share in SLACK_SHARES)
    return unmatched_seconds(video.thumbnails, spans) <= min(max(SLACK_SECONDS, least), most)


def _excerpt(shots: Shots, runs: Iterable[tuple[Span, bool]]) -> Shots:
    """The shots within each span, cut to its ends, backwards where its flag is set, and joined."""
    numbers: list[int] = []
    seconds: list[float] = []
    for (start, end), backwards in runs:
        inside = np.minimum(shots.bounds[1:], end) - np.maximum(shots.bounds[:-1], start)
        wanted = np.minimum(np.diff(shots.bounds), min(SLIVER, inside.max()))
        kept = np.flatnonzero(inside >= wanted)[:: -1 if backwards else 1]
        numbers.extend(kept)
        seconds.extend(inside[kept].clip(0))
    return Shots(np.cumsum([0.0, *seconds]), shots.gradual[numbers], shots.histograms[numbers])
