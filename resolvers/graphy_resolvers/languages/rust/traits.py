"""Which impl, bound or derive makes a type implement a trait, and what an associated type comes to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Instance, Parameter, Unknown, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import library, macros, names
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import entry
from graphy_resolvers.languages.rust.types import MAYBE, NO, YES, Solution, one

_MAX_BOUNDS = 64
# Nearly every type has these, and no impl says so.
_AUTOMATIC = frozenset({"Any", "Send", "Sized", "Sync", "Unpin"})
# The prelude knows which of its types have these.
_LISTED = frozenset({"Deref", "Future", "Integer", "IntoIterator", "Iterator"})
# The standard library gives these to types that do not ask for them.
BLANKET = frozenset({"Borrow", "BorrowMut", "Into", "ToOwned", "ToString", "TryInto"})


class Witness(NamedTuple):
    """One way in which a type has a trait."""

    subject: Value
    trait: Instance
    impl: Def | None = None
    bindings: v.Bindings = ()  # of the impl's parameters
    is_sure: bool = True
    macro: Def | None = None  # that writes the impl


def implementer(ev: ObjectSemantics, trait: Def) -> Def:
    """The type parameter that `Self` is in a trait."""
    atom = one(entry(ev, trait, r.SELF_TYPE))
    return atom.definition if isinstance(atom, Parameter) else trait


def applied(ev: ObjectSemantics, trait: Def, *arguments: Value) -> Instance:
    own = generics.parameters(ev, trait)
    return Instance(trait, tuple(zip(own, (*arguments, *[UNKNOWN] * len(own)), strict=False)))


def instantiated(
    ev: ObjectSemantics, value: Value, solution: Solution, keeps_others: bool = False
) -> Value:
    """A declared type with its parameters put in, and its associated types worked out."""
    if len(value) != 1:
        return v.union([instantiated(ev, (atom,), solution, keeps_others) for atom in value])
    (atom,) = value
    if type(atom) is Parameter:
        return solution.get(atom.definition, value if keeps_others else UNKNOWN)
    if type(atom) is Instance and atom.bindings:
        bindings = [
            (each, instantiated(ev, x, solution, keeps_others)) for each, x in atom.bindings
        ]
        return (Instance(atom.definition, tuple(bindings)),)
    if type(atom) is not Composite:
        return value
    parts = tuple([instantiated(ev, part, solution, keeps_others) for part in atom.parts])
    if atom.shape == t.PROJECTION:
        subject, (trait,), (name,) = parts
        is_intact = isinstance(trait, Instance) and isinstance(name, v.Literal)
        return projected(ev, subject, trait, str(name.value)) if is_intact else UNKNOWN  # type: ignore[arg-type, union-attr]
    return (Composite(atom.shape, parts),)


def projected(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> Value:
    """`<subject as trait>::name`. The name has its namespace."""
    atom = one(v.trimmed(subject, t.MAX_NESTING))
    if type(atom) is Unknown:
        return UNKNOWN
    return ev.get(ev.memos, (atom, trait, name), UNKNOWN, _projected, ev, atom, trait, name)


def _projected(ev: ObjectSemantics, atom: Atom, trait: Instance, name: str) -> Value:
    found: list[Value] = []
    every = witnesses(ev, atom, trait)
    for each in [each for each in every if each.is_sure] or every:
        if each.impl and isinstance(alias := one(entry(ev, each.impl, name)), v.Variable):
            meaning = ev.value(alias.definition.unit, ev.body(alias.definition).value)
            found.append(instantiated(ev, meaning, dict(each.bindings)))
        elif not each.impl:
            found += [
                x
                for key, x in each.trait.bindings
                if key.fact.sort == f.ALIAS and name.endswith(f" {key.fact.name}")
            ]
    if found:
        return found[0] if len(set(found)) == 1 or not every[0].impl else UNKNOWN
    if not t.is_abstract(atom):
        return UNKNOWN
    declared = [
        (key, x)
        for key, x in (every[0].trait if every else trait).bindings
        if key.fact.sort != f.ALIAS
    ]
    return (
        Composite(
            t.PROJECTION,
            ((atom,), (Instance(trait.definition, tuple(declared)),), (v.Literal(name),)),
        ),
    )


def standard_projection(
    ev: ObjectSemantics, subject: Value, path: str, name: str, *arguments: Value
) -> Value:
    trait = library.find(ev, path)
    return (
        projected(ev, subject, applied(ev, trait, *arguments), f.TYPE_SPACE + name)
        if trait
        else UNKNOWN
    )


def declared_bounds(ev: ObjectSemantics, definition: Def) -> list[Atom]:
    """Of a type parameter or an associated type."""
    return _flattened(ev.value(definition.unit, ev.body(definition).value))


def _flattened(value: Value) -> list[Atom]:
    atoms: list[Atom] = []
    for atom in value:
        is_several = type(atom) is Composite and atom.shape == v.BOTH
        atoms += (
            [each for part in t.inner(atom) for each in _flattened(part)] if is_several else [atom]
        )
    return atoms


def bounds(ev: ObjectSemantics, atom: Atom) -> list[Atom]:
    """All that an abstract type is known to implement, supertraits included."""
    return ev.get(ev.memos, (atom, "bounds"), [], _bounds, ev, atom) if t.is_abstract(atom) else []


def _bounds(ev: ObjectSemantics, atom: Atom) -> list[Atom]:
    found = list(dict.fromkeys(_written_bounds(ev, atom)))
    for at, bound in enumerate(found):
        if isinstance(bound, Instance) and t.is_trait(bound) and len(found) < _MAX_BOUNDS:
            itself = implementer(ev, bound.definition)
            found[at] = bound = one(
                instantiated(ev, (bound,), {itself: (atom,)}, keeps_others=True)
            )
            assert isinstance(bound, Instance)
            known = {**dict(bound.bindings), itself: (atom,)}
            # `DoubleEndedIterator<Item = T>` binds a type of its supertrait.
            associated = tuple([(key, x) for key, x in bound.bindings if key.fact.sort == f.ALIAS])
            for above in declared_bounds(ev, itself)[1:]:
                above = one(generics.substitute((above,), known))
                above = (
                    above._replace(bindings=above.bindings + associated)
                    if isinstance(above, Instance)
                    else above
                )
                found += [above] if above not in found else []
    return found


def _written_bounds(ev: ObjectSemantics, atom: Atom) -> Iterator[Atom]:
    root = atom
    while parts := t.shaped(root, t.PROJECTION):
        root = one(parts[0])
    if isinstance(atom, Parameter):
        yield from declared_bounds(ev, atom.definition)
    elif parts := t.shaped(atom, t.PROJECTION):
        subject, (trait,), (name,) = parts
        if isinstance(trait, Instance) and isinstance(name, v.Literal):
            known = {**dict(trait.bindings), implementer(ev, trait.definition): subject}
            if isinstance(alias := one(entry(ev, trait.definition, str(name.value))), v.Variable):
                yield from instantiated(ev, tuple(declared_bounds(ev, alias.definition)), known)
    else:
        yield from _flattened((atom,))
    if isinstance(root, Parameter):
        unit = root.definition.unit
        terms = names.listed(ev, unit, root.definition.key, r.ASSUMED)
        for subject_term, bound in zip(terms[::2], terms[1::2], strict=True):
            start = f.parts_of(unit.terms[subject_term]).operands[0]
            is_plain = type(unit.terms[start]) is f.Defined
            if is_plain == (root is atom) and ev.value(unit, subject_term) == (atom,):
                yield from _flattened(ev.value(unit, bound))


def impls(ev: ObjectSemantics, crate: str, name: str) -> dict[str, list[Def]]:
    """Those that a crate lists under an entry, by the head of the type that each is for."""
    return ev.get(ev.memos, (crate, name), {}, _impls, ev, crate, name)


def _impls(ev: ObjectSemantics, crate: str, name: str) -> dict[str, list[Def]]:
    found: dict[str, list[Def]] = {}
    for impl in names.published(ev, crate, name):
        for atom in entry(ev, impl, r.SELF_TYPE):
            if type(atom) is not Unknown:
                found.setdefault(t.head(atom), []).append(impl)
    return found


def crates_of(ev: ObjectSemantics, atom: Atom, depth: int = 2) -> Iterator[str]:
    """Those that may have an impl for it: `&T` and `Box<T>` count as `T`'s."""
    if isinstance(atom, Instance):
        yield names.crate_of(ev, atom.definition.unit)
    if depth and (isinstance(atom, Composite) or t.standard(atom)):
        for value in t.inner(atom)[:1]:
            yield from crates_of(ev, one(value), depth - 1)


