"""What a worker says about the item that it was given."""

from typing import NamedTuple

PULSE = 0.1
"""Seconds between reports of progress: often enough for a bar, too seldom to cost anything."""


class Done(NamedTuple):
    """The item is finished."""

    outcome: object
    """The task's result, or an `InputError`."""


class Failed(NamedTuple):
    """Something is wrong that no other item would escape."""

    error: Exception


Message = Done | Failed | float
"""A float is the share of the item that is done."""
