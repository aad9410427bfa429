"""One of the things that a name was given."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.frameworks.written.code import Written


class How(Enum):
    WHOLE = auto()  # the name is this
    ITEM_OF = auto()  # it is one of the items of this
    MEMBER_OF = auto()  # it is the entry of this that has the key `member`
    EXTENDED = auto()  # by this, as `+=` does
    ENTRY = auto()  # this is put in it
    PARAMETER = auto()  # it is a parameter, and no caller is known
    KEYWORDS = auto()  # it is `**keywords`, and this is one of them


class Given(NamedTuple):
    how: How
    written: Written
    is_sure: bool = True
    position: int | None = None  # of the name, where an item is unpacked
    member: str = ""


BY_EFFECT = {
    f.Effect.SET: How.WHOLE,
    f.Effect.ITERATE: How.ITEM_OF,
    f.Effect.UNPACK: How.MEMBER_OF,
    f.Effect.ADD: How.EXTENDED,
    f.Effect.ENTER: How.ENTRY,
}
_STARTS = (How.WHOLE, How.ITEM_OF, How.MEMBER_OF)


def is_settled(found: list[Given]) -> bool:
    """Whether nothing that the name was given before these can matter."""
    return any(each.how in _STARTS and each.is_sure for each in found)