def witnesses(ev: ObjectSemantics, atom: Atom, trait: Instance, home: str = "") -> list[Witness]:
    """`home` is the crate that asks, which may have an impl for arguments that are not known yet."""
    if type(atom) is Unknown:
        return []
    return ev.get(ev.memos, (atom, trait, home, "has"), [], _witnesses, ev, atom, trait, home)


def _witnesses(ev: ObjectSemantics, atom: Atom, trait: Instance, home: str) -> list[Witness]:
    wanted = trait.definition
    assumed = [
        each
        for each in bounds(ev, atom)
        if isinstance(each, Instance) and each.definition.is_same(wanted)
    ]
    if assumed:
        return [Witness((atom,), each) for each in assumed]
    found = [Witness((atom,), applied(ev, wanted, (atom,)))] if _derives(ev, atom, wanted) else []
    mentioned = [
        crate for each in (atom, *map(one, t.inner(trait))) for crate in crates_of(ev, each)
    ]
    for crate in dict.fromkeys(
        (names.crate_of(ev, wanted.unit), *mentioned, *filter(None, [home]))
    ):
        by_head = impls(ev, crate, r.IMPL_SPACE + wanted.fact.name)
        for impl in (
            impl for key in dict.fromkeys((t.head(atom), "")) for impl in by_head.get(key, ())
        ):
            if witness := _by_impl(ev, impl, atom, trait):
                found.append(witness)
    if (
        not found
        and isinstance(atom, Instance)
        and (macro := next(macros.writers(ev, atom.definition, wanted), None))
    ):
        return [Witness((atom,), trait, macro=macro)]
    return found


