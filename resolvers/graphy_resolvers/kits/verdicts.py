"""The answer to a question about types, which unread code may leave open."""

from enum import IntEnum


class Verdict(IntEnum):
    """The `min` of several says whether all of them hold. Only `NO` is false."""

    NO = 0
    MAYBE = 1
    YES = 2


# Python 3.11 reads a module's name several times as fast as an enum's member.
NO = Verdict.NO
MAYBE = Verdict.MAYBE
YES = Verdict.YES
