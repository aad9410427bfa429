"""Tests that tell the arms of a union apart.

For a `Circle | Square`, `shape.kind === "circle"` evaluates to a split: `Circle` where the test
held, and `Square` where it failed. An arm of which we cannot tell is on both sides.
"""

from __future__ import annotations

from collections.abc import Callable

from graphy_producers import typescript as t
from graphy_producers.typescript import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Composite, Literal, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict
from graphy_resolvers.languages.typescript import fitting

_FALSY = (t.FALSE, "", 0)
_CLASS_OF_PRIMITIVE = {"string": "String", "number": "Number", "boolean": "Boolean"}


def has_value(ev: ObjectSemantics, unit: Unit, term: terms.HasValue) -> Value:
    subject, tag = ev.value(unit, term.subject), ev.value(unit, term.value)

    def passes(arm: Atom) -> Verdict:
        if len(tag) != 1 or not isinstance(tag[0], Literal):
            return MAYBE
        return _by_literals(ev, arm, term.member, lambda literal: literal == tag[0])

    return _split(subject, passes)


def has_member(ev: ObjectSemantics, unit: Unit, term: terms.HasMember) -> Value:
    def passes(arm: Atom) -> Verdict:
        verdict = fitting.has_member(ev, arm, term.member)
        if verdict is YES and fitting.may_be_absent(ev.member((arm,), term.member)):
            return MAYBE
        return verdict

    return _split(ev.value(unit, term.subject), passes)


def is_truthy(ev: ObjectSemantics, unit: Unit, term: terms.IsTruthy) -> Value:
    def passes(arm: Atom) -> Verdict:
        return _by_literals(ev, arm, term.member, lambda literal: literal.value not in _FALSY)

    return _split(ev.value(unit, term.subject), passes)


def has_type_name(ev: ObjectSemantics, unit: Unit, term: terms.HasTypeName) -> Value:
    def passes(arm: Atom) -> Verdict:
        found = fitting.type_name(ev, arm)
        return Verdict.of(found == term.type_name) if found else MAYBE

    subject = ev.value(unit, term.subject)
    primitive = _CLASS_OF_PRIMITIVE.get(term.type_name)
    return _split(subject, passes, proven=ev.builtin(primitive) if primitive else v.NOTHING)


def _split(subject: Value, passes: Callable[[Atom], Verdict], proven: Value = v.NOTHING) -> Value:
    """`proven` is what the subject is if the test held, whatever it was before."""
    held: list[Atom] = []
    failed: list[Atom] = []
    if len(subject) > 1:
        for arm in subject:
            verdict = passes(arm)
            if verdict is not NO:
                held.append(arm)
            if verdict is not YES:
                failed.append(arm)
    return (Composite(v.SPLIT, (proven or tuple(held) or subject, tuple(failed) or subject)),)


def _by_literals(
    ev: ObjectSemantics, arm: Atom, member: str, passes: Callable[[Literal], bool]
) -> Verdict:
    """The verdict on which all of the member's values agree."""
    values = ev.held(ev.member((arm,), member))
    if not values:
        return NO
    verdicts = {Verdict.of(passes(each)) if isinstance(each, Literal) else MAYBE for each in values}
    return verdicts.pop() if len(verdicts) == 1 else MAYBE
