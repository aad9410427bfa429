"""Which members override which. Walks follow these edges, so a new subclass rebinds no caller.

If `C` extends `B`, `B` extends `A`, and all three have `run`, then `C.run` overrides `B.run`, and
`B.run` overrides `A.run`. Only the nearest gets an edge.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding.outcomes import targets
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import Class, Composite, Function, Instance, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members

if TYPE_CHECKING:
    from graphy_resolvers.kits.objects import ObjectSemantics

Member = Function | Variable | Class
_UNNAMED = "<"  # how the names of call signatures, constructors and the like begin


class _Rule(StrEnum):
    INHERITANCE = "inheritance"
    LITERAL = "literal"
    MIXIN = "mixin"


def _edge(source: str, target: str, rule: _Rule) -> Derived:
    return Derived(source, target, f.OVERRIDES, rule.value, is_sure=rule is not _Rule.MIXIN)


def of_class(ev: ObjectSemantics, cls: Def) -> Iterator[Derived]:
    if not cls.id and not cls.fact.flags & f.IS_PART:
        yield from _of_literal(ev, cls)
        return
    order = _above(ev, cls)
    bases = _with_source(order)
    for name in ev.names(cls.unit, cls.key):
        if not name.startswith(_UNNAMED):
            if members.is_long(order):
                bases = _with_source(members.searched(ev, order, name))
            yield from _to_nearest(ev, cls, cls, name, bases, _Rule.INHERITANCE)
    if len(cls.fact.bases) > 1:
        yield from _by_mixins(ev, cls, order)


def _above(ev: ObjectSemantics, cls: Def) -> list[members.Ancestor]:
    """Its lineage, without its own parts."""
    key = members.key_of(cls)
    return [each for each in members.lineage(ev, cls) if each.key != key]


def _with_source(order: Sequence[members.Ancestor]) -> list[Def]:
    return [cls for each in order if (cls := each.definition) and not cls.unit.is_prelude]


def _of_literal(ev: ObjectSemantics, literal: Def) -> Iterator[Derived]:
    """In `const job: Task = { run() {} }`, the literal's `run` implements `Task.run`."""
    unit = literal.unit
    names = [name for name in ev.names(unit, literal.key) if not name.startswith(_UNNAMED)]
    functions = {name: found for name in names if (found := _own_functions(ev, literal, name))}
    if not functions:
        return
    for expected in ev.value(unit, ev.body(literal).value):
        if not isinstance(expected, (Instance, Composite)):
            continue
        for name, sources in functions.items():
            for target in targets(ev.member((expected,), name)):
                yield from (
                    _edge(each, target, _Rule.LITERAL) for each in sources if each != target
                )


def _own_functions(ev: ObjectSemantics, literal: Def, name: str) -> list[str]:
    term = ev.entry(literal.unit, literal.key, name)
    if term is None or type(literal.unit.terms[term]) is not f.Defined:
        return []
    functions = [atom for atom in ev.denoted(literal.unit, term) if isinstance(atom, Function)]
    return targets(tuple(functions))


def _by_mixins(ev: ObjectSemantics, cls: Def, order: list[members.Ancestor]) -> Iterator[Derived]:
    """In `class C(Mixin, Base)`, the mixin's member takes the calls meant for the base's."""
    for name in sorted(_mixed_names(ev, cls)):
        namesakes = _owners(ev, order, name)
        for at, first in enumerate(ev.contributing(namesakes)):
            if unrelated := _not_above(ev, first, namesakes[at + 1 :]):
                yield from _to_nearest(ev, cls, first, name, unrelated, _Rule.MIXIN)


def _mixed_names(ev: ObjectSemantics, cls: Def) -> frozenset[str]:
    """Those that it may inherit from two ancestors, of which neither derives from the other."""
    return ev.get(cls.memos, ("mixed names",), frozenset(), _find_mixed_names, ev, cls)


def _find_mixed_names(ev: ObjectSemantics, cls: Def) -> frozenset[str]:
    """The nearest ancestor's, and any that the others bring to meet a namesake."""
    order = _above(ev, cls)
    ancestors = _with_source(order)
    if len(ancestors) < 2:
        return frozenset()
    nearest, *further = ancestors
    brought = {
        name for each in _not_above(ev, nearest, further) for name in ev.names(each.unit, each.key)
    }
    named = [name for name in brought if not name.startswith(_UNNAMED)]
    for name in named:
        ev.watch_name(name)
    with_source = set(ancestors)
    counts = Counter(
        name
        for each in order
        if each.definition in with_source
        for name in brought.intersection(each.names)
    )
    mixed = _mixed_names(ev, nearest).union(name for name in named if counts[name] > 1)
    if members.is_long(order):
        ev.pack_reads()
    return mixed


def _owners(ev: ObjectSemantics, order: list[members.Ancestor], name: str) -> list[Def]:
    ancestors = _with_source(members.searched(ev, order, name))
    return [each for each in ancestors if ev.entry(each.unit, each.key, name) is not None]


def _not_above(ev: ObjectSemantics, cls: Def, others: list[Def]) -> list[Def]:
    """Those that are neither the class nor an ancestor of it."""
    keys = members.ancestor_keys(ev, cls)
    return [each for each in others if (each.id or each) not in keys]


def _to_nearest(
    ev: ObjectSemantics, cls: Def, owner: Def, name: str, bases: list[Def], rule: _Rule
) -> Iterator[Derived]:
    """From the owner's members of this name to those that they replace in the nearest bases."""
    bases = _from_first_owner(ev, bases, name)
    if not bases:
        return
    rivals: dict[Def, Callable[[Member], Sequence[Member]]] = {}
    for source in _members(ev, cls, owner, name):
        replaced: dict[Def, list[Member]] = {}
        pending = bases
        while pending:
            base, *pending = pending
            if base not in rivals:
                rivals[base] = ev.rivals_among(_members(ev, cls, base, name))
            if in_base := [each for each in rivals[base](source) if ev.replaces(source, each)]:
                replaced[base] = in_base
                parts = [each for each in pending if each.id == base.id != ""]
                pending = [*parts, *_not_above(ev, base, pending)] if pending else []
        for base, in_base in replaced.items():
            if any(other is not base and members.ancestor(ev, other, base) for other in replaced):
                continue  # a nearer base has it
            for target in in_base:
                if target.definition.id != source.definition.id:
                    yield _edge(source.definition.id, target.definition.id, rule)


def _from_first_owner(ev: ObjectSemantics, bases: list[Def], name: str) -> list[Def]:
    for position, base in enumerate(bases):
        if ev.entry(base.unit, base.key, name) is not None:
            return bases[position:]
    return []


def _members(ev: ObjectSemantics, cls: Def, owner: Def, name: str) -> list[Member]:
    """With the type arguments that `cls` gives their owner, which it may do more than once."""
    term = ev.entry(owner.unit, owner.key, name)
    if term is None:
        return []
    given = [each.bindings for each in members.lineage(ev, cls) if each.definition is owner]
    declared = [atom for atom in ev.denoted(owner.unit, term) if isinstance(atom, Member)]
    overridable = [member for member in declared if _is_overridable(member)]
    if not given:
        given = [()]
    return [member._replace(bindings=bindings) for bindings in given for member in overridable]


def _is_overridable(member: Member) -> bool:
    definition = member.definition
    if not definition.id or definition.unit.is_prelude:
        return False
    # A constructor replaces its base's for no caller: each call names the class that it builds.
    return not (isinstance(member, Function) and definition.fact.flags & f.CONSTRUCTOR)
