"""Which impl, bound or derive gives a type a trait, and what an associated type comes to.

The two need each other: an impl's bounds may mention associated types, whose values are in impls.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict
from graphy_resolvers.languages.rust import impl_sieve, library, macros, names
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import entry
from graphy_resolvers.languages.rust.types import Projection, Solution, one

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
    """The trait with these arguments. Those that are left out are unknown."""
    own = generics.parameters(ev, trait)
    return Instance(trait, tuple(zip(own, (*arguments, *[UNKNOWN] * len(own)), strict=False)))


def instantiated(
    ev: ObjectSemantics, value: Value, solution: Solution, keeps_others: bool = False
) -> Value:
    """`Option<I::Item>`, where `I` is `Chars`, gives `Option<char>`.

    A parameter that the solution lacks becomes unknown, unless `keeps_others` is set.
    """
    if len(value) != 1:
        return v.union([instantiated(ev, (atom,), solution, keeps_others) for atom in value])
    (atom,) = value
    if type(atom) is Parameter:
        return solution.get(atom.definition, value if keeps_others else UNKNOWN)
    if type(atom) is Instance and atom.bindings:
        bindings = [
            (parameter, instantiated(ev, argument, solution, keeps_others))
            for parameter, argument in atom.bindings
        ]
        return (Instance(atom.definition, tuple(bindings)),)
    if type(atom) is not Composite:
        return value
    parts = tuple([instantiated(ev, part, solution, keeps_others) for part in atom.parts])
    if atom.shape != t.PROJECTION:
        return (Composite(atom.shape, parts),)
    if projection := Projection.of(parts):
        return projected(ev, projection.subject, projection.trait, projection.name)
    return UNKNOWN


def projected(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> Value:
    """`<subject as trait>::name`. The name has its namespace."""
    atom = one(v.trimmed(subject, t.MAX_NESTING))
    if type(atom) is Unknown:
        return UNKNOWN
    return ev.get(ev.memos, (atom, trait, name), UNKNOWN, _projected, ev, atom, trait, name)


def _projected(ev: ObjectSemantics, atom: Atom, trait: Instance, name: str) -> Value:
    every = witnesses(ev, atom, trait)
    sure = [witness for witness in every if witness.is_sure]
    found = [value for witness in sure or every for value in _associated(ev, witness, name)]
    if found:
        is_settled = len(set(found)) == 1 or not every[0].impl
        return found[0] if is_settled else UNKNOWN
    if not t.is_abstract(atom):
        return UNKNOWN
    arguments = t.trait_arguments(every[0].trait if every else trait)
    return (Projection((atom,), Instance(trait.definition, arguments), name).as_atom(),)


def _associated(ev: ObjectSemantics, witness: Witness, name: str) -> list[Value]:
    """What an impl's `type Item = u8` says, or a bound's `Iterator<Item = u8>`."""
    if not witness.impl:
        bound = t.associated_types(witness.trait)
        return [value for alias, value in bound if f.TYPE_SPACE + alias.fact.name == name]
    alias = one(entry(ev, witness.impl, name))
    if not isinstance(alias, v.Variable):
        return []
    return [instantiated(ev, names.declared(ev, alias.definition), dict(witness.bindings))]


def standard_projection(
    ev: ObjectSemantics, subject: Value, path: str, name: str, *arguments: Value
) -> Value:
    """`<subject as path<arguments>>::name`, for one of the prelude's traits."""
    trait = library.find(ev, path)
    if not trait:
        return UNKNOWN
    return projected(ev, subject, applied(ev, trait, *arguments), f.TYPE_SPACE + name)


def declared_bounds(ev: ObjectSemantics, definition: Def) -> list[Atom]:
    """Of a type parameter or an associated type."""
    return _flattened(names.declared(ev, definition))


def _flattened(value: Value) -> list[Atom]:
    """Each bound of `A + B`."""
    atoms: list[Atom] = []
    for atom in value:
        if type(atom) is Composite and atom.shape == v.BOTH:
            atoms += [bound for part in atom.parts for bound in _flattened(part)]
        else:
            atoms.append(atom)
    return atoms


def bounds(ev: ObjectSemantics, atom: Atom) -> list[Atom]:
    """All that an abstract type is known to implement, supertraits included."""
    return ev.get(ev.memos, (atom, "bounds"), [], _bounds, ev, atom) if t.is_abstract(atom) else []


def _bounds(ev: ObjectSemantics, atom: Atom) -> list[Atom]:
    found = list(dict.fromkeys(_written_bounds(ev, atom)))
    for position, bound in enumerate(found):  # which grows, so supertraits are visited too
        if isinstance(bound, Instance) and t.is_trait(bound) and len(found) < _MAX_BOUNDS:
            known: Solution = {implementer(ev, bound.definition): (atom,)}
            trait = one(instantiated(ev, (bound,), known, keeps_others=True))
            assert isinstance(trait, Instance)
            found[position] = trait
            for supertrait in _supertraits(ev, trait, atom):
                if supertrait not in found:
                    found.append(supertrait)
    return found


