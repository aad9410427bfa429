"""The reasons, in the rows, to think that a definition with no edge to it is used all the same."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from graphy.features.health.module_access import (
    ModuleAccess,
    is_found_by_file_name,
    is_found_by_place,
    is_front,
)
from graphy.query import conventions, strings
from graphy.query.strings import Part
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.roles import PRODUCT
from graphy_resolvers.plugins.conventions import Visibility

_SHORTEST_FRAGMENT = 3


class UnseenUses:
    def __init__(self, own: Own, access: ModuleAccess) -> None:
        self._own, self._access = own, access
        self._conventions = conventions.applied_to(own)
        self._reexported = {use.dst for use in own.uses if use.has("reexport")}
        self._with_unread_base = {label.src for label in self._conventions.unread_bases()}
        self._heirs: dict[str, list[str]] = defaultdict(list)
        for id in list(own.bases):
            _, *ancestors = own.lineage(id)
            for ancestor in ancestors:
                self._heirs[ancestor].append(id)
        fragments = [each for each in strings.spelled(own) if len(each.text) >= _SHORTEST_FRAGMENT]
        self._spelled_starts = tuple(
            each.text
            for each in fragments
            if each.part is Part.START and (each.is_looked_up or "_" in each.text)
        )
        self._spelled_ends = tuple(
            each.text for each in fragments if each.part is Part.END and each.text.startswith("_")
        )

    def may_have(self, node: Definition) -> bool:
        parent = self._own.parent(node.id)
        if node.role != PRODUCT or not parent or self._may_be_registered(node):
            return True
        if self._access.is_reached_only_by_imports(node):
            return False
        if self._is_found_by_tools(node):
            return True
        if self._is_public(node) or self._may_be_used_by_name(node, parent):
            return True
        if node.kind == "class" and (parent.has_members or self._is_known_to_base(node)):
            return True
        if node.kind == "method" and parent.kind != "class":
            return True  # it is of an object or an interface, which others fill or call
        if parent.has_members:
            return self._may_be_called_on_object(node, parent)
        if parent.kind == "module":
            return parent.id in self._modules_as_values or self._access.is_offered(node)
        return self._conventions[node.language].locals_may_be_members

    def _is_found_by_tools(self, node: Definition) -> bool:
        """By its file, or by its name."""
        language = self._conventions[node.language]
        callbacks = language.callbacks
        known_names = (callbacks.entry_points, callbacks.import_hooks, callbacks.special_methods)
        return (
            is_found_by_place(language, node)
            or is_found_by_file_name(language, node)
            or language.is_loaded_by_path(self._own.modules.get(node.file, node))
            or not node.name.isidentifier()
            or any(names.holds(node.name) for names in known_names)
            or (node.kind == "var" and callbacks.read_variables.holds(node.name))
        )

    def _may_be_registered(self, node: Definition) -> bool:
        plain = self._conventions[node.language].callbacks.plain_decorators
        return not all(plain.holds(each.name) for each in self._own.decorators_of(node.id))

    def _may_be_used_by_name(self, node: Definition, parent: Definition) -> bool:
        if node.name.startswith(self._spelled_starts) or node.name.endswith(self._spelled_ends):
            return True
        # A member may stand in for that of a library's type, too.
        return any(
            label.reason not in reasons.SETTLED
            or (parent.has_members and label.src in self._own.nodes)
            for label in self._own.generation.index.labels_named(node.name)
        )

    def _may_be_called_on_object(self, member: Definition, owner: Definition) -> bool:
        language = self._conventions[member.language]
        family = [owner.id, *self._heirs.get(owner.id, ())]
        is_offered = language.visibility(member) is Visibility.UNDECLARED and any(
            self._is_public(self._own.nodes[id]) for id in family
        )
        return (
            is_offered
            or language.callbacks.protocol_methods.holds(member.name)
            or any(self._may_be_called_by_base(member, id) for id in family)
        )

    def _may_be_called_by_base(self, member: Definition, cls: str) -> bool:
        """Of some bases outside the repo, it is known which methods they call."""
        if not self._has_foreign_base(cls):
            return False
        own, callbacks = self._own, self._conventions[member.language].callbacks
        ancestors = [id for id in own.lineage(cls) if id in own.nodes]
        foreign = [
            base for id in ancestors for base in own.bases_of(id) if base.id not in own.nodes
        ]
        known = callbacks.container_bases | callbacks.plain_bases
        are_known = all(known.holds(base.name) for base in foreign)
        return not are_known or callbacks.container_methods.holds(member.name)

    def _is_public(self, node: Definition) -> bool:
        if node.id in self._reexported:
            return True
        visibility = self._conventions[node.language].visibility(node)
        if visibility is not Visibility.UNDECLARED:
            return visibility is Visibility.PUBLIC
        parent = self._own.parent(node.id)
        if not parent or parent.kind in FUNCTIONS:
            return False
        if parent.kind == "module":
            is_offering = is_front(parent) and not self._access.is_application_file(parent.file)
            return parent.id in self._reexported or is_offering
        return self._is_public(parent)

    def _has_foreign_base(self, id: str) -> bool:
        return any(
            each in self._with_unread_base or each not in self._own.nodes
            for each in self._own.lineage(id)
        )

    def _is_known_to_base(self, cls: Definition) -> bool:
        """A base may keep its heirs, by a hook or a metaclass, or code may search for them."""
        if self._has_foreign_base(cls.id):
            return True
        lineage = self._own.lineage(cls.id)
        if len(lineage) == 1:
            return False
        hooks = self._conventions[cls.language].reflection.subclass_hooks
        members = self._own.members_with_inherited(cls.id)
        has_hook = any(hooks.holds(member.name) for member in members)
        return has_hook or not self._classes_with_listed_heirs.isdisjoint(lineage)

    @cached_property
    def _modules_as_values(self) -> set[str]:
        """Code that holds one of these may take any of its definitions."""
        own = self._own
        found = {use.dst for use in own.uses if use.edge_type == "references"}
        for label in own.labels:
            if label.reason == reasons.BUILTIN and label.literal and label.file in own.modules:
                reflection = self._conventions.of(label.src).reflection
                readers = (reflection.global_readers, reflection.local_readers)
                if any(names.holds(label.literal) for names in readers):
                    found.add(own.modules[label.file].id)
        return found

    @cached_property
    def _classes_with_listed_heirs(self) -> set[str]:
        """Those with a metaclass, and those that a search for subclasses names or stands in."""
        own, uses_of = self._own, self._conventions.uses_of
        metaclasses = {
            use.src
            for use in uses_of(lambda each: each.reflection.metaclass_bases)
            if use.edge_type == "inherits"
        }
        searchers = {use.src for use in uses_of(lambda each: each.reflection.subclass_finders)}
        found = {own.parents[id] for id in searchers if id in own.parents}
        for use in own.uses:
            if use.src in searchers:
                found.add(use.dst)
            elif use.dst in own.nodes and not metaclasses.isdisjoint(own.lineage(use.dst)):
                found.add(use.src)
        return found
