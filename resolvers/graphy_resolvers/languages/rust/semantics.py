"""How Rust differs from the other languages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Readable
from graphy_resolvers.binding.values import Atom, Class, Function, Value, Variable
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import expressions, library, names, paths, traits

_OPERATIONS: dict[str, Callable[[ObjectSemantics, Unit, Any, Sequence[int]], Value]] = {
    r.NAME: paths.name,
    r.MODULE: lambda ev, unit, data, _: names.module(ev, names.Scope(unit, data[0]), data[1]),
    r.PATH: paths.path,
    r.IMPORTED: paths.imported,
    r.TYPE: paths.type_,
    r.QUALIFIED: paths.qualified,
    r.LOCAL_TYPE: paths.local_type,
    r.IMPLEMENTED: paths.implemented,
    r.VALUE: paths.value,
    r.SHAPE: expressions.shape,
    r.FIELD: expressions.field,
    r.METHOD: expressions.method,
    r.CALL: expressions.call,
    r.TARGET: expressions.target,
    r.EXPECTED: expressions.expected,
    r.BUILT: expressions.built,
    r.MEMBER: expressions.member,
    r.PART: expressions.part,
    r.MATCHED: expressions.matched,
    r.PARAMETER: expressions.parameter,
    r.EITHER: expressions.either,
    r.FILLED: expressions.filled,
    r.TRY: expressions.tried,
    r.EXPANDED: expressions.expanded,
    r.DEREF: expressions.deref,
    r.INDEX: expressions.index,
    r.OPERATOR: expressions.operator,
    r.PROTOCOL: expressions.protocol,
    r.CONVERSION: expressions.conversion,
}


def _special(
    ev: ObjectSemantics, unit: Unit, operation: str, data: Any, operands: Sequence[int]
) -> Value:
    return _OPERATIONS[operation](ev, unit, data, operands)


def _rule(ev: ObjectSemantics, unit: Unit, term: int) -> str:
    naming = unit.terms[term]
    if type(naming) is not f.Special:
        return "scope" if type(naming) in (f.Defined, f.TypeOf) else "value"
    operation, data, operands = naming.operation, naming.data, naming.operands
    if operation in (r.TARGET, r.CALL, r.IMPORTED, r.IMPLEMENTED):
        return _rule(ev, unit, operands[-1 if operation == r.IMPLEMENTED else 0])
    if operation == r.NAME:
        scope, name, _ = data
        entries = (
            ev.entry(unit, key, name)
            for _, key in names.outward(ev, names.Scope(unit, scope or f.TOP))
        )
        entry = next((each for each in entries if each is not None), None)
        if entry is None:
            return "scope" if name.startswith(r.MACRO_SPACE) else "star"
        return "import" if type(unit.terms[entry]) is f.Special else "scope"
    if operation == r.PATH:
        return "import" if any(map(paths.is_module, ev.denoted(unit, operands[0]))) else "class"
    return {r.METHOD: "receiver", r.FIELD: "receiver", r.MEMBER: "class", r.QUALIFIED: "class"}.get(
        operation, "value"
    )


def _see_through(ev: ObjectSemantics, atom: Function | Variable | Class) -> Value | None:
    if not isinstance(atom, Variable):
        return None
    if atom.definition.fact.sort != f.VARIABLE:
        return paths.constructor(ev, (atom,)) if atom.definition.fact.sort == f.ALIAS else v.UNKNOWN
    return traits.instantiated(
        ev, ev.value(atom.definition.unit, ev.body(atom.definition).value), dict(atom.bindings)
    )


def _element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    return traits.standard_projection(ev, (atom,), "std.iter.IntoIterator", "Item")


def _awaited(ev: ObjectSemantics, atom: Atom) -> Value:
    return traits.standard_projection(ev, (atom,), "std.future.Future", "Output")


class RustSemantics(ObjectSemantics):
    family = "rust"
    imports_files = True

    def global_name(self, name: str) -> Value:
        return library.named(self, name)

    def prelude_reason(self, path: str) -> str:
        return library.reason(path)

    def read(self, atom: Readable) -> Value:
        if (
            isinstance(atom, (Function, Variable, Class))
            and (seen := _see_through(self, atom)) is not None
        ):
            return seen
        return super().read(atom)

    def special(self, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
        return _special(self, unit, operation, data, operands)

    def rule_of_special(self, unit: Unit, term: int) -> str:
        return _rule(self, unit, term)

    def element(self, container: Atom, position: int | None) -> Value:
        return _element(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return _awaited(self, awaitable)


SEMANTICS = RustSemantics