def _supertraits(ev: ObjectSemantics, trait: Instance, subject: Atom) -> Iterator[Atom]:
    """That of `DoubleEndedIterator<Item = T>` is `Iterator<Item = T>`."""
    itself = implementer(ev, trait.definition)
    known = {**dict(trait.bindings), itself: (subject,)}
    for written in declared_bounds(ev, itself)[1:]:  # the first is the trait itself
        above = one(generics.substitute((written,), known))
        if isinstance(above, Instance):
            above = above._replace(bindings=above.bindings + t.associated_types(trait))
        yield above


def _written_bounds(ev: ObjectSemantics, atom: Atom) -> Iterator[Atom]:
    if isinstance(atom, Parameter):
        yield from declared_bounds(ev, atom.definition)
    elif parts := t.shaped(atom, t.PROJECTION):
        if projection := Projection.of(parts):
            yield from _bounds_in_trait(ev, projection)
    else:
        yield from _flattened((atom,))
    yield from _assumed_bounds(ev, atom)


def _bounds_in_trait(ev: ObjectSemantics, projection: Projection) -> Value:
    """The `Display` of a trait's `type Item: Display`."""
    trait = projection.trait
    known = {**dict(trait.bindings), implementer(ev, trait.definition): projection.subject}
    alias = one(entry(ev, trait.definition, projection.name))
    if not isinstance(alias, v.Variable):
        return ()
    return instantiated(ev, tuple(declared_bounds(ev, alias.definition)), known)


def _assumed_bounds(ev: ObjectSemantics, atom: Atom) -> Iterator[Atom]:
    """The `Display` of `where I::Item: Display`, which is listed under the parameter `I`."""
    root = atom
    while parts := t.shaped(root, t.PROJECTION):
        root = one(parts[0])
    if not isinstance(root, Parameter):
        return
    unit = root.definition.unit
    for term in names.listed(ev, unit, root.definition.key, r.ASSUMED):
        clause = unit.term(term, terms.Assumed)
        # Evaluating `I::Item` asks for the bounds of `I`, which must not evaluate it in turn.
        if clause.is_parameter == (root is atom) and ev.value(unit, clause.subject) == (atom,):
            yield from _flattened(ev.value(unit, clause.bounds))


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


def _crates_of(ev: ObjectSemantics, atom: Atom, depth: int = 2) -> Iterator[str]:
    """Those that may have an impl for it: `&T` and `Box<T>` count as `T`'s."""
    if isinstance(atom, Instance):
        yield names.crate_of(ev, atom.definition.unit)
    if depth and (isinstance(atom, Composite) or t.standard(atom)):
        for value in t.inner(atom)[:1]:
            yield from _crates_of(ev, one(value), depth - 1)


def witnesses(ev: ObjectSemantics, atom: Atom, trait: Instance, home: str = "") -> list[Witness]:
    """`Vec<Cart>` has `Clone` by `impl<T: Clone> Clone for Vec<T>`, as `Cart` does by a derive.

    `home` is the crate that asks, which may have an impl for arguments that are not known yet.
    """
    if type(atom) is Unknown:
        return []
    return ev.get(ev.memos, (atom, trait, home, "has"), [], _witnesses, ev, atom, trait, home)


def _witnesses(ev: ObjectSemantics, atom: Atom, trait: Instance, home: str) -> list[Witness]:
    wanted = trait.definition
    assumed = [
        Witness((atom,), bound)
        for bound in bounds(ev, atom)
        if isinstance(bound, Instance) and bound.definition.is_same(wanted)
    ]
    if assumed:
        return assumed
    found = []
    if _derives(ev, atom, wanted):
        found.append(Witness((atom,), applied(ev, wanted, (atom,))))
    for impl in _impls_to_try(ev, atom, trait, home):
        if witness := _by_impl(ev, impl, atom, trait):
            found.append(witness)
    if found or not isinstance(atom, Instance):
        return found
    macro = next(macros.writers(ev, atom.definition, wanted), None)
    return [Witness((atom,), trait, macro=macro)] if macro else []


def _impls_to_try(ev: ObjectSemantics, atom: Atom, trait: Instance, home: str) -> Iterator[Def]:
    """By the orphan rule, an impl is in the crate of its trait, or of a type that it mentions."""
    crates = [names.crate_of(ev, trait.definition.unit)]
    for mentioned in (atom, *map(one, t.inner(trait))):
        crates += _crates_of(ev, mentioned)
    if home:
        crates.append(home)
    head = t.head(atom)
    for crate in dict.fromkeys(crates):
        by_head = impls(ev, crate, r.IMPL_SPACE + trait.definition.fact.name)
        if head and head in by_head:
            yield from impl_sieve.passing(ev, by_head[head], atom, trait)
        yield from by_head.get("", ())  # those for any `T`


def _derives(ev: ObjectSemantics, atom: Atom, trait: Def) -> bool:
    if not isinstance(atom, Instance):
        return False
    derives = macros.derives(ev, atom.definition)
    return any(isinstance(derive, Class) and derive.definition is trait for derive in derives)


