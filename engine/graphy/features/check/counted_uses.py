"""Which uses a rule is about, once its options and exceptions are applied."""

from __future__ import annotations

from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

from graphy.features.check import scopes
from graphy.features.check.settings import Kind, Rule
from graphy.query import module_graph
from graphy.query.own_facts import OwnFacts
from graphy.store.own import Label, Own, Use
from graphy_producers.facts import TYPE_ONLY
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import URL_NAME


class _Exception(NamedTuple):
    users: Container[str]
    used: scopes.Target | None  # None for anything


class CountedUses:
    def __init__(self, own: Own, rule: Rule) -> None:
        self._own, self._rule = own, rule
        self._exceptions = [self._exception(text) for text in rule.exceptions]
        self._facts = OwnFacts(own.generation)
        self._type_sites: dict[str, set[tuple[int, str]]] = {}

    @cached_property
    def edges(self) -> list[Use]:
        """An import of one of the repo's modules counts only if the module graph has it too.

        To build a route's URL is not to use its code.
        """
        own, rule = self._own, self._rule
        imports = module_graph.imports(own, with_types=not rule.ignores_types)

        def counts(use: Use) -> bool:
            if rule.ignores_types and use.has("type_only"):
                return False
            is_import, is_own = use.edge_type == "imports", use.dst in own.nodes
            if is_import and is_own and is_module(use.dst):
                return (use.src, use.dst) in imports or use.src == use.dst
            return not rule.is_about_imports or (is_import and not is_own)

        firm = (use for use in own.uses if use.is_firm and use.rule != URL_NAME)
        return [use for use in firm if counts(use) and not self.is_excepted(use.src, use.dst)]

    def by_literal(self, target: scopes.Target) -> list[Use]:
        """What has no nodes, such as a standard library, is known by the literals of labels."""
        return [
            _as_use(label, label.literal)
            for label in self._own.labels
            if label.literal and label.reason in reasons.SETTLED
            if target.holds_literal(label.literal) and self._counts_label(label, label.literal)
        ]

    def is_excepted(self, user: str, used: str) -> bool:
        """`used` is an id, or the literal of a label."""
        return any(
            user in each.users and (not each.used or self._holds(each.used, used))
            for each in self._exceptions
        )

    def _counts_label(self, label: Label, literal: str) -> bool:
        if self._rule.is_about_imports and label.edge_type != "imports":
            return False
        if self._rule.ignores_types and self._is_for_types(label):
            return False
        return not self.is_excepted(label.src, literal)

    def _is_for_types(self, label: Label) -> bool:
        """A label does not say so, but the facts of its file do."""
        if label.file not in self._type_sites:
            self._type_sites[label.file] = {
                (site.line, site.text)
                for site in self._facts.sites(label.file)
                if site.flags & TYPE_ONLY
            }
        return (label.line, label.text) in self._type_sites[label.file]

    def _holds(self, target: scopes.Target, used: str) -> bool:
        if "://" in used:
            return target.holds(used, used in self._own.nodes)
        return target.holds_literal(used)

    def _exception(self, text: str) -> _Exception:
        own, rule = self._own, self._rule
        user, arrow, used = (part.strip() for part in text.partition("->"))
        if not user or (arrow and not used):
            rule.refuse(f"has the exception `{text}`; write `USER` or `USER -> USED`")
        may_be_absent = rule.kind == Kind.FORBID and rule.value.get("allow-absent", False)
        target = scopes.Target(own, rule, used, may_be_absent) if arrow else None
        return _Exception(scopes.required(own, rule, [user]), target)


def is_module(id: str) -> bool:
    return "://module/" in id


def _as_use(label: Label, literal: str) -> Use:
    return Use(
        src=label.src,
        dst=literal,
        edge_type=label.edge_type,
        file=label.file,
        line=label.line,
        rule="",
        certainty="sure",
        attrs="{}",
    )