def _derives(ev: ObjectSemantics, atom: Atom, trait: Def) -> bool:
    if not isinstance(atom, Instance):
        return False
    derived = (
        each
        for term in atom.definition.fact.decorators
        for each in ev.denoted(atom.definition.unit, term)
    )
    return any(isinstance(each, Class) and each.definition is trait for each in derived)


def _by_impl(ev: ObjectSemantics, impl: Def, atom: Atom, trait: Instance) -> Witness | None:
    header = next((e for e in entry(ev, impl, r.TRAIT) if t.head(e) == trait.definition.id), None)
    if not isinstance(header, Instance):
        return None
    pattern = entry(ev, impl, r.SELF_TYPE)
    arguments = generics.substitute((header,), {implementer(ev, header.definition): pattern})
    solution: Solution = {}
    verdict = t.match(pattern, (atom,), solution)
    for ours, given in zip(t.inner(one(arguments)), t.inner(trait), strict=False):
        if verdict and type(one(given)) is not Unknown:
            verdict = min(verdict, t.match(ours, given, solution))
    if not verdict or not (verdict := min(verdict, satisfied(ev, impl, solution))):
        return None
    refined = one(instantiated(ev, arguments, solution))
    assert isinstance(refined, Instance)
    subject = t.merged((atom,), instantiated(ev, pattern, solution))
    return Witness(subject, refined, impl, tuple(solution.items()), verdict == YES)


def satisfied(ev: ObjectSemantics, impl: Def, solution: Solution) -> int:
    """Whether the bounds of an impl's parameters hold. They may solve those that its header does not mention."""
    verdict = YES
    for parameter in generics.parameters(ev, impl):
        for bound in declared_bounds(ev, parameter):
            verdict = min(verdict, constrain(ev, parameter, bound, solution))
            if not verdict:
                return NO
    return verdict


