"""For what a recorded run cannot show: the definitions whose running would show its use."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from graphy.build import languages
from graphy.features.impact.possible.wiring import renderers_of_any_template
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions, routes
from graphy.store.own import FUNCTIONS, Definition, Label, Own, Use
from graphy_resolvers.binding import edge_rules, reasons
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.names import last_name


class StandIns:
    def __init__(self, own: Own, seeds: Seeds) -> None:
        self._own = own
        self._added = seeds.added
        self.users: dict[str, set[str]] = defaultdict(set)
        self._heirs: dict[str, set[str]] = defaultdict(set)
        self._requesters: dict[str, set[str]] = defaultdict(set)
        self._settings: set[str] = set()
        for use in own.uses:
            if use.edge_type == "inherits":
                self._heirs[use.dst].add(use.src)
            if use.edge_type != "imports" and use.rule != edge_rules.MIGRATION:
                self.users[use.dst].add(use.src)
            if use.edge_type == "overrides" and use.src in seeds.added:
                self.users[use.src].add(use.dst)  # it takes calls that went to the base
            if use.rule == edge_rules.REQUEST:
                self._requesters[use.dst].add(use.src)
            if use.rule == edge_rules.SETTING:
                self._settings.add(use.src)

    def of(self, node: Definition) -> set[str]:
        if node.kind == "class":
            return self._of_class(node)
        if node.kind == routes.KIND:
            return self._requesters[node.id] | self._requesters_of_any
        found = self.users[node.id] | self._users_by_name(node)
        if node.kind == "module":  # a template
            return found | self._renderers_of_any
        owner = self._own.parent(node.id)
        return found | {owner.id} if owner and self.is_new_field(node) else found

    def is_new_field(self, node: Definition) -> bool:
        """Nothing names it yet, but all that has an object of its class may notice."""
        owner = self._own.parent(node.id)
        is_of_class = owner is not None and owner.kind == "class"
        return node.kind == "var" and node.id in self._added and is_of_class and not node.is_test

    def is_read_unseen(self, node: Definition) -> bool:
        """As a setting is by its framework, or a template by a library."""
        return node.id in self._settings or not self.users[node.id]

    def _of_class(self, cls: Definition) -> set[str]:
        """A module that only registers it uses no object of it. If it fails, all its users do."""
        members = self._own.members.get(cls.id, ())
        found = {member.id for member in members if member.kind in FUNCTIONS}
        for id in (cls.id, *(member.id for member in members if member.kind == "var")):
            found.update(each for each in self.users[id] if self._own.nodes[each].kind != "module")
        return found | self._heirs[cls.id]

    def _users_by_name(self, node: Definition) -> set[str]:
        return {
            label.src
            for label in self._own.generation.index.labels_named(node.name)
            if label.reason not in reasons.SETTLED and label.src in self._own.nodes
        }

    @cached_property
    def _requesters_of_any(self) -> set[str]:
        in_doubt = (reasons.UNKNOWN_ROUTE, reasons.REDIRECT)
        return {x.src for x in self._own.labels if x.reason in in_doubt and x.edge_type == "calls"}

    @cached_property
    def _renderers_of_any(self) -> set[str]:
        return renderers_of_any_template(self._own)


def is_in_template(node: Definition) -> bool:
    return languages.is_template(node.file)


def adding_migrations(own: Own, seeds: Seeds) -> set[str]:
    """The files of new migrations that only add tables, columns and indexes."""
    applied = conventions.applied_to(own)
    modules = [own.nodes[id] for id in seeds.added if id in own.nodes]
    found = {
        module.file
        for module in modules
        if module.kind == "module"
        if applied[module.language].testing.migration_files.holds(f"/{module.file}")
    }
    uses: list[Use | Label] = [*own.uses, *own.labels] if found else []
    for use in uses:
        if use.file not in found or use.edge_type != "calls":
            continue
        is_undoing = own.nodes[use.src].name == "downgrade"
        if not is_undoing and not _only_adds(applied.of(use.src), last_name(use.referent.name)):
            found.remove(use.file)
    return found


def _only_adds(language: Conventions, step: str) -> bool:
    """A constructor comes with an edge to its class, which tells."""
    adds = language.testing.adding_steps | language.callbacks.special_methods
    return adds.holds(step) and not language.testing.altering_steps.holds(step)
