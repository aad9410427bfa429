"""What a piece of generated code stands for. A type and its values are one thing."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from graphy_resolvers.binding.world import Def

_MOST_WRAPPERS = 3


class Role(Enum):
    NAMESPACE = auto()  # a generated module or package
    MESSAGE = auto()  # or its builder, or an enum
    SCALAR = auto()  # what any other field holds
    SERVICE = auto()  # its description, or the class that holds its client and its server
    CLIENT = auto()
    SERVER = auto()  # the base class or the interface
    REGISTRATION = auto()  # a function that is given the server
    RPC = auto()  # a client's method
    MISSING = auto()  # a field or an rpc that the file does not have


class Thing(NamedTuple):
    role: Role
    definition: Def | None = None
    named: Def | None = None
    """What the expression itself names: for `cart.item`, the field, though it gives a message."""
    wrappers: int = 0
    """In how many lists, streams or promises a message is."""
    name: str = ""
    """Of a namespace, its key in the catalog. Of what is missing, the name that it would have."""
    files: tuple[str, ...] = ()
    """The `.proto` files of a namespace."""

    @property
    def unnamed(self) -> Thing:
        return self._replace(named=None)

    @property
    def wrapped(self) -> Thing:
        return self._replace(named=None, wrappers=min(self.wrappers + 1, _MOST_WRAPPERS))

    @property
    def unwrapped(self) -> Thing:
        return self._replace(named=None, wrappers=max(self.wrappers - 1, 0))
