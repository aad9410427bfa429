"""What the recorded runs say about a change."""

from typing import NamedTuple


class Verdict(NamedTuple):
    executing: dict[str, list[str]]
    """For each test that ran a change, the chain from the change to the function that ran."""
    current: set[str]
    """The tests whose record still says all that they run."""
    unseen: list[str]
    """The changes that no run can speak for."""


NO_RUN = Verdict(executing={}, current=set(), unseen=[])
