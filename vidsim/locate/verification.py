"""Check a lead against the thumbnails, and trace it through a stretch of the query."""

from dataclasses import replace

import numpy as np

from vidsim.arrays import Doubles, Floats
from vidsim.features.thumbnails import RATE, Thumbnails
from vidsim.locate import borders
from vidsim.locate.gains import between
from vidsim.locate.overlay import Overlay
from vidsim.locate.registration import follow, register
from vidsim.locate.run import Run
from vidsim.locate.tracing import Reel, Tracing
from vidsim.locate.voting import Lead
from vidsim.video.info import SIDE

# The correlations that a lead must reach on the coarse grid and on the fine one. Higher ones save
# time on chance leads, and lose copies whose first guess was poor.
_COARSE_ENOUGH, _FINE_ENOUGH = 0.72, 0.66
# Ticks of the reference examined beyond what a lead points to, and the most on either side of it.
_SLACK, _FARTHEST = 3 * RATE, 45 * RATE
# Pixels by which a map must move to be worth tracing again: when refitted, and otherwise.
_REFITTED, _MOVED = 0.3, 1.5
# A run of this strength is too weak to refine.
_HOPELESS = 0.3
# What a tracked path must gain over a fixed one, since its freedom helps any two pictures agree.
_WORTH_TRACKING = 1.2


def neighbourhood(lead: Lead, query: Reel, reference: Thumbnails) -> range:
    """The ticks of the reference that a stretch might show."""
    anchor = int(lead.positions[0])
    start = anchor - int(lead.ticks[0])
    hints = lead.elsewhere[abs(lead.elsewhere - anchor) < _FARTHEST]
    first, last = hints.min(initial=start), hints.max(initial=start + len(query.frames))
    return range(max(0, int(first) - _SLACK), min(reference.count, int(last) + _SLACK))


def verify(lead: Lead, query: Reel, thumbnails: Thumbnails) -> list[Run]:
    """The runs of a stretch that show the lead's video under its map, or nearly do."""
    if lead.negative:
        query = replace(query, frames=255 - query.frames)
    if not (overlays := _first_fits(lead, query.frames[lead.ticks], thumbnails)):
        return []
    reference = Reel.of(thumbnails, neighbourhood(lead, query, thumbnails))
    expected = None if lead.expected is None else lead.expected - reference.first
    pairs = lead.ticks, lead.positions - reference.first
    tracings = (Tracing(overlay, query, reference, *pairs, expected) for overlay in overlays)
    tracing = max(tracings, key=lambda tracing: tracing.total)
    runs = list(tracing.runs(lead.video))
    if max((run.strength for run in runs), default=0) < _HOPELESS:
        return runs
    if (refined := _refined(tracing, query, reference, expected)) is not tracing:
        tracing, runs = refined, list(refined.runs(lead.video))
    explained = sum(len(run.ticks) for run in runs if run.ample)
    if explained < len(query.frames) - RATE and query.seen.all() and reference.seen.all():
        anchor = max(runs, key=lambda run: run.gains.max())
        tracked = _tracked(anchor, query, reference)
        if tracked and tracked.total > _WORTH_TRACKING * tracing.total + RATE:
            runs += tracked.runs(lead.video)
    return runs


def _first_fits(lead: Lead, ours: Floats, thumbnails: Thumbnails) -> list[Overlay]:
    """The maps worth tracing, fitted on the lead's own frames; none once it is clear they differ.

    A fit can take a wrong time in a pan or a zoom for a crop. So where the lead says that the
    picture is whole, that is tried too.
    """
    theirs = np.stack([thumbnails.at(tick / RATE) for tick in lead.positions]).astype(np.float32)
    overlay = Overlay(lead.mapping, borders.picture(ours), borders.picture(theirs), lead.negative)
    snapped = overlay.snapped()
    if lead.expected is None:
        for coarse, enough in ((True, _COARSE_ENOUGH), (False, _FINE_ENOUGH)):
            if not overlay.plausible:
                return []
            overlay, likeness = register(overlay, ours, theirs, coarse=coarse)
            if likeness < enough:
                return []
    fits = [snapped] if snapped else []
    if overlay.plausible and not (snapped and _pixels(snapped.mapping, overlay.mapping) < _MOVED):
        fits.append(overlay)
    return fits


def _refined(tracing: Tracing, query: Reel, reference: Reel, expected: Doubles | None) -> Tracing:
    """Refit the map on the path and trace again, while that helps: each corrects the other."""
    for _ in range(3):
        ours, theirs = tracing.sample
        pictures = borders.picture(ours), borders.picture(theirs)
        start = Overlay(tracing.overlay.mapping, *pictures, tracing.overlay.negative)
        if not start.plausible or not (overlay := register(start, ours, theirs)[0]).plausible:
            break
        moved = _pixels(overlay.mapping, tracing.overlay.mapping)
        if moved < _REFITTED and tracing.mask.mean() > 0.97:
            break
        again = Tracing(overlay, query, reference, *tracing.pairs, expected)
        if not again.path:
            break
        if (gained := again.total - tracing.total) > 0:
            tracing = again
        if gained < 0.1 * len(tracing.pairs[0]):
            break
    return tracing


def _tracked(anchor: Run, query: Reel, reference: Reel) -> Tracing | None:
    """Trace with a map for each frame, followed outwards from a run's best moment."""
    best = int(anchor.gains.argmax())
    ticks = anchor.ticks - query.first
    line = anchor.positions[best] - reference.first + np.arange(len(query.frames)) - ticks[best]
    line = np.clip(line, 0, len(reference.frames) - 1)
    held = ticks[max(0, best - 2) : best + 3]
    overlay = follow(anchor.overlay, query.frames, between(reference.frames, line), held)
    if overlay.track is None or not overlay.plausible:
        return None
    if _pixels(overlay.track, overlay.mapping) < _MOVED:
        return None
    return Tracing(overlay, query, reference, held, line[held], None)


def _pixels(maps: Doubles, other: Doubles) -> float:
    """About how far apart maps put a point."""
    return float(abs(maps - other).max() * SIDE)
