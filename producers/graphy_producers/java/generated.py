"""The members that the compiler writes for enums and records.

An accessor is one node with its field, so `point.x()` is a use of the field `x`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers import java as j
from graphy_producers.java import members, signatures
from graphy_producers.java.signatures import Parameter
from graphy_producers.java.walk import Walk

METHODS_OF_ENUMS = ("values", "valueOf")


def complete_enum(w: Walk, enum: str) -> None:
    constant = members.built_by(w, enum)
    add_method(w, enum, "values", [], w.array(constant), flags=f.STATIC)
    add_method(w, enum, "valueOf", [w.term(f.Builtin(j.STRING))], constant, flags=f.STATIC)


def complete_record(w: Walk, record: str, components: list[Parameter]) -> None:
    for component in components:
        add_method(w, record, component.name, [], component.value(w), field=component.name)
    definition = w.definitions[record]
    spelled = ids.overload(definition.name, [component.spelled_type for component in components])
    if f"{definition.path}.{spelled}" not in w.definitions:
        flags = f.CONSTRUCTOR | f.GENERATED
        key = w.define(f.FUNCTION, "", definition.name, record, flags, spelled=spelled)
        w.amend(key, signatures=(signatures.signature(components, members.built_by(w, record)),))
        w.enter(record, f.CONSTRUCTORS, key)
    for position, component in enumerate(components):
        w.scopes[record][component_entry(position)] = component.value(w)


def component_entry(position: int) -> str:
    """The entry of a record's scope by which a pattern finds a component."""
    return f"<{position}>"


def add_method(
    w: Walk,
    scope: str,
    name: str,
    parameters: Sequence[int],
    result: int,
    field: str = "",
    flags: int = 0,
) -> None:
    """Unless one with as many parameters is written. `field` is the one that it accesses."""
    entry = f.METHOD_SPACE + name
    if any(len(written.parameters) == len(parameters) for written in _overloads(w, scope, entry)):
        return
    kind = "var" if field else ""
    key = w.define(f.FUNCTION, kind, field or name, w.classes[-1].key, flags | f.GENERATED)
    declared = [f.Parameter(str(at), f.POSITIONAL, value) for at, value in enumerate(parameters)]
    w.amend(key, signatures=(f.Signature(tuple(declared), result),))
    w.enter(scope, entry, key)


def _overloads(w: Walk, scope: str, entry: str) -> Iterator[f.Signature]:
    index = w.scopes.get(scope, {}).get(entry, f.NOTHING)
    term = w.terms[index]
    overloads = term.arms if type(term) is f.Join else (index,)
    for overload in overloads:
        if key := w.key_of(overload):
            yield from w.definitions[key].signatures
