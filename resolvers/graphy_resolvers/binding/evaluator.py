"""Turns terms into values, on demand, and remembers each answer with what it read.

For `cart.total()`, the callee's term is "member `total` of `cart`". `denoted` asks for the value
of `cart`, say an instance of `Cart`, and then for that value's member: the function `Cart.total`.
It only asks which definition a name reaches, and never checks types.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Final, TypeAlias, final

from mypy_extensions import mypyc_attr

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.memo import Entry
from graphy_resolvers.binding.reasons import UNKNOWN_RECEIVER, Reason
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Library, Unit, World

# Evaluates one form of term. It is given the evaluator, the file and the term.
Form: TypeAlias = Callable[[Any, Unit, Any], Value]
Readable: TypeAlias = Function | Variable | Class | External | Composite

OF_UNKNOWN_RECEIVER: Value = (v.Unknown(UNKNOWN_RECEIVER),)
_READ: Final = frozenset({Function, Variable, Class, External})
_READ_SHAPES: Final = (v.DEFERRED, v.STANDS_IN)
_NEVER_READ: Final = frozenset({Instance, v.Unknown, v.ModuleValue, v.Literal})


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator(World, ABC):
    """The part that no language changes. `Semantics` has the part that each one does."""

    forms: ClassVar[Mapping[type[f.Term], Form]]

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self.memos: dict[Any, Entry] = {}
        self.outcomes: dict[Any, Entry] = {}
        self._found_members: dict[tuple[Atom, str], Entry] = {}
        self._held: dict[Atom, Entry] = {}

    @abstractmethod
    def find_member(self, atom: Atom, name: str) -> Value:
        """What `atom.name` denotes. Call `member`, which remembers the answer."""

    @abstractmethod
    def read(self, atom: Readable) -> Value:
        """What reading a name gives, such as a variable's value. `held` remembers it."""

    @final
    def denoted(self, unit: Unit, index: int) -> Value:
        """What a term names. A variable is still that variable, not what it holds."""
        entry = unit.values.get(index)
        # As `get` does, without its cost on the hottest path.
        if entry is not None and not entry.is_cyclic:
            if entry.reads:
                self.reads.append(entry)
            answer: Value = entry.answer
            return answer
        term = unit.terms[index]
        if type(term) is f.Unknown:
            return (v.Unknown(Reason(term.reason)),) if term.reason else UNKNOWN
        if type(term) is f.Join:
            return self.get(unit.values, index, NOTHING, self._join, unit, index, term)
        return self.get(unit.values, index, NOTHING, self.forms[type(term)], self, unit, term)

    def _join(self, unit: Unit, index: int, join: f.Join) -> Value:
        if len(join.arms) > v.MAX_ARMS and all(type(unit.terms[a]) is f.Defined for a in join.arms):
            overloads = v.union([self.denoted(unit, arm) for arm in join.arms])
            if len(overloads) > v.MAX_ARMS:  # none was dropped, and they need no step for each
                return overloads
        # An arm that comes round a loop to this join sees the arms before it.
        entry, value = unit.values[index], NOTHING
        for arm in join.arms:
            entry.answer = value = v.distinct([*value, *self.denoted(unit, arm)])
        return value

    @final
    def value(self, unit: Unit, index: int) -> Value:
        """What a term gives when it is read: for a variable, what it holds."""
        value = self.denoted(unit, index)
        return value if len(value) == 1 and type(value[0]) in _NEVER_READ else self.held(value)

    @final
    def held(self, value: Value) -> Value:
        """Replaces variables and properties by what reading them gives."""
        if len(value) != 1:
            return v.union([self.held((atom,)) for atom in value])
        (atom,) = value
        if type(atom) in _READ or (type(atom) is Composite and atom.shape in _READ_SHAPES):
            return self.get(self._held, atom, NOTHING, self.read, atom)
        return value

    @final
    def member(self, value: Value, name: str) -> Value:
        if len(value) != 1:
            return v.union([self.member((atom,), name) for atom in value])
        (atom,) = value
        if type(atom) is v.Unknown:
            return OF_UNKNOWN_RECEIVER
        return self.get(self._found_members, (atom, name), NOTHING, self.find_member, atom, name)

    @final
    def named(self, definition: Def) -> Value:
        sort = definition.fact.sort
        if sort == f.FUNCTION:
            return (Function(definition),)
        return (Class(definition),) if sort in (f.CLASS, f.NAMESPACE) else (Variable(definition),)
