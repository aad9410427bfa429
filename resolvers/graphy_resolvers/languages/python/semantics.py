"""How Python differs from the other languages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from graphy_producers import facts as f
from graphy_producers import python as p
from graphy_producers.python.terms import AsyncElement, Operation, Operator, Sent
from graphy_resolvers.binding import modules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form, Readable
from graphy_resolvers.binding.outcomes import Closures
from graphy_resolvers.binding.values import Atom, Class, External, Function, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python import library, objects

_COMPUTED = "<computed>"
_LOCAL_FORMS = frozenset({f.Join, f.Narrow, f.Declared, f.Element, f.Tuple, f.Builtin})
_NAMING_FORMS = _LOCAL_FORMS | {f.Defined}
_NO_CLOSURES: Closures = frozenset()


def _star_exports(ev: ObjectSemantics, key: str, name: str) -> bool:
    listed = _listed(ev, key)
    if name in listed:
        return True
    return (
        _COMPUTED in listed
        and name[:1] != "_"
        and name.isidentifier()
        and ev.child(key, name) is None
    )


def _listed(ev: ObjectSemantics, key: str) -> frozenset[str]:
    """The module's `__all__`. Where that is absent or computed, public names count too."""
    return ev.get(ev.memos, (key, p.ALL, None), frozenset(), _read_all, ev, key)


def _read_all(ev: ObjectSemantics, key: str) -> frozenset[str]:
    for unit in modules.units(ev, key):
        if (term := ev.entry(unit, f.TOP, p.ALL)) is None:
            continue
        names: set[str] = set()
        for index in unit.term(term, f.Tuple).items:
            item = unit.terms[index]
            if type(item) is f.Literal:
                names.add(str(item.value))
            elif type(item) is f.Member and (
                found := [a for a in ev.value(unit, item.base) if isinstance(a, v.ModuleValue)]
            ):
                names.update(*[_listed(ev, atom.key) for atom in found])
            else:
                names.add(_COMPUTED)
        return frozenset(names)
    return frozenset({_COMPUTED})


def _async_element(ev: ObjectSemantics, unit: Unit, term: AsyncElement) -> Value:
    iterables = ev.value(unit, term.iterable)
    return v.union([objects.async_element(ev, atom, None) for atom in iterables])


def _sent(ev: ObjectSemantics, unit: Unit, term: Sent) -> Value:
    return ev.call_member(ev.value(unit, term.generator), "_sent")


def _operator(ev: ObjectSemantics, unit: Unit, term: Operator, gives_result: bool = False) -> Value:
    left = ev.value(unit, term.left)
    if left and not v.is_known(left):
        return v.UNKNOWN
    right = ev.value(unit, term.right)
    return objects.operator(ev, left, right, gives_result, term.methods, term.reflected)


def _operation(ev: ObjectSemantics, unit: Unit, term: Operation) -> Value:
    return _operator(ev, unit, term.operator, gives_result=True)


def _call(ev: ObjectSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    special = library.call(ev, atom, arguments)
    return objects.call_result(ev, atom, arguments) if special is None else special


def _named_in_place(unit: Unit, term: int) -> frozenset[tuple[str, str]]:
    """The definitions that a term names through locals alone, each as its file's key and its own."""
    named, seen, pending = set(), {term}, [term]
    while pending:
        found = unit.terms[pending.pop()]
        if type(found) is f.Defined:
            named.add((unit.key, found.key))
        elif type(found) in _LOCAL_FORMS:
            pending += (fresh := set(f.parts_of(found).operands) - seen)
            seen |= fresh
    return frozenset(named)


class PythonSemantics(ObjectSemantics):
    family = "python"
    forms: ClassVar[Mapping[type[f.Term], Form]] = {
        **ObjectSemantics.forms,
        AsyncElement: _async_element,
        Operation: _operation,
        Operator: _operator,
        Sent: _sent,
    }
    call_method_name = "__call__"

    def global_name(self, name: str) -> Value:
        return library.global_name(self, name)

    def is_star_exported(self, module_key: str, name: str) -> bool:
        return _star_exports(self, module_key, name)

    def declaration(self, outside: External) -> Value | None:
        return library.declaration(self, outside)

    def prelude_reason(self, path: str) -> str:
        return library.prelude_reason(path)

    def read(self, atom: Readable) -> Value:
        if (
            isinstance(atom, (Function, Variable, Class))
            and (seen := objects.see_through(self, atom)) is not None
        ):
            return seen
        return super().read(atom)

    def constructors(self, cls: Class) -> Value:
        return objects.constructors(self, cls)

    def is_getter(self, function: Function) -> bool:
        return objects.is_getter(self, function)

    def closures_in_reach(self, unit: Unit, callee_term: int) -> Closures:
        """Most nested functions that a factory hands out are wrappers, which stand for another function.

        So a call of one depends on the factory, and only through that on the closure.
        """
        if type(unit.terms[callee_term]) in _NAMING_FORMS:
            return _named_in_place(unit, callee_term)
        return _NO_CLOSURES

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        return objects.missing_member(self, atom, name)

    def as_object(self, atom: Atom) -> Atom | None:
        return library.as_object(self, atom)

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        return objects.c3(lineages)

    def unlisted_type_parameters(self, cls: Def) -> Sequence[Def]:
        return library.class_parameters(self, cls) or ()

    def element(self, container: Atom, position: int | None) -> Value:
        return objects.element(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return objects.awaited(self, awaitable)

    def subscript(self, atom: Atom, arguments: Sequence[Value]) -> Value:
        found = library.subscript(self, atom, arguments)
        return super().subscript(atom, arguments) if found is None else found

    def call_result(self, callee: Atom, arguments: calls.Arguments) -> Value:
        found = _call(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found


SEMANTICS = PythonSemantics
