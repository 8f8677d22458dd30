"""Search one stretch of the query: take leads, best first, until they stop paying."""

from collections.abc import Callable

import numpy as np

from vidsim.arrays import Doubles
from vidsim.features.thumbnails import RATE
from vidsim.locate.corpus import Corpus
from vidsim.locate.hits import search
from vidsim.locate.probes import probes
from vidsim.locate.run import Run, speed
from vidsim.locate.settling import settle
from vidsim.locate.tracing import Reel
from vidsim.locate.verification import neighbourhood, verify
from vidsim.locate.voting import Ballot, Lead

# Leads that may fail in a row: when all of the stretch is explained, more when none of it is, and
# more for each further video found, since a library with two copies often has ten. This is the
# main trade of time against faint copies.
_PATIENCE, _IF_UNEXPLAINED, _FOR_EACH_COPY = 3, 12, 3


class Stretch:
    """The search of some seconds of the query. `alive` is called after each lead."""

    def __init__(
        self, reel: Reel, corpus: Corpus, alive: Callable[[], None], *, cursory: bool
    ) -> None:
        self._reel, self._corpus, self._alive = reel, corpus, alive
        self._ticks = reel.first + np.arange(len(reel.frames), dtype=float)
        looks = probes(reel.frames, reel.seen, cursory=cursory)
        self._ballot = looks and Ballot(search(looks, corpus))
        self._runs: list[Run] = []
        self._explained = np.zeros(len(reel.frames), bool)

    def runs(self, going_on: list[Run]) -> list[Run]:
        """What is in the stretch, given the copies that were going on when it began."""
        for run in going_on:
            self._expect(run, run.positions[-1] + speed(run, run) * (self._ticks - run.ticks[-1]))
        failures = 0
        while self._ballot and failures < self._patience() and (lead := self._ballot.next_lead()):
            found = self._check(lead)
            failures = 0 if any(run.ample for run in found) else failures + 1
            # Of the places where a still opening fits, the likeliest is the reference's opening.
            for run in found[:1]:
                if run.strength >= 1 and run.uncertain and run.ticks[0] == 0 and run.ticks[-1] > 0:
                    self._expect(run, self._ticks)
        return list(settle(self._runs))

    def _patience(self) -> float:
        copies = len({run.video for run in self._runs if run.strength >= 1})
        unexplained = 1 - float(self._explained.mean())
        return _PATIENCE + _IF_UNEXPLAINED * unexplained + _FOR_EACH_COPY * max(0, copies - 1)

    def _check(self, lead: Lead) -> list[Run]:
        reference = self._corpus.thumbnails(lead.video)
        found = verify(lead, self._reel, reference)
        self._runs += found
        self._alive()
        if found and self._ballot:
            span = neighbourhood(lead, self._reel, reference)
            self._ballot.drop_traced(lead.video, span, found[0].overlay.mapping)
            for run in found:
                if run.ample and run.overlay.track is None:
                    self._explained[run.ticks - self._reel.first] = True
                    self._ballot.drop_explained(lead.video, span, run.ticks - self._reel.first)
        return found

    def _expect(self, run: Run, line: Doubles) -> None:
        """Check that the stretch follows a line through a run's video, under the run's last map."""
        inside = np.flatnonzero(
            (line >= 0) & (line <= self._corpus.thumbnails(run.video).count - 1)
        )
        if len(inside):
            overlay, ticks = run.overlay, inside[:: RATE + 1]
            lead = Lead(
                video=run.video,
                mapping=overlay.mapping if overlay.track is None else overlay.track[-1],
                negative=overlay.negative,
                ticks=ticks,
                positions=line[ticks],
                elsewhere=line[inside].astype(int),
                expected=line,
            )
            self._check(lead)
