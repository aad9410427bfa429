"""What the guesses need to know about the repo as a whole."""

from __future__ import annotations

from functools import cached_property

from graphy.build.languages import family_of
from graphy.features.impact.possible.links import Hub
from graphy.features.impact.possible.wiring import Wiring
from graphy.features.impact.possible.wrappers import Wrappers
from graphy.query import conventions
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_producers.ids import split_corpus, split_id
from graphy_resolvers.binding.reasons import UNKNOWN_RECEIVER
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.names import Referent


class Usage:
    def __init__(self, own: Own) -> None:
        self.own = own
        self.conventions = conventions.applied_to(own)
        self.wiring = Wiring(own)
        self.wrappers = Wrappers(own, self.conventions)
        self.used: set[str] = set()
        self.used_by_product: set[str] = set()
        for use in own.uses:
            if use.src == use.dst:
                continue
            # An override is used through its base.
            used = use.src if use.edge_type == "overrides" else use.dst
            self.used.add(used)
            user = own.nodes[use.src]
            only_names = (
                use.edge_type == "imports" and not self.conventions[user.language].imports_run_code
            )
            if not user.is_test and not only_names:
                self.used_by_product.add(used)

    def is_explained(self, member: Definition) -> bool:
        """Whether product code uses it or, in an application, may do so by its name."""
        is_named = self.wiring.has_routes and member.name in self._names_in_doubt
        return is_named or member.id in self.used_by_product

    @cached_property
    def _names_in_doubt(self) -> set[str]:
        unresolved = (each for each in self.own.labels if each.reason == UNKNOWN_RECEIVER)
        return {each.name for each in unresolved if not self.own.nodes[each.src].is_test}

    def definer_of(self, id: str) -> str:
        """The function or module whose running makes this definition."""
        node = self.own.nodes[id]
        while node.kind != "module" and (parent := self.own.parent(node.id)):
            node = parent
            if node.kind in FUNCTIONS:
                break
        return node.id

    def any_module(self, importer: Definition) -> str:
        return Hub.ANY_MODULE.of(family_of(importer.language))

    def class_around(self, id: str) -> Definition | None:
        owner = self.own.parent(id)
        while owner and owner.kind in FUNCTIONS:
            owner = self.own.parent(owner.id)
        return owner if owner and owner.kind == "class" else None


def is_runner_code(language: Conventions, referent: Referent) -> bool:
    """Whether it is part of a test runner, by its own name or by its package's."""
    names = language.testing.runner_code
    if names.holds(referent.name):
        return True
    corpus, _, _ = split_id(referent.id)
    package, _qualifier = split_corpus(corpus)
    return names.holds(package.rpartition("+")[2])
