"""The links that end at a definition: the ways in which it may run with no edge to it."""

from __future__ import annotations

from collections import defaultdict

from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.usage import Usage, is_runner_code
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.codebase import referent_of_node
from graphy_resolvers.plugins.conventions import Conventions

# Libraries call methods of these names. But they are so common that one which the product calls
# is probably no part of a protocol.
_COMMON_NAMES = ("default", "filter", "format", "get", "send")


class DefinitionLinker:
    def __init__(self, usage: Usage, links: Links) -> None:
        self._usage = usage
        self._own = usage.own
        self._link = links.add
        self._containers: set[str] = set()
        self._with_unread_base: set[str] = set()
        for label in usage.conventions.unread_bases():
            container_bases = usage.conventions.of(label.src).callbacks.container_bases
            is_container = container_bases.holds(label.referent.name)
            (self._containers if is_container else self._with_unread_base).add(label.src)
        self._registries = _registries(usage.own)
        self._named_by_ring: dict[tuple[str, str], bool] = {}

    def link(self, node: Definition, parent: Definition) -> None:
        language = self._usage.conventions[node.language]
        if parent.kind not in FUNCTIONS or language.locals_may_be_members:
            # A receiver of unknown type can be a module only if that module is passed around.
            # So with a view, which its framework builds and keeps to itself.
            is_apart = parent.kind == "module" or node.id in self._usage.wiring.handlers
            receiver = Hub.VALUE.of(parent.id) if is_apart else parent.id
            self._link(Hub.MEMBER.of(node.name), node.id, Guess.BY_NAME, given=receiver)
            self._link(Hub.NAME.of(node.name), node.id, Guess.BY_NAME, given=parent.id)
        if self._is_registered(node, language):
            holder = parent.id if parent.has_members else self._usage.definer_of(node.id)
            registry = self._registries.get(node.id, holder)
            self._link(registry, node.id, Guess.REGISTERED, given=holder)
        if node.kind == "class":
            self._link_class(node, language)
        if language.is_statically_typed:
            self._link_owner(node, parent)
        if parent.kind in FUNCTIONS and node.id not in self._usage.used:
            # It may be a method of an object that is passed on.
            self._link(parent.id, node.id, Guess.REGISTERED)
        if parent.has_members:
            self._link_member(node, parent, language)

    def _is_registered(self, node: Definition, language: Conventions) -> bool:
        """Whether one of its decorators may put it where a framework finds it."""
        wiring, callbacks = self._usage.wiring, language.callbacks
        if node.id in wiring.served or node.id in wiring.used_by_templates:
            return False  # edges say when it runs
        for decorator in self._own.decorators_of(node.id):
            # A wrapping library's methods do register, as a field's `@x.validator` does.
            only_wraps = decorator.id in self._usage.wrappers.decorators or (
                callbacks.wrappers.holds(decorator.name) and "://method/" not in decorator.id
            )
            if not only_wraps and not callbacks.plain_decorators.holds(decorator.name):
                return True
        return False

    def _link_class(self, cls: Definition, language: Conventions) -> None:
        for base in self._own.bases.get(cls.id, ()):
            self._link(Hub.METHODS.of(base), Hub.METHODS.of(cls.id), Guess.BY_REFLECTION)
        _, *ancestors = self._own.lineage(cls.id)
        hooks = [
            member
            for ancestor in ancestors
            for member in self._own.members.get(ancestor, ())
            if language.reflection.subclass_hooks.holds(member.name)
        ]
        definer = self._usage.definer_of(cls.id)
        for hook in hooks:
            self._link(definer, hook.id, Guess.AT_IMPORT)
        is_derived = bool(ancestors) or cls.id in self._with_unread_base
        is_unused_heir = is_derived and cls.id not in self._usage.used_by_product
        is_unused_heir &= not language.reflection.only_loaded.holds(f"/{cls.file}")
        if not cls.is_test and (hooks or is_unused_heir):  # its base may keep a list of its heirs
            self._link(definer, cls.id, Guess.REGISTERED)

    def _link_owner(self, node: Definition, parent: Definition) -> None:
        if parent.kind == "module":
            if node.kind not in FUNCTIONS:  # using a type initialises its fields
                self._link(node.id, parent.id, Guess.AT_IMPORT)
        elif node.kind == "method":  # it may be static, or its type may never be built by name
            self._link(node.id, parent.id, Guess.NONE)

    def _link_member(self, member: Definition, owner: Definition, language: Conventions) -> None:
        if member.is_test:
            self._link(Hub.FAKE.of(member.name), member.id, Guess.BY_NAME, given=owner.id)
            if language.is_statically_typed and member.id not in self._usage.used:
                # A runner finds the factory of a test's arguments by its name.
                self._link(owner.id, member.id, Guess.BY_FRAMEWORK)
        if self._goes_with_its_owner(member, owner, language):
            self._link(owner.id, member.id, Guess.BY_FRAMEWORK)
            return
        self._link(Hub.METHODS.of(owner.id), member.id, Guess.BY_REFLECTION, given=owner.id)
        if member.id not in self._usage.used_by_product:
            self._link(Hub.ANY_REFLECTION, member.id, Guess.BY_REFLECTION, given=owner.id)
        if language.is_called_only_by_name(member) or member.id in self._usage.wiring.served:
            return
        if self._may_serve_foreign_base(member, owner):
            self._link(owner.id, member.id, Guess.BY_FRAMEWORK)
        elif self._may_be_called_by_library(member, language):
            self._link(Hub.ANY_FOREIGN_CALL, member.id, Guess.BY_FRAMEWORK, given=owner.id)

    def _may_be_called_by_library(self, member: Definition, language: Conventions) -> bool:
        """In an application, a framework is so large that it has some use of most names."""
        if self._usage.wiring.has_routes and self._usage.is_explained(member):
            return False
        return member.id not in self._usage.used or self._is_named_by_ring(member, language)

    def _goes_with_its_owner(
        self, member: Definition, owner: Definition, language: Conventions
    ) -> bool:
        """Whether any use of the owner may be a use of this member."""
        callbacks, name = language.callbacks, member.name
        is_used_by_product = member.id in self._usage.used_by_product
        if callbacks.special_methods.holds(name) or not name.isidentifier():
            return True
        if owner.kind == "var" and member.id not in self._usage.used:  # of an object literal
            return True
        if member.kind not in FUNCTIONS and not is_used_by_product:  # so it is read unseen
            return True
        is_common = name in _COMMON_NAMES and is_used_by_product
        if callbacks.protocol_methods.holds(name) and not is_common:
            return True
        if callbacks.container_methods.holds(name):
            return not self._containers.isdisjoint(self._own.lineage(owner.id))
        return False

    def _may_serve_foreign_base(self, member: Definition, owner: Definition) -> bool:
        lineage = self._own.lineage(owner.id)
        if not self._with_unread_base.isdisjoint(lineage):
            return True
        # The base was read, so the overrides are known. It may still look a member up by name.
        is_explained = member.kind != "var" and self._usage.is_explained(member)
        return not is_explained and any(id not in self._own.nodes for id in lineage)

    def _is_named_by_ring(self, member: Definition, language: Conventions) -> bool:
        """Whether a dependency has an unresolved use of its name."""
        key = (member.name, member.language)
        if key not in self._named_by_ring:
            self._named_by_ring[key] = any(
                label.reason not in reasons.SETTLED
                and label.src not in self._own.nodes
                and not is_runner_code(language, referent_of_node(label.src))
                for label in self._own.generation.index.labels_named(member.name)
            )
        return self._named_by_ring[key]


def _registries(own: Own) -> dict[str, str]:
    """For a function under `@app.route`: the variable `app`, if the repo does more with it."""
    decorated_by_method = {
        (use.src, use.line)
        for use in own.uses
        if use.edge_type == "decorates" and "://method/" in use.dst
    }
    receivers: dict[str, list[str]] = defaultdict(list)
    used_otherwise = set()
    for use in own.uses:
        variable = own.nodes.get(use.dst)
        if use.edge_type != "references" or not variable or variable.kind != "var":
            continue
        user = own.nodes[use.src]
        if use.line >= user.line:
            used_otherwise.add(variable.id)
        elif (
            user.kind == "func"
            and (user.id, use.line) in decorated_by_method
            and len(own.decorators_of(user.id)) == 1
        ):
            receivers[user.id].append(variable.id)
    return {
        function: variables[0]
        for function, variables in receivers.items()
        if len(variables) == 1 and variables[0] in used_otherwise
    }
