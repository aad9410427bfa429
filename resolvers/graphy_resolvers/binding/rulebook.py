"""The rules of the frameworks that a repo uses, and when each of them runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import bridges, frameworks_in_use, qualified_names, table_rules
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.qualified_names import Identity
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.values import UNKNOWN, External, Unknown, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.file_rows import FileRows
    from graphy_resolvers.binding.rules import OnCall, Rules
    from graphy_resolvers.binding.semantics import Semantics

_APPLYING = (f.CALLS, f.DECORATES, f.INHERITS)  # a Go struct gives a tag to what it embeds


class Supply(NamedTuple):
    value: Value
    rule: str


_UNSUPPLIED = Supply(UNKNOWN, "value")


class Rulebook:
    def __init__(self, rules: Sequence[Rules] = ()) -> None:
        self._calls = [rule for each in rules for rule in each.calls]
        self._decorators = [rule for each in rules for rule in each.decorators]
        self._classes = [rule for each in rules for rule in each.classes]
        self._files = [rule for each in rules for rule in each.files]
        self._parameters = [rule for each in rules for rule in each.parameters]
        self.results = [rule for each in rules for rule in each.results]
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

    def result(self, ev: Semantics, unit: Unit, call: f.Call) -> Value | None:
        """What a rule says that a call gives."""
        callee = ev.denoted(unit, call.callee)
        identity = qualified_names.of_value(ev, callee)
        for rule in self.results:
            if identity.is_among(rule.names):
                arguments = [ev.value(unit, argument) for argument in call.arguments]
                value = rule.value(SourceFile(ev, unit), ev.held(callee), arguments)
                if value is not None:
                    return value
        return None

    def supplied(self, ev: Semantics, unit: Unit, term: f.Supplied) -> Supply:
        """What a framework passes for a parameter, and by what rule."""
        for supplier in self._parameters:
            function = ev.definition(unit, term.function)
            value = supplier.value(SourceFile(ev, unit), function, term.parameter)
            if value is not None:
                return Supply(value, supplier.rule)
        return _UNSUPPLIED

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
        if ev.child(frameworks_in_use.IN_USE, key) is None:
            continue
        if framework.rules:
            rules.append(framework.rules.load())
        if framework.tables and bridges.has_schema(ev):
            rules.append(table_rules.rules_of(framework.tables))
    return Rulebook(rules) if rules else NO_RULES
