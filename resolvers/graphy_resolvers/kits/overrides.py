"""Which members override which. Walks follow these edges, so a new subclass rebinds no caller.

If `C` extends `B`, `B` extends `A`, and all three have `run`, then `C.run` overrides `B.run`, and
`B.run` overrides `A.run`. Only the nearest gets an edge.
"""

from __future__ import annotations

from collections.abc import Iterator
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
    ancestors = [each.definition for each in members.lineage(ev, cls)[1:] if each.definition]
    ancestors = [each for each in ancestors if not each.unit.is_prelude and not each.is_same(cls)]
    for name in ev.names(cls.unit, cls.key):
        owners = [each for each in ancestors if ev.entry(each.unit, each.key, name) is not None]
        if owners and not name.startswith(_UNNAMED):
            yield from _to_nearest(ev, cls, cls, name, owners, _Rule.INHERITANCE)
    if len(cls.fact.bases) > 1:
        yield from _by_mixins(ev, cls, ancestors)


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
            for target in targets(ev, ev.member((expected,), name)):
                yield from (
                    _edge(each, target, _Rule.LITERAL) for each in sources if each != target
                )


def _own_functions(ev: ObjectSemantics, literal: Def, name: str) -> list[str]:
    term = ev.entry(literal.unit, literal.key, name)
    if term is None or type(literal.unit.terms[term]) is not f.Defined:
        return []
    functions = [atom for atom in ev.denoted(literal.unit, term) if isinstance(atom, Function)]
    return targets(ev, tuple(functions))


def _by_mixins(ev: ObjectSemantics, cls: Def, ancestors: list[Def]) -> Iterator[Derived]:
    """In `class C(Mixin, Base)`, the mixin's member takes the calls meant for the base's."""
    owners: dict[str, list[Def]] = {}
    for each in ancestors:
        for name in ev.names(each.unit, each.key):
            owners.setdefault(name, []).append(each)
    for name, namesakes in owners.items():
        for at, first in enumerate(ev.contributing(namesakes)):
            unrelated = [
                each for each in namesakes[at + 1 :] if not members.ancestor(ev, first, each)
            ]
            if unrelated and not name.startswith(_UNNAMED):
                yield from _to_nearest(ev, cls, first, name, unrelated, _Rule.MIXIN)


def _to_nearest(
    ev: ObjectSemantics, cls: Def, owner: Def, name: str, bases: list[Def], rule: _Rule
) -> Iterator[Derived]:
    """From the owner's members of this name to those that they replace in the nearest bases."""
    for source in _members(ev, cls, owner, name):
        replaced: dict[Def, list[Member]] = {}
        for base in bases:
            for target in _members(ev, cls, base, name):
                if ev.replaces(source, target):
                    replaced.setdefault(base, []).append(target)
        for base, in_base in replaced.items():
            if any(other is not base and members.ancestor(ev, other, base) for other in replaced):
                continue  # a nearer base has it
            for target in in_base:
                if target.definition.id != source.definition.id:
                    yield _edge(source.definition.id, target.definition.id, rule)


def _members(ev: ObjectSemantics, cls: Def, owner: Def, name: str) -> list[Member]:
    """With the type arguments that `cls` gives their owner, which it may do more than once."""
    term = ev.entry(owner.unit, owner.key, name)
    given = [each.bindings for each in members.lineage(ev, cls) if each.definition is owner]
    if term is None:
        return []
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
