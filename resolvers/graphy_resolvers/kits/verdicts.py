"""The answer to a question about types, which unread code may leave open."""

from enum import IntEnum


class Verdict(IntEnum):
    """The `min` of several says whether all hold, the `max` whether any. Only `NO` is false."""

    NO = 0
    MAYBE = 1
    YES = 2

    @staticmethod
    def of(holds: bool) -> "Verdict":
        return YES if holds else NO


# Python 3.11 reads a module's name several times as fast as an enum's member.
NO = Verdict.NO
MAYBE = Verdict.MAYBE
YES = Verdict.YES
