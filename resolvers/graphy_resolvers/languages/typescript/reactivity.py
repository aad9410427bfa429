"""The values that stand for others: Vue's refs, Pinia's stores and Svelte's stores.

Vue unwraps a ref in a template, and wherever it is a member of a reactive object. So a ref here has
all the members of its value besides its own `value`, and no rule need tell those places apart.
"""

from __future__ import annotations

from graphy_producers.ids import package_of
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import RING
from graphy_resolvers.binding.values import UNKNOWN, Atom, Function, Instance, Value
from graphy_resolvers.kits import calls, expectations, members
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_found

_REF, _REFS, _STORE = "$vue.Ref", "$vue.Refs", "$pinia.Store"
_VUE_PACKAGES = ("@vue/reactivity", "vue", "@vue/composition-api")
_MAX_DEPTH = 3


def is_ref(ev: ObjectSemantics, atom: Atom) -> bool:
    if not isinstance(atom, Instance) or not atom.bindings:
        return False
    if atom.definition.unit.is_prelude:
        return atom.definition.fact.path == _REF
    if "Ref" not in atom.definition.fact.name or atom.definition.unit.place.origin != RING:
        return False
    lineage = [each.definition for each in members.lineage(ev, atom.definition) if each.definition]
    return any(
        each.fact.name == "Ref" and package_of(each.unit.place.corpus) in _VUE_PACKAGES
        for each in lineage
    )


def unwrapped(ev: ObjectSemantics, value: Value, depth: int = _MAX_DEPTH) -> Value:
    if not any(is_ref(ev, atom) for atom in value):
        return value
    inner = [_content(ev, atom) if is_ref(ev, atom) else (atom,) for atom in value]
    return unwrapped(ev, v.union(inner), depth - 1) if depth else UNKNOWN


def _content(ev: ObjectSemantics, ref: Atom) -> Value:
    """Every kind of ref has it as its first type argument."""
    assert isinstance(ref, Instance)
    (_, content), *_ = ref.bindings
    return ev.held(content)


def as_read(ev: ObjectSemantics, denoted: Value) -> Value:
    """What a name denotes, where reading it unwraps a ref."""
    held = ev.held(denoted)
    content = unwrapped(ev, held)
    return denoted if content is held else v.standing_for(denoted, content or UNKNOWN)


def member(ev: ObjectSemantics, atom: Instance, name: str) -> Value | None:
    """None for an object that is none of these wrappers."""
    path = builtin_name(atom)
    arguments = [ev.held(argument) for _, argument in atom.bindings] if "$" in path else []
    if path == _REFS and arguments:
        found = ev.member(arguments[0], name)
        content = unwrapped(ev, ev.held(found))
        return v.standing_for(found, ev.builtin(_REF, content)) if is_found(found) else found
    if path == _STORE and arguments and not name.startswith("$"):
        return _of_store(ev, arguments[0], arguments[-1], name)
    if name != "value" and is_ref(ev, atom):
        return ev.member(unwrapped(ev, (atom,)) or UNKNOWN, name)
    return None


def _of_store(ev: ObjectSemantics, own: Value, getters: Value, name: str) -> Value:
    found = ev.member(getters, name)
    if getter := tuple([a for a in found if isinstance(a, Function) and a.definition.id]):
        return v.standing_for(getter, calls.result(ev, getter, ANY_ARGUMENTS))
    return as_read(ev, ev.member(own, name))


def stored(ev: ObjectSemantics, store: Value) -> Value:
    """Anything with a `subscribe` is a store to Svelte. It holds what that passes on."""
    subscribes = ev.held(ev.member(ev.held(store), "subscribe"))
    subscribers = v.union([expectations.parameter_of(ev, each, 0) or () for each in subscribes])
    passed = v.union([expectations.parameter_of(ev, each, 0) or () for each in subscribers])
    return v.standing_for(store, ev.held(passed) or UNKNOWN)
