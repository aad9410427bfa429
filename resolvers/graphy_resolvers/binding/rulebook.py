"""The rules of the frameworks that a repo uses, and when each of them runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import (
    bridges,
    frameworks_in_use,
    qualified_names,
    route_rows,
    table_rules,
)
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.qualified_names import Identity
from graphy_resolvers.binding.routes import as_served
from graphy_resolvers.binding.rule_call import Call, CallTerm
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.served import Served
from graphy_resolvers.binding.values import UNKNOWN, Atom, External, Unknown, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.file_rows import FileRows
    from graphy_resolvers.binding.rules import Gives, OnCall, Returns, Rules
    from graphy_resolvers.binding.semantics import Semantics

_APPLYING = (f.CALLS, f.DECORATES, f.INHERITS)  # a Go struct gives a tag to what it embeds


class Supply(NamedTuple):
    value: Value
    rule: str


class _ResultRules(NamedTuple):
    """Those that may apply to one callee."""

    returns: list[Returns]
    gives: list[Gives]


class Rulebook:
    def __init__(self, rules: Sequence[Rules] = ()) -> None:
        self._calls = [rule for each in rules for rule in each.calls]
        self._decorators = [rule for each in rules for rule in each.decorators]
        self._classes = [rule for each in rules for rule in each.classes]
        self._files = [rule for each in rules for rule in each.files]
        self._parameters = [rule for each in rules for rule in each.parameters]
        self._returns = [rule for each in rules for rule in each.results]
        self._gives = [rule for each in rules for rule in each.gives]
        self._members = [rule for each in rules for rule in each.members]
        self._exports = {rule.name: rule for each in rules for rule in each.exports}
        self._provides = [rule for each in rules for rule in each.provides]
        self._attributes = [rule for each in rules for rule in each.attributes]
        self._generated = [rule for each in rules for rule in each.generated]
        self.callbacks = [rule for each in rules for rule in each.callbacks]
        self.annotations = [rule for each in rules for rule in each.annotations]
        self.routes = [rule for each in rules for rule in each.routes]
        self._routes_of_test = [rule for each in rules for rule in each.routes_of_test]
        self.has_results = bool(self._returns or self._gives)
        self.has_members = bool(self._members or self._exports or self._generated)
        self._results_by_identity: dict[Identity, _ResultRules] = {}
        self._by_identity: dict[Identity, list[OnCall]] = {}

    def add_rows(self, file_rows: FileRows) -> None:
        file = BoundFile(file_rows)
        if self._calls:
            self._apply_to_calls(file)
        if self._decorators:
            self._apply_to_decorators(file)
        if self._classes:
            self._apply_to_classes(file)
        for apply in self._files:
            apply(file)
        if file.unit.place.origin == OWN:
            route_rows.add(file, [*file.ev.routes_in(file.unit), *self.served_by_test(file)])

    def served_by_test(self, file: SourceFile) -> list[Served]:
        """The routes that a test sets up for itself. No other file sees them."""
        if not self._routes_of_test or not file.unit.place.is_test:
            return []
        return file.remembered(Rulebook.served_by_test, [], self._served_by_test, file)

    def _served_by_test(self, file: SourceFile) -> list[Served]:
        found = [route for rule in self._routes_of_test for route in rule(file)]
        return as_served(file.ev, file.unit, [each for each in found if each.home is file.unit])

    def result(self, ev: Semantics, unit: Unit, call: f.Call) -> Value | None:
        """What a rule says that a call gives."""
        callee = ev.denoted(unit, call.callee)
        identity = qualified_names.of_value(ev, callee)
        rules = self._results_for(identity)
        for rule in rules.returns:
            arguments = [ev.value(unit, argument) for argument in call.arguments]
            value = rule.value(SourceFile(ev, unit), ev.held(callee), arguments)
            if value is not None:
                return value
        for giver in rules.gives:
            term = CallTerm(SourceFile(ev, unit), call)
            is_resolved = identity.is_among(giver.names)
            if not is_resolved and term.name not in giver.if_unresolved:
                continue
            value = giver.value(term)
            if value is not None:
                is_sure = is_resolved and not any(type(atom) is Unknown for atom in callee)
                return v.trimmed(value if is_sure else v.union([value, UNKNOWN]))
        return None

    def _results_for(self, identity: Identity) -> _ResultRules:
        found = self._results_by_identity.get(identity)
        if found is None:
            found = self._results_by_identity[identity] = _ResultRules(
                [rule for rule in self._returns if identity.is_among(rule.names)],
                [
                    rule
                    for rule in self._gives
                    if identity.is_among(rule.names) or (identity.is_unknown and rule.if_unresolved)
                ],
            )
        return found

    def member(self, ev: Semantics, unit: Unit, base: Value, name: str, found: Value) -> Value:
        """What `base.name` denotes, where the language alone says `found`."""
        if len(base) != 1:
            each = [self.member(ev, unit, (atom,), name, ev.member((atom,), name)) for atom in base]
            return v.union(each) if any(map(_may_have_more_members, base)) else found
        (atom,) = base
        if (export := self._exports.get(name)) and _is_in_package(ev, atom, export.package):
            held = export.value(SourceFile(ev, unit))
            return v.standing_for(found, held) if held else found
        if self._generated and _may_be_module(atom):
            for exported in self._generated:
                if (value := exported(SourceFile(ev, unit), atom, name, found)) is not None:
                    return value
        if not _may_have_more_members(atom) or any(map(_is_own, found)):
            return found
        given = ev.get(ev.memos, (self, atom, name), None, self._given_member, ev, unit, atom, name)
        return found if given is None else given

    def _given_member(self, ev: Semantics, unit: Unit, atom: Atom, name: str) -> Value | None:
        for rule in self._members:
            if (value := rule.value(SourceFile(ev, unit), atom, name)) is not None:
                return value
        return None

    def passed(self, ev: Semantics, unit: Unit, call: f.Call, position: int) -> Value | None:
        """What a rule says that a call gives a callback as its parameter at this position."""
        callee = unit.terms[call.callee]
        for rule in self.callbacks:
            if isinstance(callee, f.Member) and callee.name in rule.methods:
                value = rule.value(CallTerm(SourceFile(ev, unit), call), position)
                if value is not None:
                    return value
        return None

    def attribute(self, ev: Semantics, variable: v.Variable) -> Value | None:
        for rule in self._attributes:
            if (value := rule(SourceFile(ev, variable.definition.unit), variable)) is not None:
                return value
        return None

    def annotated(self, ev: Semantics, unit: Unit, annotation: int) -> Value | None:
        """The values of a type that a rule knows, also as part of a union. Else None."""
        term = unit.terms[annotation]
        if type(term) is f.Join:
            if all(self.annotated(ev, unit, arm) is None for arm in term.arms if arm < annotation):
                return None
            return v.union([_typed(ev, unit, arm) for arm in term.arms if arm < annotation])
        if type(term) is not f.Apply or not term.arguments:
            return self._through_alias(ev, ev.denoted(unit, annotation))
        identity = qualified_names.of_value(ev, ev.denoted(unit, term.base))
        for rule in self.annotations:
            if identity.is_among(rule.names):
                return rule.value(SourceFile(ev, unit), _typed(ev, unit, term.arguments[0]))
        is_optional = "typing.Optional" in identity.names
        return self.annotated(ev, unit, term.arguments[0]) if is_optional else None

    def _through_alias(self, ev: Semantics, named: Value) -> Value | None:
        """As `Orders = QuerySet[Order]`."""
        if len(named) != 1 or not isinstance(alias := named[0], v.Variable) or not _is_own(alias):
            return None
        unit, meaning = alias.definition.unit, ev.body(alias.definition).value
        if type(unit.terms[meaning]) is not f.Apply:
            return None
        return ev.get(alias.definition.memos, Rulebook, None, self.annotated, ev, unit, meaning)

    def provided(self, ev: Semantics, unit: Unit, term: f.Provided) -> Value:
        rules = [rule for rule in self._provides if rule.scope == term.scope]
        values = [rule.value(SourceFile(ev, unit), term.name) for rule in rules]
        return v.union([value for value in values if value]) or UNKNOWN

    def supplied(self, ev: Semantics, unit: Unit, term: f.Supplied) -> Supply:
        """What a framework passes for a parameter, and by what rule."""
        for supplier in self._parameters:
            function = ev.definition(unit, term.function)
            value = supplier.value(SourceFile(ev, unit), function, term.parameter)
            if value is not None:
                return Supply(value, supplier.rule)
        if not term.passed or unit.place.origin != OWN:
            return Supply(UNKNOWN, "value")
        passed = [atom for atom in ev.value(unit, term.passed) if type(atom) is not Unknown]
        return Supply(v.trimmed(v.distinct([*UNKNOWN, *passed])), "value")

    def _apply_to_calls(self, file: BoundFile) -> None:
        identities: dict[int, Identity] = {}
        previous_calls: set[tuple[int, int]] = set()
        for index, site in enumerate(file.positions.sites):
            if site.edge_type not in _APPLYING or site.flags & f.IMPLICIT:
                continue
            if site.edge_type is f.INHERITS and not site.arguments:
                continue
            identity = identities.get(site.term)
            if identity is None:
                identity = identities[site.term] = file.identity(site.term)
            for rule in self._rules_for(identity):
                is_resolved = identity.is_among(rule.names)
                if not is_resolved and site.name not in rule.if_unresolved:
                    continue
                # A decorator with arguments has two sites: it is called, and it decorates.
                place = (site.line, site.column)
                if site.edge_type is f.CALLS:
                    previous_calls.add(place)
                elif place in previous_calls:
                    continue
                rule.apply(Call(file, index, is_resolved))

    def _apply_to_decorators(self, file: BoundFile) -> None:
        for index, site in enumerate(file.positions.sites):
            if site.edge_type is not f.DECORATES:
                continue
            identity = file.identity(site.term)
            for rule in self._decorators:
                if identity.is_among(rule.names):
                    rule.apply(Call(file, index))
                elif site.name in rule.if_unresolved and _has_no_source(file, site):
                    rule.apply(Call(file, index, is_resolved=False))

    def _rules_for(self, identity: Identity) -> list[OnCall]:
        rules = self._by_identity.get(identity)
        if rules is None:
            rules = self._by_identity[identity] = [
                rule
                for rule in self._calls
                if identity.is_among(rule.names) or (identity.is_unknown and rule.if_unresolved)
            ]
        return rules

    def _apply_to_classes(self, file: BoundFile) -> None:
        for key, fact in file.unit.summary.definitions.items():
            if fact.sort != f.CLASS or not (fact.bases or fact.decorators):
                continue
            cls = file.definition(key)
            identity = qualified_names.of_class(file.ev, cls)
            for rule in self._classes:
                if identity.is_among(rule.names) or (identity.is_unknown and rule.if_unresolved):
                    rule.apply(file, cls)


NO_RULES = Rulebook()


def _typed(ev: Semantics, unit: Unit, annotation: int) -> Value:
    return ev.forms[f.Typed](ev, unit, f.Typed(annotation))


def _may_have_more_members(atom: Atom) -> bool:
    if isinstance(atom, (v.Class, v.Instance)):
        return not atom.definition.unit.is_prelude
    if isinstance(atom, v.Composite):
        return atom.shape == v.HOLDING
    return isinstance(atom, External) and not atom.is_opaque


def _may_be_module(atom: Atom) -> bool:
    if isinstance(atom, External):
        return not atom.is_instance and not atom.is_opaque
    return isinstance(atom, v.ModuleValue)


def _is_own(atom: Atom) -> bool:
    if not isinstance(atom, (v.Function, v.Variable, v.Class)):
        return False
    return atom.definition.unit.place.origin == OWN


def _is_in_package(ev: Semantics, module: Atom, package: str) -> bool:
    if isinstance(module, v.ModuleValue):
        return ev.module(module.key).name.partition(".")[0] == package
    return isinstance(module, External) and module.literal.partition(".")[0] == package


def _has_no_source(file: SourceFile, site: f.Site) -> bool:
    denoted = file.ev.denoted(file.unit, site.term)
    return all(isinstance(atom, (External, Unknown)) for atom in denoted)


def of_file(ev: Semantics, unit: Unit) -> Rulebook:
    """The ring has no rules: its rows are cached for all repos, whatever else they import."""
    place = unit.place
    if place.origin != OWN:
        return NO_RULES
    return ev.get(ev.memos, (Rulebook, place.member, place.language), NO_RULES, _open, ev, unit)


def _open(ev: Semantics, unit: Unit) -> Rulebook:
    rules = []
    for framework in ev.frameworks_of(unit.place.language):
        key = frameworks_in_use.key_of(unit.place, framework.name)
        has_catalog = bool(framework.catalog and ev.module(framework.catalog).name)
        if not has_catalog and ev.child(frameworks_in_use.IN_USE, key) is None:
            continue
        if framework.rules:
            rules.append(framework.rules.load())
        if framework.tables and bridges.has_schema(ev):
            rules.append(table_rules.rules_of(framework.tables))
    return Rulebook(rules) if rules else NO_RULES
