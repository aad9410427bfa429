"""Python's own names: builtins, the standard library, and the forms of `typing`."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers.python import FIELDS
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, generics, members
from graphy_resolvers.kits.matching import ANY_ARGUMENTS, Arguments
from graphy_resolvers.kits.objects import ObjectSemantics

_MODULE_ALIASES = {
    "typing_extensions": "typing",
    "collections.abc": "typing",
    "_collections_abc": "typing",
}
_ALIASES = {
    "typing.List": "builtins.list",
    "typing.Dict": "builtins.dict",
    "typing.Set": "builtins.set",
    "typing.FrozenSet": "builtins.frozenset",
    "typing.Tuple": "builtins.tuple",
    "typing.Type": "builtins.type",
    "typing.Deque": "collections.deque",
    "typing.DefaultDict": "collections.defaultdict",
    "typing.OrderedDict": "collections.OrderedDict",
    "typing.ChainMap": "collections.ChainMap",
    "typing.ContextManager": "contextlib.AbstractContextManager",
    "typing.AsyncContextManager": "contextlib.AbstractAsyncContextManager",
    "weakref.ReferenceType": "weakref.ref",
}
_ANYTHING = frozenset({"typing.Any", "typing.Self", "builtins.callable"})
_SEEN_THROUGH = frozenset({
    "typing.Annotated", "typing.ClassVar", "typing.Final", "typing.Required", "typing.NotRequired",
    "typing.ReadOnly", "dataclasses.InitVar",
})  # fmt: skip


def declaration(ev: ObjectSemantics, outside: External) -> Value | None:
    module, _, name = outside.literal.rpartition(".")
    if not module or not ev.prelude or outside.is_opaque:
        return None
    path = f"{_MODULE_ALIASES.get(module, module)}.{name}"
    if path in _ANYTHING:
        return UNKNOWN
    definition = ev.find(ev.prelude, _ALIASES.get(path, path))
    if not definition:
        return None
    return ev.instances(ev.named(definition)) if outside.is_instance else ev.named(definition)


def path_of(atom: Atom) -> str:
    """The qualified name of something in the library, else nothing."""
    if isinstance(atom, External):
        return atom.literal
    if isinstance(atom, (Class, Instance, Function)) and atom.definition.unit.is_prelude:
        return atom.definition.fact.path
    return ""


def as_tuple(ev: ObjectSemantics, atom: Atom) -> Atom:
    """A named tuple as the tuple of its fields."""
    if isinstance(atom, Instance) and not atom.definition.unit.is_prelude:
        for fields in members.find(ev, atom.definition, FIELDS).value:
            return generics.substitute((fields,), dict(atom.bindings))[0]
    return atom


def item_at(items: Composite, position: int) -> Value:
    """Of a tuple. A negative position counts from its end."""
    size = len(items.parts)
    return items.parts[position] if -size <= position < size else UNKNOWN


def is_enumeration(ev: ObjectSemantics, cls: Def) -> bool:
    outside = [each.outside for each in members.partly_read(ev, cls)]
    return any(isinstance(each, External) and each.literal.startswith("enum.") for each in outside)


def _is_typed_dict(ev: ObjectSemantics, atom: Atom) -> bool:
    lineage = members.lineage(ev, atom.definition) if isinstance(atom, Instance) else ()
    return any(
        each.definition and path_of(Class(each.definition)) == "typing.TypedDict"
        for each in lineage
    )


def subscript(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value | None:
    if isinstance(atom, Class):
        return _type_form(ev, path_of(atom), arguments) if arguments else None
    if isinstance(atom, Composite) and atom.shape in (v.TYPE, generics.GENERIC):
        return None
    if isinstance(atom, External):
        return None
    index = arguments[0] if len(arguments) == 1 else UNKNOWN
    if len(index) == 1 and isinstance(index[0], v.Literal):
        key = index[0].value
        if (
            isinstance(key, int)
            and isinstance(items := as_tuple(ev, atom), Composite)
            and items.shape == v.TUPLE
        ):
            return item_at(items, key)
        if isinstance(key, str) and _is_typed_dict(ev, atom):
            return ev.held(ev.member((atom,), key))
    elif not v.is_known(index):
        index = ev.builtin("builtins.int")  # a slice is nearly always written in place
    return ev.call_member((atom,), "__getitem__", index)


def _type_form(ev: ObjectSemantics, path: str, arguments: Sequence[Value]) -> Value | None:
    if not path:
        return None
    first = ev.instances(arguments[0])
    if path in _SEEN_THROUGH:
        return v.type_of(first)
    if path in ("typing.Optional", "typing.Union"):
        return v.type_of(ev.instances(v.union(arguments)))
    if path == "typing.Literal":
        return v.type_of(v.union(arguments))
    if path == "builtins.type":
        return v.type_of(generics.classes_of(first))
    if path in ("typing.TypeGuard", "typing.TypeIs"):
        return v.type_of((Composite(v.GUARD, (first,)),))
    if path == "typing.Callable":
        listed = [
            atom.parts
            for atom in arguments[0]
            if isinstance(atom, Composite) and atom.shape == v.TUPLE
        ]
        parameters = listed[0] if listed else ()
        parts = [ev.instances(part) for part in (arguments[-1], *parameters)]
        return v.type_of((Composite(v.CALLABLE, tuple(parts)),))
    if path == "builtins.tuple" and arguments[-1] != (v.Literal("..."),):
        return v.type_of(
            (Composite(v.TUPLE, tuple([ev.instances(argument) for argument in arguments])),)
        )
    return None


def class_parameters(ev: ObjectSemantics, cls: Def) -> list[Def]:
    """Those of `Generic[...]` or `Protocol[...]`, else all that the bases mention."""
    mentioned: list[Def] = []
    for term in cls.fact.bases:
        applied = cls.unit.terms[term]
        if type(applied) is not f.Apply:
            continue
        base = ev.value(cls.unit, applied.base)
        arguments = [ev.value(cls.unit, each) for each in applied.arguments]
        own = [
            parameter
            for argument in arguments
            for parameter in generics.free(ev.instances(argument))
        ]
        if any(path_of(atom) in ("typing.Generic", "typing.Protocol") for atom in base):
            return list(dict.fromkeys(own))
        mentioned += own
    return list(dict.fromkeys(mentioned))


def call(ev: ObjectSemantics, atom: Atom, arguments: Arguments) -> Value | None:
    path = path_of(atom) if not isinstance(atom, Instance) else ""
    if isinstance(atom, Composite) and atom.shape == v.TYPE:
        return atom.parts[0]  # a NewType, or an alias of a generic class
    if not path or not arguments.positional:
        return None
    if path == "typing.cast":
        return ev.instances(arguments.value(0))
    if path == "typing.NewType":
        return v.type_of(ev.instances(arguments.value(arguments.size - 1)))
    if path == "builtins.type":
        return generics.classes_of(arguments.value(0)) if arguments.size == 1 else UNKNOWN
    if path == "functools.partial":
        return (Composite(v.CALLABLE, (calls.result(ev, arguments.value(0), ANY_ARGUMENTS),)),)
    return None
