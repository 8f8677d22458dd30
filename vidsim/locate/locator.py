"""Find every video of a corpus that a query shares footage with, and the seconds they share."""

import math
from collections import defaultdict
from functools import partial
from itertools import pairwise

from vidsim.config.settings import MatchSettings
from vidsim.features.thumbnails import RATE, Thumbnails
from vidsim.locate.assembly import assemble, continues
from vidsim.locate.corpus import Corpus
from vidsim.locate.run import Run
from vidsim.locate.segment import Finding
from vidsim.locate.stretch import Stretch
from vidsim.locate.tracing import Reel
from vidsim.progress import Progress, unwatched

# The query is searched a stretch at a time, so that memory is flat. Stretches overlap, so that a
# copy that begins at the very end of one is seen from its start in the next.
_STRETCH, _OVERLAP = 30 * RATE, 3 * RATE
# A run of less strength is forgotten, unless it joins others or is the best on its video.
_NEGLIGIBLE = 0.6


def locate(
    query: Thumbnails,
    corpus: Corpus,
    settings: MatchSettings,
    *,
    cursory: bool = False,
    progress: Progress = unwatched,
) -> list[Finding]:
    """What the query shares with each video of a corpus: best first, near misses last.

    A `cursory` search tries each unlikely window a quarter as often in a long query. That does
    when each video of a corpus is looked for in turn, since a short one then finds the long one.
    """
    runs: dict[int, list[Run]] = defaultdict(list)
    going_on: list[Run] = []
    for span in _spans(query.count):
        alive = partial(progress, span.start / query.count)
        alive()
        found = Stretch(Reel.of(query, span), corpus, alive, cursory=cursory).runs(going_on)
        copies = [
            run
            for run in found
            if run.strength >= 1 or any(continues(before, run) for before in going_on)
        ]
        for run in found:
            known = runs[run.video]
            if run.strength > _NEGLIGIBLE or run in copies or _best_yet(run, known):
                known.append(run)
        going_on = [run for run in copies if run.ticks[-1] >= span.stop - RATE]
    progress(1)
    findings = [
        assemble(found, query, corpus.thumbnails(video), settings.min_score)
        for video, found in runs.items()
    ]
    return sorted(findings, key=lambda finding: -finding.score)


def _best_yet(run: Run, known: list[Run]) -> bool:
    return all(run.strength > other.strength for other in known)


def _spans(count: int) -> list[range]:
    pieces = max(1, math.ceil((count - _OVERLAP) / (_STRETCH - _OVERLAP)))
    firsts = [number * (count - _OVERLAP) // pieces for number in range(pieces + 1)]
    return [range(first, after + _OVERLAP) for first, after in pairwise(firsts)]
