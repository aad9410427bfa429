"""Python's rules for which scope a name belongs to.

A name that is assigned anywhere in a function is local to all of it:

    def outer():
        def inner(): return cart
        cart = Cart()

When `cart` is read, we do not know that yet. Such a name is nearly always a global, so we assume
that it is. If the scope's end proves otherwise, the name is `bound_late` and the file is walked
again. The read then gets a slot, which is filled when the scope that binds the name closes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.flow import Flow


class Kind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()
    INLINE = auto()  # a comprehension, or the type parameters around a definition


# Python 3.11 reads a module's name several times as fast as an enum's member.
MODULE: Final = Kind.MODULE
CLASS: Final = Kind.CLASS
FUNCTION: Final = Kind.FUNCTION
INLINE: Final = Kind.INLINE


class Reading(f.Record, frozen=True):
    term: int
    is_node: bool  # using the name may be a use of a node


@dataclass(slots=True)
class Field:
    """An attribute that methods assign to, as in `self.total = 0`."""

    key: str
    values: list[int] = field(default_factory=list)


class Scope(Flow):
    def __init__(
        self, builder: Builder, kind: Kind, key: str, parent: Scope | None, sees_class: bool = False
    ) -> None:
        super().__init__(builder)
        self.kind = kind
        self.key = key  # of the nearest definition that is a node
        self.parent = parent
        self.sees_class = sees_class
        self.holds_nodes = kind in (MODULE, CLASS)
        self.defined: set[str] = set()  # locals that a def, a class or an import binds
        self.declared: dict[str, int] = {}
        self.outer: dict[str, Scope] = {}  # names declared global or nonlocal
        self.added: list[tuple[str, int]] = []  # assignments made from inner scopes
        # Names taken for globals, here and in the functions inside.
        self.assumed: dict[str, int] = {}
        # The names that proved not to be. All scopes of a file share this set.
        self.bound_late: set[str] = parent.bound_late if parent else set()
        self.late: dict[str, int] = {}  # slots for names that are settled when the scope ends
        self.inner_late: list[tuple[str, int]] = []  # those that inner scopes left open
        self.returns: list[int] = []
        self.yields: list[int] = []
        # The class of each local that began as an empty list or dict.
        self.containers: dict[str, str] = {}
        self.declared_result = f.NO_TERM
        self.receiver = ""  # in a method, the name of its first parameter
        self.receiver_term = f.NO_TERM
        self.class_scope: Scope | None = parent.class_scope if parent else None
        if kind is CLASS:
            self.class_scope = self
        self.fields: dict[str, Field] = {}  # of a class
        self.overloads: dict[str, str] = {}  # the key of each function whose body is yet to come

    def read(self, name: str) -> Reading:
        """What a name means here and now."""
        term = self.env.get(name)
        if term is not None:
            return Reading(term, self.holds_nodes or name in self.defined)
        if self.kind is CLASS or self.kind is INLINE:
            return self._enclosing(self.sees_class).read(name)
        return Reading(
            self.assumed.get(name) or self.late.get(name) or self._read_unbound(name), True
        )

    def _read_unbound(self, name: str) -> int:
        """Taking it for a global lets the file's functions share their terms."""
        scope = self
        while scope.parent and (scope.kind is CLASS or name not in scope.env):
            scope = scope.parent
        if self.kind is FUNCTION and not scope.parent and name not in self.bound_late:
            term = self.assumed[name] = self.builder.term(f.Name(name))
        else:
            term = self.late[name] = self.builder.slot()
        return term

    def read_forward(self, name: str) -> Reading:
        """As `read`, for an annotation, which may name what is defined further down."""
        scope = self
        while name not in scope.env and scope.kind in (CLASS, INLINE):
            scope = scope._enclosing(scope.sees_class)
        if name not in scope.env and scope.kind is MODULE:
            return Reading(self.builder.term(f.Name(name)), is_node=True)
        return scope.read(name)

    def read_unshadowed(self, name: str) -> Reading:
        """Skips this class body: in `date: date`, the annotation does not mean the field."""
        return self._enclosing(sees_class=False).read_forward(name)

    def statement_scope(self) -> Scope:
        scope = self
        while scope.kind is INLINE and scope.parent:
            scope = scope.parent
        return scope

    def enclosing_function(self) -> Scope:
        """Or the module, where there is none."""
        scope = self._enclosing(sees_class=False)
        while scope.kind is INLINE:
            scope = scope._enclosing(sees_class=False)
        return scope

    def close(self, plain_slots: set[int]) -> None:
        """Settles the names that this scope and the functions inside it left open."""
        if not self.parent:
            return
        if self.assumed:
            self._check_assumptions()
        if not self.late and not self.inner_late:
            return
        bound: dict[str, list[int]] = {}
        if self.kind is not CLASS:
            for name, term in (*self.log, *self.added):
                bound.setdefault(name, []).append(term)
        for name, slot in (*self.late.items(), *self.inner_late):
            if name in self.outer:
                self.outer[name].inner_late.append((name, slot))
            elif name in bound:
                self.builder.fill(
                    slot, [self.declared[name]] if name in self.declared else bound[name]
                )
                if name not in self.defined:
                    plain_slots.add(slot)
            else:
                self.parent.inner_late.append((name, slot))

    def _check_assumptions(self) -> None:
        if self.kind is not CLASS:
            assigned = [name for name, _ in (*self.log, *self.added)]
            for name in self.assumed.keys() & assigned:
                is_declared_global = name in self.outer and not self.outer[name].parent
                if not is_declared_global:
                    self.bound_late.add(name)
        around = self._enclosing(sees_class=False)
        if around.parent:
            around.assumed |= self.assumed

    def _enclosing(self, sees_class: bool) -> Scope:
        scope = self.parent
        assert scope
        while scope.kind is CLASS and not sees_class and scope.parent:
            scope = scope.parent
        return scope
