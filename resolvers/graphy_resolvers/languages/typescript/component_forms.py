"""Evaluates the forms of term that components add, and the names that no scope of a file has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript import terms
from graphy_resolvers.binding import evidence, modules, reasons, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import NOTHING, Atom, Class, External, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import ambient, libraries, project_scope, reactivity
from graphy_resolvers.languages.typescript.atoms import is_found
from graphy_resolvers.languages.typescript.component_members import is_component

AUTO_IMPORT = "auto-import"
PROPERTY = "global-property"  # the scope of what `app.config.globalProperties` is given

_UNDEFINED: Value = (v.Unknown(reasons.UNDEFINED),)
_OF_ROUTER = ("RouterLink", "RouterView")
_HOLDERS_OF_PROVIDED = ("NuxtApp", "_NuxtApp", "UseContextReturn", "Context")


def _global(ev: ObjectSemantics, unit: Unit, term: f.Global) -> Value:
    name = term.name
    if found := libraries.compiler_name(unit, name):
        return found
    return auto_imported(ev, unit, name) or modules.global_name(ev, unit, name)


def auto_imported(ev: ObjectSemantics, unit: Unit, name: str) -> Value:
    scope = project_scope.scope_of(ev, unit)
    return project_scope.auto_imported(ev, scope, name) if scope else NOTHING


def _unwrapped(ev: ObjectSemantics, unit: Unit, term: terms.Unwrapped) -> Value:
    return reactivity.as_read(ev, ev.denoted(unit, term.subject))


def _stored(ev: ObjectSemantics, unit: Unit, term: terms.Stored) -> Value:
    return reactivity.stored(ev, ev.denoted(unit, term.store))


def _of_component(ev: ObjectSemantics, unit: Unit, term: terms.OfComponent) -> Value:
    found = []
    for atom in ev.value(unit, term.component):
        if not isinstance(atom, Class) or not is_component(atom):
            found.append(v.UNKNOWN)
        elif term.slot:
            shown = atom.definition
            props = ev.entry(shown.unit, shown.key, t.SLOT + term.slot)
            found.append(ev.value(shown.unit, props) if props else v.UNKNOWN)
        else:
            found.append(ev.instances((atom,)))
    return v.union(found) or v.UNKNOWN


def _in_template(ev: ObjectSemantics, unit: Unit, term: terms.InTemplate) -> Value:
    name = term.name
    if is_found(found := ev.member(ev.value(unit, term.instance), name)):
        return found
    if name.startswith("$") and (found := _provided(ev, unit, name)):
        return found
    found = _global(ev, unit, f.Global(name))
    if name.startswith("$") and not v.is_known(found):  # such as `$t`, which a library adds
        return (External(f"vue.{name}", reasons.FRAMEWORK, is_opaque=True),)
    return reactivity.as_read(ev, found)


def provided_member(ev: ObjectSemantics, asker: Unit, receivers: Value, name: str) -> Value:
    """`this.$api` or `useNuxtApp().$api`, which a plugin may supply."""
    return _provided(ev, asker, name) if any(map(_takes_provided, receivers)) else NOTHING


def _takes_provided(atom: Atom) -> bool:
    if isinstance(atom, v.Composite) and atom.shape == v.BOTH:
        return any(map(_takes_provided, v.union(atom.parts)))
    if not isinstance(atom, Instance):
        return False
    definition = atom.definition
    is_nuxts = definition.unit.place.origin != OWN and definition.fact.name in _HOLDERS_OF_PROVIDED
    return is_nuxts or is_component(atom)


def _provided(ev: ObjectSemantics, unit: Unit, name: str) -> Value:
    scope = project_scope.scope_of(ev, unit)
    if scope and (found := project_scope.provided(ev, scope, name)):
        return found
    return _by_rules(ev, unit, PROPERTY, name)


def _by_rules(ev: ObjectSemantics, unit: Unit, kind: str, name: str) -> Value:
    found = rulebook.of_file(ev, unit).provided(ev, unit, f.Provided(kind, name))
    return found if v.is_known(found) else NOTHING


def _registered(ev: ObjectSemantics, unit: Unit, term: terms.Registered) -> Value:
    scope = project_scope.scope_of(ev, unit)
    if scope and (found := project_scope.registered(ev, scope, term.kind, term.name)):
        return found
    if found := _by_rules(ev, unit, term.kind, term.name):
        return found
    if term.kind == t.ELEMENT:  # every class of the repo's with a selector is known
        return (External(f"<{term.name}>", reasons.FRAMEWORK, is_opaque=True),)
    if term.kind != t.COMPONENT:
        return _UNDEFINED
    if term.name in _OF_ROUTER:
        return (External(f"vue-router.{term.name}", reasons.FRAMEWORK),)
    return next(filter(v.is_known, _declared_globally(ev, term.name)), _UNDEFINED)


def _declared_globally(ev: ObjectSemantics, name: str) -> Iterator[Value]:
    """In `declare module "vue" { interface GlobalComponents { Card: typeof Card } }`."""
    for package in ("vue", "@vue/runtime-core"):
        for scope in ambient.declared(ev, t.AMBIENT + package):
            listed = ev.instances(ev.member((scope,), f.TYPE_SPACE + "GlobalComponents"))
            if is_found(found := ev.member(listed, name)):
                held = ev.held(found)
                yield held if any(map(is_component, held)) else found


def _bound(ev: ObjectSemantics, unit: Unit, term: terms.Bound) -> Value:
    holders = [a for each in term.holders for a in ev.value(unit, each) if isinstance(a, Instance)]
    found = [members.find(ev, each.definition, t.BOUND + term.name).value for each in holders]
    return v.union(found)


def _components_of(ev: ObjectSemantics, unit: Unit, term: terms.ComponentsOf) -> Value:
    loaded = ev.value(unit, term.module)
    components: list[Value] = [
        ev.denoted(file, default)
        for module in loaded
        if isinstance(module, v.ModuleValue)
        for key in ev.module(module.key).files
        if key.endswith(t.COMPONENT_SUFFIXES) and (file := ev.unit(key))
        if (default := ev.entry(file, f.TOP, "default")) is not None
    ]
    components = [each for each in components if all(isinstance(atom, Class) for atom in each)]
    if len(components) == 1 and len(loaded) == 1:
        return components[0]
    return (v.Composite(v.EACH, tuple(components)),) if components else NOTHING


def rule_of(ev: ObjectSemantics, unit: Unit, index: int) -> str:
    """What `adj.rule` says of an edge that one of these terms made."""
    match unit.terms[index]:
        case terms.Unwrapped(subject=inner) | terms.Stored(store=inner):
            return evidence.of_term(ev, unit, inner)
        case terms.InTemplate(name=name, instance=instance):
            is_member = is_found(ev.member(ev.value(unit, instance), name))
            return "self" if is_member else AUTO_IMPORT
        case terms.Registered(kind=kind):
            return kind
        case terms.Bound():
            return "binding"
        case terms.ComponentsOf():
            return "lazy"
    return "value"


FORMS: Mapping[type[f.Term], Form] = {
    f.Global: _global,
    terms.Unwrapped: _unwrapped,
    terms.Stored: _stored,
    terms.OfComponent: _of_component,
    terms.InTemplate: _in_template,
    terms.Registered: _registered,
    terms.Bound: _bound,
    terms.ComponentsOf: _components_of,
}
