"""JavaScript's object model: construction, functions as objects, iteration and promises."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Atom, Class, Composite, External, Function, Instance, Value
from graphy_resolvers.kits import calls, generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import linking

_OF_EVERY_OBJECT = frozenset(
    {
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
        "toLocaleString",
        "toString",
        "valueOf",
        "__proto__",
    }
)
_OF_EVERY_FUNCTION = frozenset({"apply", "bind", "call", "length", "name"})
_PROMISES = frozenset({"Promise", "PromiseLike"})
_MAX_PROMISE_DEPTH = 3


def builtin_name(atom: Atom | None) -> str:
    is_builtin = isinstance(atom, Class | Instance | Function) and atom.definition.unit.is_prelude
    return (
        atom.definition.fact.path
        if is_builtin and isinstance(atom, Class | Instance | Function)
        else ""
    )


def is_array(atom: Atom) -> bool:
    return builtin_name(atom) == "Array" or is_shaped(atom, v.TUPLE)


def is_shaped(atom: Atom, shape: str) -> bool:
    return isinstance(atom, Composite) and atom.shape == shape


def as_object(ev: ObjectSemantics, atom: Atom) -> Atom | None:
    if isinstance(atom, v.Literal):
        is_boolean = atom.value in (t.TRUE, t.FALSE)
        return ev.builtin(
            "Boolean" if is_boolean else "String" if isinstance(atom.value, str) else "Number"
        )[0]
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        return ev.builtin("Array", v.union(atom.parts))[0]
    return ev.builtin("Boolean")[0] if is_shaped(atom, v.GUARD) else None


def function_member(ev: ObjectSemantics, function: Function, name: str) -> Value:
    """A function has the members that were assigned to it, and those of its declared type."""
    found = ev.member((Class(function.definition),), name)
    if not linking.is_found(found) and (declared := declared_type(ev, function)):
        return ev.member(declared, name)
    if (
        name in ("call", "apply", "bind")
        and isinstance(found[0], Function)
        and builtin_name(found[0])
    ):
        return (found[0]._replace(receiver=function),)
    return found


def missing_member(ev: ObjectSemantics, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, v.ModuleValue):
        return linking.missing_export(ev, atom, name)
    if not isinstance(atom, Class | Instance) or "<" in name or name.startswith(f.TYPE_SPACE):
        return None
    name = name.removeprefix(f.STATIC_SPACE)
    if isinstance(atom, Class) and name == "prototype":
        return (Instance(atom.definition, atom.bindings, v.EXACT),)
    if isinstance(atom, Instance) and name == "constructor":
        return generics.classes_of((atom,))
    if name in _OF_EVERY_FUNCTION and (
        isinstance(atom, Class) or members.find(ev, atom.definition, t.CALL).owner
    ):
        found = ev.member(ev.builtin("Function"), name)
        return tuple(
            [each._replace(receiver=atom) if isinstance(each, Function) else each for each in found]
        )
    if name in _OF_EVERY_OBJECT and all(
        each.definition for each in members.lineage(ev, atom.definition)
    ):
        return (External(f"Object.{name}", reasons.BUILTIN, is_opaque=True),)
    if isinstance(atom, Instance) and (found := _from_elsewhere(ev, atom, name)):
        return found
    is_table = not atom.definition.unit.is_prelude or builtin_name(atom) == "Record"
    if isinstance(atom, Instance) and is_table and not name.startswith("["):
        owner = members.find(ev, atom.definition, t.INDEX).owner
        if owner and owner.definition and owner.definition.fact.path != "Array":
            return indexed(ev, atom) or UNKNOWN
    return None


def _from_elsewhere(ev: ObjectSemantics, atom: Instance, name: str) -> Value:
    """A member that was spread into a literal, that its context promises, or that another file adds to its type."""
    cls, bindings = atom.definition, dict(atom.bindings)
    sources: list[Value] = []
    if not cls.id:
        sources = [ev.instances(ev.value(cls.unit, term)) for term in cls.fact.bases]
        sources = [
            generics.substitute(each, bindings)
            for each in (*sources, ev.value(cls.unit, ev.body(cls).value))
        ]
    for owner in (
        each.definition
        for each in members.lineage(ev, cls)
        if each.definition and each.definition.id
    ):
        added = (
            linking.added_to_builtin(ev, owner.fact.path)
            if owner.unit.is_prelude
            else linking.augmentations(ev, owner)
        )
        sources += [
            ev.instances((part,)) for part in added if members.find(ev, part.definition, name).owner
        ]
    for source in sources:
        if linking.is_found(found := ev.member(source, name)):
            return found
    return NOTHING


def indexed(ev: ObjectSemantics, atom: Atom) -> Value:
    """What an index signature gives. It is a value with no name, so that it is never an edge's target."""
    found = [each for each in ev.member((atom,), t.INDEX) if isinstance(each, v.Variable)]
    return ev.held(tuple(found)) if found else UNKNOWN