def _by_impl(ev: ObjectSemantics, impl: Def, atom: Atom, trait: Instance) -> Witness | None:
    headers = entry(ev, impl, r.TRAIT)
    header = next((each for each in headers if t.head(each) == trait.definition.id), None)
    if not isinstance(header, Instance):
        return None
    pattern = entry(ev, impl, r.SELF_TYPE)
    implemented = generics.substitute((header,), {implementer(ev, header.definition): pattern})
    solution: Solution = {}
    verdict = t.match(pattern, (atom,), solution)
    for written, given in zip(t.inner(one(implemented)), t.inner(trait), strict=False):
        if verdict and type(one(given)) is not Unknown:
            verdict = min(verdict, t.match(written, given, solution))
    if verdict:
        verdict = min(verdict, satisfied(ev, impl, solution))
    if verdict is NO:
        return None
    refined = one(instantiated(ev, implemented, solution))
    assert isinstance(refined, Instance)
    subject = t.merged((atom,), instantiated(ev, pattern, solution))
    return Witness(subject, refined, impl, tuple(solution.items()), is_sure=verdict is YES)


def satisfied(ev: ObjectSemantics, impl: Def, solution: Solution) -> Verdict:
    """Whether the bounds of an impl's parameters hold. They may solve some that are still open."""
    verdict = YES
    for parameter in generics.parameters(ev, impl):
        for bound in declared_bounds(ev, parameter):
            verdict = min(verdict, constrain(ev, parameter, bound, solution))
            if not verdict:
                return NO
    return verdict


def constrain(ev: ObjectSemantics, parameter: Def, bound: Atom, solution: Solution) -> Verdict:
    """Checks one of a parameter's bounds, and keeps what that shows of the parameter."""
    verdict, refined = holds(ev, solution.get(parameter, UNKNOWN), bound, solution)
    solution[parameter] = refined
    return verdict


def holds(
    ev: ObjectSemantics, subject: Value, bound: Atom, solution: Solution
) -> tuple[Verdict, Value]:
    """`Vec<u8>` has the bound `IntoIterator<Item = T>`, which also solves `T`.

    Gives the verdict, and the subject with any part of it that the bound tells.
    """
    atom = one(v.trimmed(subject, t.MAX_NESTING))
    if t.shaped(bound, v.CALLABLE):
        return _is_callable_as(ev, atom, bound, solution), subject
    if not isinstance(bound, Instance):
        return YES if bound in bounds(ev, atom) else MAYBE, subject
    trait = bound.definition
    if trait.unit.is_prelude and trait.fact.name in _AUTOMATIC:
        return YES, subject
    known = {**solution, implementer(ev, trait): subject}
    written = [argument for _, argument in t.trait_arguments(bound)]
    arguments = [v.trimmed(instantiated(ev, each, known), t.MAX_NESTING) for each in written]
    wanted = applied(ev, trait, *arguments)
    found = witnesses(ev, atom, wanted)
    if not found:
        return NO if _would_be_seen(atom, trait) else MAYBE, subject
    if len(found) == 1:
        subject = t.merged(subject, found[0].subject)
        for ours, theirs in zip(written, t.inner(found[0].trait), strict=False):
            t.match(ours, theirs, solution)
    verdict = YES if any(witness.is_sure for witness in found) else MAYBE
    for alias, ours in t.associated_types(bound):
        name = f.TYPE_SPACE + alias.fact.name
        owner = owner_of(ev, subject, wanted, name)
        theirs = projected(ev, subject, owner, name) if owner else UNKNOWN
        agrees = t.match(ours, theirs, solution)
        if agrees is NO and t.is_abstract(one(ours)):
            agrees = MAYBE
        verdict = min(verdict, agrees)
    return verdict, subject


def _is_callable_as(ev: ObjectSemantics, atom: Atom, bound: Atom, solution: Solution) -> Verdict:
    if given := signature_of(ev, atom):
        t.match((bound,), (given,), solution)
        return YES
    return NO if isinstance(atom, (Instance, Composite)) else MAYBE


def _would_be_seen(atom: Atom, trait: Def) -> bool:
    """Whether, if the type had the trait, we would have found how."""
    if type(atom) is Unknown:
        return False
    if not trait.unit.is_prelude:
        return not isinstance(atom, External) or trait.unit.place.origin == OWN
    name = trait.fact.name
    if name in BLANKET or isinstance(atom, External):
        return False
    if name in _LISTED:
        return True
    if isinstance(atom, Instance) and not atom.definition.unit.is_prelude:
        # A macro that we cannot expand may write any impl, and one often writes `Error`.
        return not atom.definition.fact.flags & r.IS_OPEN and name != "Error"
    return type(atom) is Parameter


def owner_of(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> Instance | None:
    """The trait, or the supertrait, that declares a member."""
    if entry(ev, trait.definition, name):
        return trait
    for above in bounds(ev, trait):
        if isinstance(above, Instance) and entry(ev, above.definition, name):
            # Its bounds were worked out with the trait itself standing for `Self`.
            arguments = [subject if each == (trait,) else each for each in t.inner(above)]
            return applied(ev, above.definition, *arguments)
    return None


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
