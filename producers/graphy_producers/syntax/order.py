"""The order of what a module or a definition holds, for the cases in which order is behaviour.

Two plain functions may change places. Two fields of a dataclass may not, nor two routes. No digest
covers this, since a diff must tell a definition that moved from one that has a new neighbour.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class Role(Enum):
    """What a change of place does to an item."""

    FREE = auto()
    """Nothing, as long as it comes after what it needs."""
    FIELD = auto()
    """It is known by its position among the fields, as an enum's member is too."""
    EFFECT = auto()
    """It does something when it is defined, as a route registers itself."""
    IMPORT = auto()
    EFFECT_IMPORT = auto()
    """The file does not use it, so it is there for what it does."""


class Item(NamedTuple):
    key: str  # a definition's path, or an import's name
    name: str
    role: Role
    offset: int  # how many tokens of its holder's own code come before it
    needs: frozenset[str] = frozenset()  # the names that are read while it is defined
    source: str = ""  # the module of an import

    @property
    def is_import(self) -> bool:
        return self.role in (Role.IMPORT, Role.EFFECT_IMPORT)


class Order(NamedTuple):
    items: tuple[Item, ...]  # as they are written
    needs: frozenset[str]  # the names that the holder's own code reads between them
