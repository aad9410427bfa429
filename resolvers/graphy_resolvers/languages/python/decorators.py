"""What decorators make of a function: a property, a context manager, or another object."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, members
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python import iteration
from graphy_resolvers.languages.python.library import path_of

_PROPERTIES = frozenset({"builtins.property", "functools.cached_property", "abc.abstractproperty"})

_GETTER: Value = (v.Literal("getter"),)


def makes_getter(ev: ObjectSemantics, definition: Def) -> bool:
    return bool(definition.fact.decorators) and _wrapping(ev, definition) == _GETTER


def decorated(ev: ObjectSemantics, function: Function) -> Value | None:
    wrapped = _wrapping(ev, function.definition)
    if not wrapped or wrapped == _GETTER or function.definition.fact.flags & f.PROPERTY:
        return None
    # It has the members of the decorator's object. A call still gives what the function returns.
    return (Composite(v.BOTH, (wrapped, (function,))),)


def call_result(ev: ObjectSemantics, callee: Atom, arguments: Arguments) -> Value | None:
    """What a decorated function gives, or None where its decorators do not change that."""
    if isinstance(callee, Composite) and callee.shape == v.BOTH:
        written = [each for each in callee.parts[-1] if isinstance(each, Function)]
        return calls.result(ev, tuple(written), arguments) if written else None
    if not isinstance(callee, Function) or callee.definition.unit.is_prelude:
        return None
    for term in callee.definition.fact.decorators:
        paths = [path_of(each) for each in ev.value(callee.definition.unit, term)]
        if "contextlib.contextmanager" in paths:
            generators = calls.function_result(ev, callee, arguments)
            yielded = v.union([iteration.element(ev, each, None) for each in generators])
            return ev.builtin("contextlib.AbstractContextManager", yielded)
        if "contextlib.asynccontextmanager" in paths:
            generators = calls.function_result(ev, callee, arguments)
            yielded = v.union([iteration.async_element(ev, each) for each in generators])
            return ev.builtin("contextlib.AbstractAsyncContextManager", yielded)
    return None


def _wrapping(ev: ObjectSemantics, definition: Def) -> Value:
    """What the decorators make of a function, where that is no longer a function."""
    return ev.get(definition.memos, "wrapping", NOTHING, _wrap, ev, definition)


def _wrap(ev: ObjectSemantics, definition: Def) -> Value:
    value: Value = (Function(definition),)
    for term in reversed(definition.fact.decorators):
        decorators = ev.value(definition.unit, term)
        paths = {path_of(atom) for atom in decorators if not isinstance(atom, Instance)}
        if paths & _PROPERTIES or any(_is_property_class(ev, atom) for atom in decorators):
            return _GETTER
        if any(isinstance(atom, (Function, Class, Instance, Composite)) for atom in decorators):
            made = calls.result(ev, decorators, Arguments.of(value))
            objects = [
                atom
                for atom in made
                if isinstance(atom, Instance) and not atom.definition.unit.is_prelude
            ]
            if objects and len(objects) == len(made):
                value = tuple(objects)
    return NOTHING if isinstance(value[0], Function) else value


def _is_property_class(ev: ObjectSemantics, atom: Atom) -> bool:
    """Other descriptors wrap methods, and only their names tell the two sorts apart."""
    if not isinstance(atom, Class) or atom.definition.unit.is_prelude:
        return False
    lineage = [each.definition for each in members.lineage(ev, atom.definition) if each.definition]
    if any(each.unit.is_prelude and each.fact.path in _PROPERTIES for each in lineage):
        return True
    is_descriptor = members.find(ev, atom.definition, "__get__").owner is not None
    return is_descriptor and "property" in atom.definition.fact.name.lower()
