"""Lexical scopes, and the state of the function that is being walked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.flow import Flow


class Holder(NamedTuple):
    """Where an assignment to a member of some object puts that member."""

    key: str
    space: str = ""


class Field(NamedTuple):
    """A member that only assignments declare."""

    name: Node
    whole: Node
    values: list[int]
    declared: list[int]  # by comments on those assignments


class Receiver(NamedTuple):
    """What `this` and `super` mean."""

    term: int = f.NO_TERM
    cls: str = ""  # the key of the enclosing class or interface
    base: int = f.NO_TERM


class Body(Flow):
    def __init__(self, builder: Builder, outer: Body | None, expected: int = f.NO_TERM) -> None:
        super().__init__(builder)
        self.outer = outer
        self.expected = expected  # what its `return` statements should give
        self.returns: list[int] = []
        self.yields: list[int] = []


@dataclass(slots=True)
class Binding:
    term: int  # what the name means wherever no more is known
    path: str = ""  # its name in a flow, which no other binding of the file has
    body: Body | None = None
    key: str = ""  # its definition, if it has one
    is_node: bool = False  # a use of it may be a use of a node
    is_mutable: bool = False
    is_import: bool = False
    has_slot: bool = False  # its term is filled in when its scope ends
    declared: int | None = None
    values: list[int] = field(default_factory=list)  # all that is assigned to it


class Scope:
    __slots__ = ("exports", "is_ambient", "names", "parent")

    def __init__(self, parent: Scope | None, exports: dict[str, int] | None = None) -> None:
        self.parent = parent
        self.names: dict[str, Binding] = {}
        self.exports = exports  # set in a module or a namespace, whose variables are nodes
        self.is_ambient: bool = bool(parent and parent.is_ambient)

    def find(self, name: str) -> Binding | None:
        scope: Scope | None = self
        while scope:
            if binding := scope.names.get(name):
                return binding
            scope = scope.parent
        return None