def declared_type(ev: ObjectSemantics, function: Function) -> Value:
    """In `const f: F = ...`, callers see `F`."""
    definition = function.definition
    if not definition.fact.flags & f.ANNOTATED:
        return NOTHING
    value = ev.value(definition.unit, ev.body(definition).value)
    value = ev.held(generics.as_seen_by(ev, value, function))
    return tuple([atom for atom in value if _is_type(atom)])


def _is_type(atom: Atom) -> bool:
    if isinstance(atom, Function):
        return not atom.definition.fact.flags & f.ANNOTATED
    if (
        isinstance(atom, Composite) and atom.shape == v.BOTH
    ):  # no part may lead back to the function
        return all(_is_type(each) for each in v.union(atom.parts) if isinstance(each, Function))
    return isinstance(atom, Instance)


def described_by(ev: ObjectSemantics, atom: Atom) -> list[Function] | None:
    if isinstance(atom, Function) and (declared := declared_type(ev, atom)):
        return [function for each in declared for function in ev.functions_of(each)] or None
    if isinstance(atom, Class) and atom.definition.fact.sort == f.FUNCTION:
        return [Function(atom.definition)]
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        return [function for each in v.union(atom.parts) for function in ev.functions_of(each)]
    return None


def call(ev: ObjectSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    if (
        isinstance(atom, Composite)
        and atom.shape == v.BOTH
        and all(isinstance(a, Class) for a in v.union(atom.parts))
    ):
        return (
            Composite(v.BOTH, tuple([calls.result(ev, part, arguments) for part in atom.parts])),
        )
    if is_shaped(atom, v.BOTH):  # the parts of an intersection are overloads
        functions = ev.functions_of(atom)
        fitting = [
            function for function in functions if calls.takes(ev, function, arguments)
        ] or functions
        return calls.function_result(ev, fitting[0], arguments) if fitting else UNKNOWN
    if not isinstance(atom, Function):
        return None
    name = builtin_name(atom)
    if name == "Function.bind":
        return (atom.receiver,) if atom.receiver else UNKNOWN
    if name in ("Function.call", "Function.apply") and atom.receiver:
        is_plain = name == "Function.call" and arguments.size > 0 and not arguments.keywords
        rest = calls.Arguments(
            arguments.size - 1, (), lambda position: arguments.value(position + 1)
        )
        return calls.result(ev, (atom.receiver,), rest if is_plain else calls.ANY_ARGUMENTS)
    if name == "Promise.all" and arguments.size == 1:
        lists = [_each_awaited(ev, each) for each in arguments.value(0)]
        return ev.builtin("Promise", v.union(lists))
    declared = [each for each in declared_type(ev, atom) if ev.functions_of(each)]
    return calls.result(ev, tuple(declared), arguments) if declared else None


def _each_awaited(ev: ObjectSemantics, atom: Atom) -> Value:
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        return (
            Composite(
                v.TUPLE,
                tuple([v.union([awaited(ev, each) for each in part]) for part in atom.parts]),
            ),
        )
    return ev.builtin(
        "Array", v.union([awaited(ev, each) for each in ev.held(element(ev, atom, None))])
    )


def constructors(ev: ObjectSemantics, cls: Class) -> Value:
    found = ev.member((Instance(cls.definition, cls.bindings, cls.mode),), t.CONSTRUCTOR)
    return tuple([atom for atom in found if isinstance(atom, Function)])


def constructed(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value:
    """What `new` calls: a class, a function that serves as one, or a construct signature."""
    if isinstance(atom, Class):
        return (applied(ev, atom, arguments) if arguments and not atom.bindings else atom,)
    if isinstance(atom, Function):
        return (atom,) if atom.definition.fact.flags & t.CONSTRUCTS else (Class(atom.definition),)
    if isinstance(atom, v.Parameter):
        bounds = [each for each in generics.bound(ev, atom) if not isinstance(each, v.Parameter)]
        return v.union([constructed(ev, each, arguments) for each in bounds])
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        found = [
            value
            for each in v.union(atom.parts)
            if v.is_known(value := constructed(ev, each, arguments))
        ]
        if len(found) > 1 and all(isinstance(each, Class) for each in v.union(found)):  # a mixin
            return (Composite(v.BOTH, tuple(found)),)
        return found[0] if found else UNKNOWN
    if isinstance(atom, Instance):
        return (
            tuple([each for each in ev.member((atom,), t.NEW) if isinstance(each, Function)])
            or UNKNOWN
        )
    return (atom,) if isinstance(atom, External) else UNKNOWN


def applied(ev: ObjectSemantics, cls: Class, arguments: Sequence[Value]) -> Class:
    return cls._replace(
        bindings=generics.matched(ev, generics.parameters(ev, cls.definition), arguments)
    )


def instances_made(ev: ObjectSemantics, value: Value, arguments: Sequence[Value]) -> Value:
    """The objects that these constructors make, for `extends` and `instanceof`."""
    found: list[Value] = []
    for atom in v.union([constructed(ev, each, ()) for each in value]):
        if isinstance(atom, Composite):
            found.append(
                (Composite(v.BOTH, tuple([instances_made(ev, part, ()) for part in atom.parts])),)
            )
        elif isinstance(atom, Function):
            found.append(
                calls.function_result(
                    ev, atom, calls.ANY_ARGUMENTS._replace(types=tuple(arguments))
                )
            )
        else:
            is_open = isinstance(atom, Class) and not atom.bindings
            found.append(
                ev.instances(
                    (applied(ev, atom, arguments) if is_open and isinstance(atom, Class) else atom,)
                )
            )
    return ev.held(v.union(found))


def element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        if position is None:
            return v.union(atom.parts)
        return atom.parts[position] if position < len(atom.parts) else UNKNOWN
    if isinstance(atom, v.Unknown | External):
        return UNKNOWN
    if isinstance(atom, Instance) and builtin_name(atom) == "Array":
        return v.union([argument for _, argument in atom.bindings]) if atom.bindings else UNKNOWN
    return v.union([_yielded(ev, each, "Iterator", 0) for each in _iterators(ev, atom)])


def delegated(ev: ObjectSemantics, atom: Atom) -> Value:
    return v.union([_yielded(ev, each, "Iterator", 1) for each in _iterators(ev, atom)])


def _iterators(ev: ObjectSemantics, atom: Atom) -> Value:
    found = ev.call_member((atom,), "[Symbol.iterator]")
    return ev.held(
        found if v.is_known(found) else ev.call_member((atom,), "[Symbol.asyncIterator]")
    )


def _yielded(ev: ObjectSemantics, iterator: Atom, name: str, position: int) -> Value:
    """One type argument of the prelude's class that this object derives from."""
    if isinstance(iterator, Instance):
        for each in members.lineage(ev, iterator.definition):
            if (
                each.definition
                and each.definition.unit.is_prelude
                and each.definition.fact.path == name
            ):
                arguments = [
                    value for _, value in generics.rebound(each.bindings, dict(iterator.bindings))
                ]
                return arguments[position] if position < len(arguments) else UNKNOWN
    return UNKNOWN


def awaited(ev: ObjectSemantics, atom: Atom, depth: int = _MAX_PROMISE_DEPTH) -> Value:
    if not isinstance(atom, Instance) or depth == 0:
        return (atom,)
    if not any(
        each.definition
        and each.definition.unit.is_prelude
        and each.definition.fact.path in _PROMISES
        for each in members.lineage(ev, atom.definition)
    ):
        return (atom,)
    return v.union(
        [awaited(ev, each, depth - 1) for each in ev.held(_yielded(ev, atom, "PromiseLike", 0))]
    )
