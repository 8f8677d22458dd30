"""How long-running work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called now and then with the share of the work that is done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody is watching."""
