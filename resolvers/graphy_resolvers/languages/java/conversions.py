"""Which values Java passes as which types: widening, boxing, arrays, and functions as interfaces."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, External, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, descent, generics, members, overloads
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED

_NUMBERS = ("byte", "short", "int", "long", "float", "double")
_BOXES = {name: f"java.lang.{name.title()}" for name in (*_NUMBERS, "boolean")}
_BOXES |= {"int": "java.lang.Integer", "char": "java.lang.Character"}
_UNBOXED = {box: name for name, box in _BOXES.items()}
_OF_OBJECT = frozenset(f.METHOD_SPACE + name for name in ("equals", "hashCode", "toString"))


def primitive(atom: Atom | None) -> str:
    path = path_in_prelude(atom)
    return path[1:] if path.startswith(j.PRIMITIVE) else ""


def boxed(ev: OverloadSemantics, atom: Atom) -> Value:
    return ev.builtin(_BOXES[name]) if (name := primitive(atom)) else (atom,)


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> int:
    if to := primitive(wanted):
        return _as_primitive(ev, to, given)
    if given is None:
        return WIDENED
    if isinstance(given, Function | Class):
        return _as_interface(ev, wanted, given)
    if primitive(given):
        return max(CONVERTED, overloads.rank(ev, (wanted,), boxed(ev, given)))
    if path_in_prelude(wanted) == path_in_prelude(given) == f.ARRAY:
        ours, theirs = items(ev, wanted) or v.UNKNOWN, items(ev, given) or v.UNKNOWN
        rank = overloads.rank(ev, ours, theirs)
        return (
            NEVER if rank not in (SAME, MAYBE) and any(map(primitive, (*ours, *theirs))) else rank
        )
    rank = descent.conversion(ev, wanted, given, j.OBJECT)
    return NEVER if rank <= WIDENED and _arguments_clash(ev, wanted, given) else rank


def _arguments_clash(ev: OverloadSemantics, wanted: Atom, given: Atom) -> bool:
    """Whether no wildcard could make them agree, as with `List<String>` and `List<Path>`."""
    if not isinstance(wanted, Instance) or not isinstance(given, Instance) or not wanted.bindings:
        return False
    above = members.ancestor(ev, given.definition, wanted.definition)
    theirs = dict(generics.rebound(above.bindings, dict(given.bindings))) if above else {}
    return any(
        _are_unrelated(ev, ours, theirs.get(parameter, ())) for parameter, ours in wanted.bindings
    )


def _are_unrelated(ev: OverloadSemantics, ours: Value, theirs: Value) -> bool:
    facts = [atom.definition.fact for atom in (*ours, *theirs) if isinstance(atom, Instance)]
    if not len(ours) == len(theirs) == len(facts) - 1 == 1:
        return False
    # An inferred argument names only one of the interfaces that its values share.
    is_settled = facts[1].flags & f.FINAL or all(fact.kind != "interface" for fact in facts)
    return (
        bool(is_settled)
        and overloads.rank(ev, ours, theirs) == overloads.rank(ev, theirs, ours) == NEVER
    )


def items(ev: OverloadSemantics, atom: Atom) -> Value | None:
    """Of an array."""
    return next(iter(descent.arguments_for(ev, atom, f.ARRAY) or ()), None)


def _as_primitive(ev: OverloadSemantics, to: str, given: Atom | None) -> int:
    name = primitive(given) or _UNBOXED.get(path_in_prelude(given), "")
    if not name:
        is_object = given is None or isinstance(given, Instance | Function | Class | Parameter)
        return NEVER if is_object or (isinstance(given, External) and given.is_instance) else MAYBE
    is_wider = (
        name != "boolean"
        and to in _NUMBERS[_NUMBERS.index("short" if name == "char" else name) + 1 :]
    )
    if name != to and not is_wider:
        return NEVER
    return CONVERTED if not primitive(given) else SAME if name == to else WIDENED


def promoted(ev: OverloadSemantics, operands: list[Value], may_concatenate: bool) -> Value:
    paths = [path_in_prelude(value[0]) if len(value) == 1 else "" for value in operands]
    if may_concatenate and j.STRING in paths:
        return ev.builtin(j.STRING)
    names = [path[1:] if path.startswith(j.PRIMITIVE) else _UNBOXED.get(path, "") for path in paths]
    if not all(names):
        return v.UNKNOWN
    widest = next((name for name in ("boolean", "double", "float", "long") if name in names), "int")
    return ev.builtin(j.PRIMITIVE + widest)


def _as_interface(ev: OverloadSemantics, wanted: Atom, given: Function | Class) -> int:
    if not isinstance(wanted, Instance):
        return NEVER if isinstance(wanted, Parameter) else MAYBE
    methods = abstract_method(ev, wanted)
    if not methods:
        is_unread = any(each.outside for each in members.lineage(ev, wanted.definition))
        return MAYBE if is_unread and wanted.definition.fact.kind == "interface" else NEVER
    (required,) = ev.body(methods[0].definition).signatures
    declared, result = required.parameters, required.result
    if isinstance(given, Class):
        return WIDENED if result == f.NOTHING else SAME
    (offered,) = ev.body(given.definition).signatures
    parameters, body = offered.parameters, offered.result
    flags, is_lambda = given.definition.fact.flags, not given.definition.fact.name
    if not is_lambda:
        counts = {
            len(declared) - (isinstance(given.receiver, Class) and not flags & f.STATIC),
            len(declared),
        }
        fits = any(
            calls.takes(ev, given, calls.Arguments.of(*[v.UNKNOWN] * n)) for n in counts if n >= 0
        )
        if not fits or (body == f.NOTHING and result != f.NOTHING):
            return NEVER
        return WIDENED if result == f.NOTHING else _by_result(ev, methods[0], given, body)
    if len(parameters) != len(declared) or flags & (
        f.GIVES_VALUE if result == f.NOTHING else j.GIVES_NOTHING
    ):
        return NEVER
    if (
        parameters or flags & j.GIVES_NOTHING
    ):  # its body cannot be typed before the overload is chosen
        return WIDENED
    if result == f.NOTHING:
        return WIDENED
    if not flags & f.GIVES_VALUE and not v.is_known(value := ev.value(given.definition.unit, body)):
        return MAYBE if value else NEVER
    return _by_result(ev, methods[0], given, body)


def _by_result(ev: OverloadSemantics, method: Function, given: Function, body: int) -> int:
    """An interface is preferred if its result is primitive just when the function's is."""
    wanted, value = calls.declared_result(ev, (method,)), ev.value(given.definition.unit, body)
    if any(map(primitive, wanted)) and overloads.rank(ev, wanted, value) == NEVER:
        return NEVER
    return (
        SAME
        if any(map(primitive, wanted)) == any(map(primitive, value)) and v.is_known(value)
        else WIDENED
    )


def abstract_method(ev: OverloadSemantics, interface: Instance) -> list[Function]:
    """The one method that a lambda implements, if this is such an interface."""
    cls = interface.definition
    found = ev.get(cls.memos, "abstract method", None, _abstract_method, ev, cls)
    if not found:
        return []
    name, definition = found
    return [
        each
        for each in ev.member((interface,), name)
        if isinstance(each, Function) and each.definition is definition
    ]


def _abstract_method(ev: OverloadSemantics, cls: Def) -> tuple[str, Def] | None:
    if cls.fact.kind != "interface" or (cls.unit.is_prelude and not cls.fact.decorators):
        return None
    owners = [each.definition for each in members.lineage(ev, cls) if each.definition]
    names = {
        name
        for owner in owners
        for name in ev.names(owner.unit, owner.key)
        if name.startswith(f.METHOD_SPACE)
    }
    abstract = [
        (name, atom.definition)
        for name in sorted(names - _OF_OBJECT)
        for atom in ev.member((Instance(cls),), name)
        if isinstance(atom, Function) and atom.definition.fact.flags & f.ABSTRACT
    ]
    return abstract[0] if len(abstract) == 1 else None
