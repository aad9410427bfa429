"""The members that a component's instance has besides its methods: props, data and mixins."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Atom, Class, Function, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import YES
from graphy_resolvers.languages.typescript import fitting, reactivity
from graphy_resolvers.languages.typescript.atoms import is_found

_MAX_DEPTH = 4  # of mixins in mixins
_OF_UNKNOWN_VALUE = v.standing_for(NOTHING, v.UNKNOWN)  # it is there, and hides any global


def is_component(atom: Atom) -> bool:
    return isinstance(atom, Class | Instance) and bool(atom.definition.fact.flags & t.IS_COMPONENT)


def member(ev: ObjectSemantics, component: Def, name: str) -> Value | None:
    unit = component.unit
    for term in _listed(ev, component, t.STATE):
        state = ev.value(unit, term)
        if is_found(found := ev.member(state, name)):
            return reactivity.as_read(ev, found)
        if any(fitting.has_member(ev, atom, name) is YES for atom in state):
            return _OF_UNKNOWN_VALUE
    for term in reversed(_listed(ev, component, t.MIXINS)):
        for mixin in _options(ev, ev.denoted(unit, term)):
            if found := _of_mixin(ev, mixin, name, _MAX_DEPTH):
                return found
    return None


def _listed(ev: ObjectSemantics, component: Def, entry: str) -> tuple[int, ...]:
    term = ev.entry(component.unit, component.key, entry)
    return () if term is None else component.unit.term(term, f.Tuple).items


def _options(ev: ObjectSemantics, denoted: Value) -> Iterator[Atom]:
    """Of `const shared = defineComponent({ ... })`, the object that is passed."""
    for atom in denoted:
        if isinstance(atom, v.Variable):
            unit = atom.definition.unit
            made = unit.terms[ev.body(atom.definition).value]
            if isinstance(made, f.Call) and made.arguments:
                yield from ev.value(unit, made.arguments[-1])
        yield from ev.held((atom,))


def _of_mixin(ev: ObjectSemantics, mixin: Atom, name: str, depth: int) -> Value:
    if isinstance(mixin, Class):
        found = ev.member(ev.instances((mixin,)), name)
        return found if is_found(found) else NOTHING
    if not isinstance(mixin, Instance) or not depth:
        return NOTHING

    def option(key: str) -> Value:
        return ev.held(ev.member((mixin,), key))

    getters = tuple([a for a in ev.member(option("computed"), name) if isinstance(a, Function)])
    if getters:
        return v.standing_for(getters, calls.result(ev, getters, ANY_ARGUMENTS))
    givers = tuple([a for a in (*option("setup"), *option("data")) if isinstance(a, Function)])
    for holder in (*option("methods"), *calls.result(ev, givers, ANY_ARGUMENTS)):
        if is_found(found := ev.member((holder,), name)):
            return reactivity.as_read(ev, found)
    inner = v.union([option("extends"), *[ev.element(each, None) for each in option("mixins")]])
    return next(filter(None, (_of_mixin(ev, each, name, depth - 1) for each in inner)), NOTHING)
