"""Python's rules for which scope a name belongs to."""

from __future__ import annotations

from enum import Enum, auto

from graphy_producers import facts as f
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.flow import Flow


class Kind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()
    INLINE = auto()  # a comprehension, or the type parameters around a definition


class Scope(Flow):
    def __init__(
        self, builder: Builder, kind: Kind, key: str, parent: Scope | None, sees_class: bool = False
    ) -> None:
        super().__init__(builder)
        self.kind = kind
        self.key = key  # of the nearest definition that is a node
        self.parent = parent
        self.sees_class = sees_class
        self.holds_nodes = kind in (Kind.MODULE, Kind.CLASS)
        self.defined: set[str] = set()  # locals that a def, a class or an import binds
        self.declared: dict[str, int] = {}
        self.outer: dict[str, Scope] = {}  # names declared global or nonlocal
        self.added: list[tuple[str, int]] = []  # assignments made from inner scopes
        self.assumed: dict[
            str, int
        ] = {}  # names taken for globals, here and in the functions inside
        self.bound_late: set[str] = (
            parent.bound_late if parent else set()
        )  # the file's names that proved not to be
        self.late: dict[str, int] = {}  # slots for names that are settled when the scope ends
        self.inner_late: list[tuple[str, int]] = []
        self.returns: list[int] = []
        self.yields: list[int] = []
        self.containers: dict[
            str, str
        ] = {}  # locals that began as an empty list or dict, and which
        self.declared_result = f.NO_TERM
        self.receiver = ""  # in a method, the name of its first parameter
        self.receiver_term = f.NO_TERM
        self.class_scope: Scope | None = (
            self if kind is Kind.CLASS else parent and parent.class_scope
        )
        self.fields: dict[
            str, tuple[str, list[int]]
        ] = {}  # in a class: name -> key, assigned values
        self.overloads: dict[str, str] = {}

    def read(self, name: str) -> tuple[int, bool]:
        """The term for a name here and now, and whether using it may be a use of a node."""
        term = self.env.get(name)
        if term is not None:
            return term, self.holds_nodes or name in self.defined
        if self.kind in (Kind.CLASS, Kind.INLINE):
            return self._enclosing(self.sees_class).read(name)
        return self.assumed.get(name) or self.late.get(name) or self._read_unbound(name), True

    def _read_unbound(self, name: str) -> int:
        """Nearly always a global. Taking it for one lets the file's functions share their terms."""
        scope = self
        while scope.parent and (scope.kind is Kind.CLASS or name not in scope.env):
            scope = scope.parent
        if self.kind is Kind.FUNCTION and not scope.parent and name not in self.bound_late:
            term = self.assumed[name] = self.builder.term(f.Name(name))
        else:
            term = self.late[name] = self.builder.slot()
        return term

    def read_forward(self, name: str) -> tuple[int, bool]:
        """As `read`, for an annotation, which may name what is defined further down."""
        scope = self
        while name not in scope.env and scope.kind in (Kind.CLASS, Kind.INLINE):
            scope = scope._enclosing(scope.sees_class)
        if name not in scope.env and scope.kind is Kind.MODULE:
            return self.builder.term(f.Name(name)), True
        return scope.read(name)

    def read_unshadowed(self, name: str) -> tuple[int, bool]:
        """Skips this class body: in `date: date`, the annotation does not mean the field."""
        return self._enclosing(False).read_forward(name)

    def statement_scope(self) -> Scope:
        scope = self
        while scope.kind is Kind.INLINE and scope.parent:
            scope = scope.parent
        return scope

    def enclosing_function(self) -> Scope:
        """Or the module, where there is none."""
        scope = self._enclosing(False)
        while scope.kind is Kind.INLINE:
            scope = scope._enclosing(False)
        return scope

    def close(self, plain_slots: set[int]) -> None:
        """Settles the names that this scope and the functions inside it left open."""
        if self.assumed and self.parent:
            if self.kind is not Kind.CLASS:
                wrong = self.assumed.keys() & [name for name, _ in (*self.log, *self.added)]
                self.bound_late |= {
                    name for name in wrong if name not in self.outer or self.outer[name].parent
                }
            if (around := self._enclosing(False)).parent:
                around.assumed |= self.assumed
        waiting = [*self.late.items(), *self.inner_late]
        if not waiting or not self.parent:
            return
        bound: dict[str, list[int]] = {}
        if self.kind is not Kind.CLASS:
            for name, term in (*self.log, *self.added):
                bound.setdefault(name, []).append(term)
        for name, slot in waiting:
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

    def _enclosing(self, sees_class: bool) -> Scope:
        scope = self.parent
        assert scope
        while scope.kind is Kind.CLASS and not sees_class and scope.parent:
            scope = scope.parent
        return scope
