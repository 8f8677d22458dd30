"""How long-running work tells its caller how far it is."""

from collections.abc import Callable, Sequence
from functools import partial

Progress = Callable[[float], None]
"""Called now and then with the share of the work that is done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody is watching."""


class Tally:
    """Takes each item's own share of progress, and reports their weighted sum."""

    def __init__(self, weights: Sequence[float], progress: Progress) -> None:
        self._weights = weights
        self._total = sum(weights) or 1
        self._shares = [0.0] * len(weights)
        self._done = 0.0
        self._progress = progress

    def __call__(self, position: int, share: float) -> None:
        gain = max(0.0, share - self._shares[position])
        self._shares[position] += gain
        self._done += gain * self._weights[position]
        self._progress(min(1.0, self._done / self._total))

    def part(self, position: int) -> Progress:
        """The `Progress` of one item."""
        return partial(self, position)