def constrain(ev: ObjectSemantics, parameter: Def, bound: Atom, solution: Solution) -> int:
    verdict, refined = holds(ev, solution.get(parameter, UNKNOWN), bound, solution)
    solution[parameter] = refined
    return verdict


def holds(
    ev: ObjectSemantics, subject: Value, bound: Atom, solution: Solution
) -> tuple[int, Value]:
    """Whether a type has a bound, and the type as that shows it to be. The bound's parameters are solved too."""
    atom = one(v.trimmed(subject, t.MAX_NESTING))
    if t.shaped(bound, v.CALLABLE):
        if given := signature_of(ev, atom):
            t.match((bound,), (given,), solution)
        return YES if given else NO if isinstance(atom, (Instance, Composite)) else MAYBE, subject
    if not isinstance(bound, Instance):
        return YES if bound in bounds(ev, atom) else MAYBE, subject
    trait = bound.definition
    if trait.unit.is_prelude and trait.fact.name in _AUTOMATIC:
        return YES, subject
    known = {**solution, implementer(ev, trait): subject}
    asked = [instantiated(ev, x, known) for key, x in bound.bindings if key.fact.sort != f.ALIAS]
    found = witnesses(
        ev, atom, wanted := applied(ev, trait, *[v.trimmed(x, t.MAX_NESTING) for x in asked])
    )
    if not found:
        return NO if _would_be_seen(atom, trait) else MAYBE, subject
    if len(found) == 1:
        subject = t.merged(subject, found[0].subject)
        for (_, ours), theirs in zip(
            bound.bindings[: len(asked)], t.inner(found[0].trait), strict=False
        ):
            t.match(ours, theirs, solution)
    verdict = YES if any(each.is_sure for each in found) else MAYBE
    for key, ours in bound.bindings[len(asked) :]:
        theirs = associated(ev, subject, wanted, f.TYPE_SPACE + key.fact.name)
        verdict = min(
            verdict, t.match(ours, theirs, solution) or (MAYBE if t.is_abstract(one(ours)) else NO)
        )
    return verdict, subject


def _would_be_seen(atom: Atom, trait: Def) -> bool:
    """Whether, if the type had the trait, we would have found how."""
    if type(atom) is Unknown:
        return False
    if not trait.unit.is_prelude:
        return not (isinstance(atom, External) and trait.unit.place.origin != "own")
    if trait.fact.name in BLANKET or isinstance(atom, External):
        return False
    if isinstance(atom, Instance) and not atom.definition.unit.is_prelude:
        # A macro that we cannot expand may write any impl.
        return trait.fact.name in _LISTED or not (
            atom.definition.fact.flags & r.IS_OPEN or trait.fact.name == "Error"
        )
    return trait.fact.name in _LISTED or type(atom) is Parameter


def owner_of(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> Instance | None:
    """The trait, or the supertrait, that declares a member."""
    if entry(ev, trait.definition, name):
        return trait
    above = (
        each
        for each in bounds(ev, trait)
        if isinstance(each, Instance) and entry(ev, each.definition, name)
    )
    found = next(above, None)
    return found and applied(
        ev, found.definition, *[subject if x == (trait,) else x for x in t.inner(found)]
    )


def associated(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> Value:
    owner = owner_of(ev, subject, trait, name)
    return projected(ev, subject, owner, name) if owner else UNKNOWN


def signature_of(ev: ObjectSemantics, atom: Atom) -> Composite | None:
    """The function type that a value can be called as."""
    for _ in range(t.MAX_NESTING):
        for each in (atom, *bounds(ev, atom)):
            if isinstance(each, Composite) and each.shape == v.CALLABLE:
                return each
        if type(atom := one(dereferenced(ev, atom))) is Unknown:
            break
    return None


def dereferenced(ev: ObjectSemantics, atom: Atom) -> Value:
    """Nothing, if it has no `Deref`."""
    if parts := t.shaped(atom, *t.REFERENCES):
        return parts[0] or UNKNOWN
    trait = library.find(ev, "std.ops.Deref")
    if not trait or not witnesses(ev, atom, Instance(trait)):
        return ()
    return projected(ev, (atom,), Instance(trait), f.TYPE_SPACE + "Target")
