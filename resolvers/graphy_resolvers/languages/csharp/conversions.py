"""Which values C# passes as which types: by descent with variance, as wider numbers, and through operators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, External, Function, Instance, Parameter, Unknown, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, rank
from graphy_resolvers.languages.csharp import membership

# A type argument that was inferred from something unknown. Whatever it is, that something fits it.
ANY: Final[Value] = (Unknown(reasons.UNKNOWN_VALUE, tag=-1),)
# The value of a property of one of the framework's types that are not generic. It is of none of the repo's types.
FOREIGN: Final[Value] = (Unknown(reasons.UNKNOWN_VALUE, tag=-2),)
_REALS = "Single Double Decimal"
_WIDER = {
    "SByte": f"Int16 Int32 Int64 IntPtr {_REALS}", "Int16": f"Int32 Int64 IntPtr {_REALS}",
    "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr {_REALS}",
    "UInt16": f"Int32 UInt32 Int64 UInt64 IntPtr UIntPtr {_REALS}", "Int32": f"Int64 IntPtr {_REALS}",
    "Char": f"UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr {_REALS}", "UInt32": f"Int64 UInt64 UIntPtr {_REALS}",
    "IntPtr": f"Int64 {_REALS}", "UIntPtr": f"UInt64 {_REALS}", "Int64": _REALS, "UInt64": _REALS, "Single": "Double",
    "Double": "", "Decimal": "",
}  # fmt: skip
NUMBERS: Final = {
    f"System.{name}": {f"System.{e}" for e in wider.split()} for name, wider in _WIDER.items()
}


def arguments_of(ev: OverloadSemantics, atom: Instance) -> list[Value]:
    known = dict(atom.bindings)
    return [known.get(each, UNKNOWN) for each in generics.parameters(ev, atom.definition)]


def instantiations(
    ev: OverloadSemantics, atom: Atom, wanted: Def, depth: int = 4
) -> list[list[Value]]:
    """Each list of type arguments with which a value is of this type."""
    if isinstance(atom, Parameter) or (isinstance(atom, Composite) and atom.shape == v.BOTH):
        bounds = generics.bound(ev, atom) if isinstance(atom, Parameter) else v.union(atom.parts)
        return [
            found
            for each in bounds
            if depth
            for found in instantiations(ev, each, wanted, depth - 1)
        ]
    if not isinstance(atom, Instance):
        return []
    if atom.definition.is_same(wanted):
        return [arguments_of(ev, atom)]
    return [
        arguments_of(
            ev, Instance(each.definition, generics.rebound(each.bindings, dict(atom.bindings)))
        )
        for each in members.lineage(ev, atom.definition)
        if each.definition and each.definition.is_same(wanted)
    ]


def argument_for(ev: OverloadSemantics, atom: Atom, *paths: str) -> Value | None:
    """The type argument with which a value is of one of these types of the prelude."""
    for path in paths:
        wanted = ev.find(ev.prelude, path) if ev.prelude else None
        for first, *_ in instantiations(ev, atom, wanted) if wanted else ():
            return first
    return None


def present(ev: OverloadSemantics, value: Value) -> Value:
    return v.union(
        [
            arguments_of(ev, e)[0]
            if isinstance(e, Instance) and path_in_prelude(e) == c.NULLABLE
            else (e,)
            for e in value
        ]
    )


def is_value_type(atom: Atom) -> bool:
    if isinstance(atom, Composite):
        return atom.shape.startswith(c.TUPLE)
    return isinstance(atom, Instance | Parameter) and bool(
        atom.definition.fact.flags & c.VALUE_TYPE
    )


def declared_in(ev: OverloadSemantics, function: Function) -> list[Value]:
    """The types of its parameters, then of its result."""
    return ev.get(
        function.definition.memos, function.bindings, [UNKNOWN], _declared_in, ev, function
    )


def _declared_in(ev: OverloadSemantics, function: Function) -> list[Value]:
    unit, signature = function.definition.unit, ev.body(function.definition).signatures[0]
    values = [ev.value(unit, each.value) for each in signature.parameters]
    values.append(ev.value(unit, signature.result))
    known = dict(function.bindings)
    return [generics.substitute(each, known) for each in values] if known else values


def same_parameters(ev: OverloadSemantics, a: Function, b: Function) -> bool:
    first, second = (ev.body(each.definition).signatures[0] for each in (a, b))
    ours, our_own = first.parameters, first.type_parameters
    theirs, their_own = second.parameters, second.type_parameters
    if len(our_own) != len(their_own) or [e.name.split(" ")[0] for e in ours] != [
        e.name.split(" ")[0] for e in theirs
    ]:
        return False
    renamed = zip(
        generics.listed(ev, b.definition.unit, their_own),
        generics.listed(ev, a.definition.unit, our_own),
        strict=False,
    )
    b = b._replace(bindings=(*b.bindings, *[(old, (Parameter(new),)) for old, new in renamed]))
    pairs = zip(declared_in(ev, a)[:-1], declared_in(ev, b), strict=False)
    return all(
        identity(ev, x, y) != NEVER or (their_own and identity(ev, x, present(ev, y)) != NEVER)
        for x, y in pairs
    )


def identity(ev: OverloadSemantics, wanted: Value, given: Value) -> int:
    """SAME, MAYBE or NEVER; WIDENED if only ANY makes them agree."""
    if wanted == ANY:
        return WIDENED
    if len(wanted) != 1 or len(given) != 1:
        return MAYBE
    (a,), (b,) = wanted, given
    if isinstance(a, Instance) and isinstance(b, Instance) and a.definition.is_same(b.definition):
        return (
            _each(ev, arguments_of(ev, a), arguments_of(ev, b))
            if a.definition.fact.type_parameters
            else SAME
        )
    if isinstance(a, Composite) and isinstance(b, Composite) and len(a.parts) == len(b.parts):
        return _each(ev, a.parts, b.parts)
    if isinstance(a, Parameter) and isinstance(b, Parameter):
        return SAME if _is_same_parameter(ev, a.definition, b.definition) else NEVER
    if _is_vague(a) or _is_vague(b):
        return MAYBE
    if isinstance(a, External) and isinstance(
        b, External
    ):  # which namespace it is from may be a guess
        return SAME if _last_name(a) == _last_name(b) else NEVER
    return NEVER


def _each(ev: OverloadSemantics, wanted: Sequence[Value], given: Sequence[Value]) -> int:
    return max([identity(ev, x, y) for x, y in zip(wanted, given, strict=False)], default=SAME)


def _is_same_parameter(ev: OverloadSemantics, a: Def, b: Def) -> bool:
    """Each part of a type declares them again."""
    return a is b or (a.fact.path == b.fact.path and a.unit.place.corpus == b.unit.place.corpus)


def _is_vague(atom: Atom) -> bool:
    return isinstance(atom, Unknown | v.Class | v.Super | v.Literal) or (
        isinstance(atom, External) and not atom.is_instance
    )


def is_type(atom: Atom) -> bool:
    """Whether this is a value whose type we can name."""
    return not _is_vague(atom) and not isinstance(atom, Function)


def _last_name(atom: External) -> str:
    return atom.literal.rpartition(".")[2]


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> int:
    return ev.get(ev.memos, (wanted, given), MAYBE, _conversion, ev, wanted, given)


def _conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> int:
    found = _standard(ev, wanted, given)
    if found < MAYBE:
        return found
    if given is None or not _is_vague(given):
        return CONVERTED if operators(ev, wanted, given) else found
    holders = [each for each in present(ev, (wanted,)) if isinstance(each, Instance)]
    return MAYBE if any(membership.declared(ev, each, "op_Implicit") for each in holders) else found


def standard(ev: OverloadSemantics, wanted: Value, given: Value) -> int:
    """Without the operators that types declare."""
    ranks = {
        min([_standard(ev, each, atom) for each in wanted], default=MAYBE)
        for atom in given or (None,)
    }
    return MAYBE if NEVER in ranks and len(ranks) > 1 else max(ranks)


def operators(
    ev: OverloadSemantics, wanted: Atom, given: Atom | None, is_cast: bool = False
) -> list[Function]:
    """Those of either type that convert the one to the other, and the closest of them."""
    target, source = present(ev, (wanted,)), present(ev, (given,) if given else ())
    found: dict[Function, tuple[int, int]] = {}
    for holder in (*source, *target):
        for name in (
            ("op_Implicit", "op_Explicit")[: 1 + is_cast] if isinstance(holder, Instance) else ()
        ):
            assert isinstance(holder, Instance)
            for each in membership.declared(ev, v.Class(holder.definition, holder.bindings), name):
                if isinstance(each, Function) and len(declared := declared_in(ev, each)) == 2:
                    ranks = (
                        standard(ev, declared[0], source),
                        min(standard(ev, e, declared[1]) for e in (target, (wanted,))),
                    )
                    found |= (
                        {each: (standard(ev, (wanted,), declared[1]), ranks[0])}
                        if max(ranks) < MAYBE
                        else {}
                    )
    return [each for each, ranks in found.items() if ranks == min(found.values())]


def _standard(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> int:
    to = path_in_prelude(wanted)
    if given is None:
        if is_value_type(wanted):
            return (
                WIDENED
                if to in (c.NULLABLE, c.POINTER, "System.ReadOnlySpan%231", "System.Span%231")
                else NEVER
            )
        return WIDENED if isinstance(wanted, Instance | Parameter) or (wanted,) == ANY else MAYBE
    is_delegate = isinstance(wanted, Instance) and wanted.definition.fact.flags & c.DELEGATE
    if isinstance(given, v.Literal) or (
        is_delegate and isinstance(given, Function)
    ):  # one that a lambda returns
        return WIDENED
    same, of = identity(ev, (wanted,), (given,)), path_in_prelude(given)
    if same < MAYBE or of == c.VOID:
        return same
    if to == c.OBJECT:
        return WIDENED
    if isinstance(wanted, Composite) and wanted.shape == v.BOTH:
        return max([WIDENED, *(standard(ev, part, (given,)) for part in wanted.parts)])
    if isinstance(wanted, Instance) and to == c.NULLABLE:
        return max(WIDENED, standard(ev, present(ev, (wanted,)), present(ev, (given,))))
    if isinstance(given, Parameter):
        return ev.get(ev.memos, ("bound", wanted, given), NEVER, _as_bound, ev, wanted, given)
    if isinstance(given, Composite):
        return _of_composite(ev, wanted, given, same)
    if (
        (given,) == FOREIGN
        and isinstance(wanted, Instance)
        and not wanted.definition.unit.is_prelude
    ):
        return NEVER
    if to in NUMBERS.get(of, ()):
        return WIDENED
    if isinstance(given, Instance) and isinstance(wanted, Instance | External):
        return _of_instance(ev, wanted, given)
    if isinstance(given, External) and not given.is_opaque:
        return _of_outside(wanted, given)
    return same


def _as_bound(ev: OverloadSemantics, wanted: Atom, given: Parameter) -> int:
    return max(WIDENED, standard(ev, (wanted,), generics.bound(ev, given)))


def _of_composite(ev: OverloadSemantics, wanted: Atom, given: Composite, same: int) -> int:
    if given.shape == v.BOTH:
        return max(WIDENED, min(standard(ev, (wanted,), part) for part in given.parts))
    if isinstance(wanted, Composite) and len(wanted.parts) == len(given.parts):
        return max(
            [WIDENED, *(rank(ev, x, y) for x, y in zip(wanted.parts, given.parts, strict=True))]
        )
    return MAYBE if isinstance(wanted, External) else same


def _of_instance(ev: OverloadSemantics, wanted: Instance | External, given: Instance) -> int:
    lineage = members.lineage(ev, given.definition)
    if isinstance(wanted, Instance):
        if found := instantiations(ev, given, wanted.definition):
            return max(WIDENED, min(_varied(ev, wanted, each) for each in found))
        if path_in_prelude(wanted) == path_in_prelude(given) == c.POINTER:
            return WIDENED
    elif (
        wanted.reason != reasons.STDLIB
        and given.definition.unit.is_prelude
        and path_in_prelude(given) != c.OBJECT
    ):
        return (
            NEVER if membership.is_named_as_interface(wanted) else MAYBE
        )  # a package's type may convert from it
    ranks = [standard(ev, (wanted,), (each.outside,)) for each in lineage if each.outside]
    if isinstance(wanted, External) and wanted.reason == reasons.STDLIB:
        listed = [each for each in lineage if each.definition and members.is_partly_read(each)]
        is_interface = membership.is_named_as_interface(wanted)
        ranks += [MAYBE] * any(is_interface or not _is_closed(each) for each in listed)
    return max(WIDENED, min(ranks, default=NEVER))


def _is_closed(ancestor: members.Ancestor) -> bool:
    """Whether the prelude surely names all its base classes."""
    return membership.is_interface(ancestor) or bool(
        ancestor.definition and ancestor.definition.fact.flags & f.FINAL
    )


def _varied(ev: OverloadSemantics, wanted: Instance, given: list[Value]) -> int:
    worst = SAME
    for parameter, ours, theirs in zip(
        generics.parameters(ev, wanted.definition), arguments_of(ev, wanted), given, strict=False
    ):
        found, flags = identity(ev, ours, theirs), parameter.fact.flags
        if path_in_prelude(wanted) == c.POINTER and ours and path_in_prelude(ours[0]) == c.VOID:
            found = WIDENED
        elif (
            found >= MAYBE
            and flags & (c.COVARIANT | c.CONTRAVARIANT)
            and not any(map(is_value_type, (*ours, *theirs)))
        ):
            found = (
                standard(ev, ours, theirs) if flags & c.COVARIANT else standard(ev, theirs, ours)
            )
        worst = max(worst, found)
    return worst


def _of_outside(wanted: Atom, given: External) -> int:
    """A library cannot derive from the code that uses it, nor an interface from a class."""
    if (
        not given.is_instance
    ):  # a static member, which only a generic type could give one of the repo's types
        is_own = isinstance(wanted, Instance) and not wanted.definition.unit.is_prelude
        return NEVER if is_own and given.reason == reasons.STDLIB else MAYBE
    is_interface = membership.is_named_as_interface(given)
    if isinstance(wanted, Instance):
        fact = wanted.definition.fact
        if not wanted.definition.unit.is_prelude:
            return MAYBE if given.reason == reasons.EXCLUDED else NEVER
        return (
            NEVER if fact.flags & f.FINAL or (is_interface and fact.kind != "interface") else MAYBE
        )
    if isinstance(wanted, External):
        is_above = given.reason == reasons.STDLIB != wanted.reason
        return (
            NEVER
            if is_above or (is_interface and not membership.is_named_as_interface(wanted))
            else MAYBE
        )
    return MAYBE if isinstance(wanted, Unknown) else NEVER


def common(ev: OverloadSemantics, arms: Sequence[Value]) -> Value:
    """The one type among these that all the others convert to."""
    atoms = v.union([opened(arm) for arm in arms])
    known = [*filter(is_type, atoms)]
    if len(known) < 2:
        return tuple(known or sorted(atoms, key=lambda atom: isinstance(atom, v.Literal))[:1])
    for atom in known:
        if all(each is atom or conversion(ev, atom, each) < MAYBE for each in known):
            return (atom,)
    return UNKNOWN


def opened(value: Value) -> Value:
    """As a type: it no longer matters that it was `this`, or newly built."""
    return tuple(
        [atom._replace(mode=v.OPEN) if isinstance(atom, Instance) else atom for atom in value]
    )
