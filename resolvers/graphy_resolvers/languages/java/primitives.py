"""Primitive types: their boxes, and which of them widen to which."""

from __future__ import annotations

from graphy_producers import java as j
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, Rank

_NUMBERS = ("byte", "short", "int", "long", "float", "double")  # each widens to those after it
_BOXES = {
    "boolean": "java.lang.Boolean",
    "byte": "java.lang.Byte",
    "char": "java.lang.Character",
    "short": "java.lang.Short",
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "float": "java.lang.Float",
    "double": "java.lang.Double",
}
_UNBOXED = {box: name for name, box in _BOXES.items()}


def name_of(atom: Atom | None) -> str:
    """Such as `int`. Empty for a value that is not primitive."""
    path = path_in_prelude(atom)
    return path.removeprefix(j.PRIMITIVE) if path.startswith(j.PRIMITIVE) else ""


def _unboxed_name(atom: Atom | None) -> str:
    """`int` for both an `int` and an `Integer`."""
    return name_of(atom) or _UNBOXED.get(path_in_prelude(atom), "")


def has_primitive(value: Value) -> bool:
    return any(map(name_of, value))


def boxed(ev: OverloadSemantics, value: Value) -> Value:
    return v.union(
        [ev.builtin(_BOXES[name]) if (name := name_of(atom)) else (atom,) for atom in value]
    )


def conversion(wanted: str, given: Atom | None) -> Rank:
    """The rank of passing a value, or null, as the primitive type of this name."""
    name = _unboxed_name(given)
    if not name:
        is_object = given is None or isinstance(given, Instance | Function | Class | Parameter)
        return NEVER if is_object or (isinstance(given, External) and given.is_instance) else MAYBE
    if name != wanted and wanted not in _wider_than(name):
        return NEVER
    if not name_of(given):
        return CONVERTED
    return SAME if name == wanted else WIDENED


def _wider_than(name: str) -> tuple[str, ...]:
    if name == "boolean":
        return ()
    position = _NUMBERS.index("short" if name == "char" else name)
    return _NUMBERS[position + 1 :]


def promoted(ev: OverloadSemantics, operands: list[Value], may_concatenate: bool) -> Value:
    """What an operator gives: `int + long` is a `long`, and `byte + byte` an `int`."""
    atoms = [value[0] if len(value) == 1 else None for value in operands]
    if may_concatenate and j.STRING in map(path_in_prelude, atoms):
        return ev.builtin(j.STRING)
    names = [_unboxed_name(atom) for atom in atoms]
    if not all(names):
        return UNKNOWN
    widest = next((name for name in ("boolean", "double", "float", "long") if name in names), "int")
    return ev.builtin(j.PRIMITIVE + widest)
