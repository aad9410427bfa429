"""Python's object model: the order of bases, descriptors, decorators, constructors and protocols."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers.python import METACLASS
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Atom, Class, Composite, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, generics, members
from graphy_resolvers.kits.members import Ancestor, nearest_base_first
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python.library import as_tuple, declaration, path_of

_PROPERTIES = frozenset({"builtins.property", "functools.cached_property", "abc.abstractproperty"})
_MANAGERS = {
    "contextlib.contextmanager": "contextlib.AbstractContextManager",
    "contextlib.asynccontextmanager": "contextlib.AbstractAsyncContextManager",
}
_OF_EVERY_OBJECT = frozenset(dir(object)) | {
    "__dict__",
    "__module__",
    "__weakref__",
    "__annotations__",
}
_OF_EVERY_CLASS = frozenset(dir(type))
_OF_EVERY_MODULE = frozenset(
    {"__name__", "__file__", "__doc__", "__path__", "__package__", "__dict__", "__spec__"}
)


def c3(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    if len(lineages) < 2:
        return nearest_base_first(lineages)
    by_identity = {each.identity: each for each in nearest_base_first(lineages)}
    queues = [[each.identity for each in lineage] for lineage in lineages if lineage]
    queues.append([queue[0] for queue in queues])
    order: list[object] = []
    while queues := [queue for queue in queues if queue]:
        heads = [queue[0] for queue in queues]
        # Python would refuse the class if no head were free. Our view of it is then incomplete, so go on.
        head = next((h for h in heads if not any(h in queue[1:] for queue in queues)), heads[0])
        order.append(head)
        queues = [[each for each in queue if each != head] for queue in queues]
    return [by_identity[identity] for identity in order]


def constructors(ev: ObjectSemantics, cls: Class) -> Value:
    instance = Instance(cls.definition, cls.bindings, cls.mode)
    found = [atom for atom in ev.member((cls,), "__new__") if isinstance(atom, Function)]
    init = ev.member((instance,), "__init__")
    if v.Unknown(reasons.GENERATED) in init:
        init = ev.member((instance,), "__post_init__")
    elif not any(isinstance(atom, Function) for atom in init):
        init = ev.held(init)
    is_doubtful = len(init) > 1 and v.Unknown(reasons.EXTERNAL_BASE) in init
    return (
        *(UNKNOWN if is_doubtful else ()),
        *found,
        *[atom for atom in init if isinstance(atom, Function)],
    )


def missing_member(ev: ObjectSemantics, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, v.ModuleValue):
        return (
            (External(f"types.ModuleType.{name}", reasons.BUILTIN, is_opaque=True),)
            if name in _OF_EVERY_MODULE
            else None
        )
    if isinstance(atom, Instance) and name == "__class__":
        return generics.classes_of((atom,))
    if isinstance(atom, Class) and name != METACLASS:
        for metaclass in ev.held(members.find(ev, atom.definition, METACLASS).value):
            if isinstance(metaclass, Class) and members.find(ev, metaclass.definition, name).owner:
                return ev.member((Instance(metaclass.definition),), name)
    if isinstance(atom, (Class, Instance)) and name in (
        _OF_EVERY_CLASS if isinstance(atom, Class) else _OF_EVERY_OBJECT
    ):
        if name == "__new__" and ev.prelude:
            return (Function(ev.definition(ev.prelude, "builtins.object.__new__"), atom),)
        if all(each.definition for each in members.lineage(ev, atom.definition)):
            return (External(f"builtins.object.{name}", reasons.BUILTIN, is_opaque=True),)
    if (
        isinstance(atom, Instance)
        and not name.startswith("__")
        and members.find(ev, atom.definition, "__getattr__").owner
    ):
        return (v.Unknown(reasons.DYNAMIC),)
    return None


def is_getter(ev: ObjectSemantics, function: Function) -> bool:
    definition = function.definition
    fact = definition.fact
    if isinstance(function.receiver, Class) and not fact.flags & f.RECEIVES_CLASS:
        return False
    return bool(fact.flags & f.PROPERTY) or (
        bool(fact.decorators) and _wrapping(ev, definition) == _GETTER
    )


_GETTER: Value = (v.Literal("getter"),)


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
            made = calls.result(ev, decorators, calls.Arguments.of(value))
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


def see_through(ev: ObjectSemantics, atom: Function | Variable | Class) -> Value | None:
    definition = atom.definition
    if definition.unit.place.dotted == "typing_extensions" and not definition.fact.parent:
        return declaration(ev, External(f"typing.{definition.fact.name}", reasons.STDLIB))
    if isinstance(atom, Function):
        return _decorated(ev, atom) if definition.fact.decorators else None
    if isinstance(atom, Variable) and isinstance(atom.receiver, (Class, Instance)):
        return _attribute(ev, atom, atom.receiver)
    return None


def _decorated(ev: ObjectSemantics, function: Function) -> Value | None:
    wrapped = _wrapping(ev, function.definition)
    if not wrapped or wrapped == _GETTER or function.definition.fact.flags & f.PROPERTY:
        return None
    # It has the members of the object that the decorator made. A call still gives what the function returns.
    return (Composite(v.BOTH, (wrapped, (function,))),)


def call_result(ev: ObjectSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        written = [each for each in atom.parts[-1] if isinstance(each, Function)]
        return calls.result(ev, tuple(written), arguments) if written else None
    if (
        not isinstance(atom, Function)
        or not atom.definition.fact.decorators
        or atom.definition.unit.is_prelude
    ):
        return None
    unit = atom.definition.unit
    for term in atom.definition.fact.decorators:
        for path in (path for each in ev.value(unit, term) if (path := path_of(each)) in _MANAGERS):
            made = calls.function_result(ev, atom, arguments)
            step = async_element if "async" in path else element
            return ev.builtin(_MANAGERS[path], v.union([step(ev, each, None) for each in made]))
    return None


def _attribute(ev: ObjectSemantics, variable: Variable, receiver: Class | Instance) -> Value:
    definition = variable.definition
    flags, owner = definition.fact.flags, ev.parent(definition)
    if not owner or owner.fact.sort != f.CLASS:
        return ev.read_plainly(variable)
    if not flags & f.ANNOTATED:
        if (
            not flags & f.FIELD
            and _is_enumeration(ev, owner)
            and not definition.fact.name.startswith("_")
        ):
            return (Instance(owner, (), v.EXACT),)
        inherited = (
            ev.member((v.Super(owner, receiver),), definition.fact.name) if owner.fact.bases else ()
        )
        declared = [
            a
            for a in inherited
            if isinstance(a, Variable) and a.definition.fact.flags & f.ANNOTATED
        ]
        value = ev.read_plainly(variable)
        if not value or not v.is_known(value) or (declared and _says_little(value)):
            value = v.union(
                [
                    ev.held(tuple([a for a in inherited if isinstance(a, Variable)])),
                    NOTHING if declared else value,
                ]
            )
    else:
        value = ev.read_plainly(variable)
    if flags & f.FIELD:
        return value
    return v.union([_from_class_body(ev, atom, variable, receiver) for atom in value])


def _says_little(value: Value) -> bool:
    return any(isinstance(atom, v.Unknown) or bool(path_of(atom)) for atom in value)


def _from_class_body(
    ev: ObjectSemantics, atom: Atom, variable: Variable, receiver: Class | Instance
) -> Value:
    if isinstance(atom, Function) and atom.receiver is None:
        return ev.held((Function(atom.definition, receiver, variable.bindings),))
    if isinstance(atom, Instance) and members.find(ev, atom.definition, "__get__").owner:
        instance = (receiver,) if isinstance(receiver, Instance) else NOTHING
        got = ev.call_member(
            (atom,), "__get__", instance, generics.classes_of(instance) or (receiver,)
        )
        # An unannotated `__get__` returns the descriptor itself when read from the class.
        others = [
            each
            for each in got
            if not (isinstance(each, Instance) and each.definition is atom.definition)
        ]
        return (tuple(others) or UNKNOWN) if instance else got
    return (atom,)


def _is_enumeration(ev: ObjectSemantics, cls: Def) -> bool:
    outside = [each.outside for each in members.lineage(ev, cls)]
    return any(isinstance(each, External) and each.literal.startswith("enum.") for each in outside)


def element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    atom = as_tuple(ev, atom)
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        if position is None:
            return v.union(atom.parts)
        return atom.parts[position] if -len(atom.parts) <= position < len(atom.parts) else UNKNOWN
    if isinstance(atom, Class):
        return (
            (Instance(atom.definition, (), v.EXACT),)
            if _is_enumeration(ev, atom.definition)
            else UNKNOWN
        )
    if isinstance(atom, (v.Unknown, External)):
        return UNKNOWN
    return ev.call_member(ev.call_member((atom,), "__iter__"), "__next__")


def async_element(ev: ObjectSemantics, atom: Atom, position: None) -> Value:
    steps = ev.call_member(ev.call_member((atom,), "__aiter__"), "__anext__")
    return v.union([awaited(ev, each) for each in steps])


def awaited(ev: ObjectSemantics, atom: Atom) -> Value:
    results = []
    for each in ev.call_member((atom,), "__await__"):
        is_generator = (
            isinstance(each, Instance)
            and path_of(each) == "typing.Generator"
            and len(each.bindings) == 3
        )
        results.append(
            each.bindings[-1][1] if isinstance(each, Instance) and is_generator else UNKNOWN
        )
    return v.union(results)


def operator(
    ev: ObjectSemantics,
    left: Value,
    right: Value,
    wants_result: bool,
    methods: Sequence[str],
    reflected: str,
) -> Value:
    """The method that a binary operator runs, or what it returns."""
    if "__or__" in methods and any(_is_type(atom) for atom in (*left, *right)):
        return v.type_of(ev.instances((*left, *right))) if wants_result else NOTHING
    found = []
    for atom in left:
        name = next((name for name in methods if _has(ev, atom, name)), None)
        receivers = (
            [(atom, name, right)]
            if name
            else [(each, reflected, (atom,)) for each in right if _has(ev, each, reflected)]
        )
        if not receivers or not isinstance(atom, (Instance, Composite)):
            found.append(UNKNOWN)
            continue
        for receiver, method, other in receivers:
            found.append(
                ev.call_member((receiver,), method, other)
                if wants_result
                else ev.member((receiver,), method)
            )
    return v.union(found)


def _has(ev: ObjectSemantics, atom: Atom, name: str) -> bool:
    return any(isinstance(each, (Function, Variable)) for each in ev.member((atom,), name))


def _is_type(atom: Atom) -> bool:
    return isinstance(atom, Class) or (isinstance(atom, Composite) and atom.shape == v.TYPE)
