"""The rule `require`: each of some routes must reach a guard."""

from __future__ import annotations

from collections.abc import Iterator

from graphy.features.check import scopes
from graphy.features.check.counted_uses import CountedUses, is_module
from graphy.features.check.settings import Rule, names_in
from graphy.features.check.violations import Violation
from graphy.features.check.ways import Ways
from graphy.query import routes
from graphy.store.own import Own, Use
from graphy_resolvers.binding import edge_rules


def of_require(own: Own, rule: Rule) -> Iterator[Violation]:
    """To reach any one of the names in `to` is enough."""
    named = (own.nodes[id] for id in scopes.required(own, rule, names_in(rule.value["from"])))
    served = [node for node in named if node.kind == routes.KIND and not node.is_test]
    if not served:
        rule.refuse("has no route in its `from`; name some, as with `/admin/*`")
    counted = CountedUses(own, rule)
    names = names_in(rule.value["to"])
    targets = [scopes.Target(own, rule, name, may_be_absent=False) for name in names]
    by_literal = [use for target in targets for use in counted.by_literal(target)]
    literals = {use.dst for use in by_literal}

    def is_guard(id: str) -> bool:
        is_own = id in own.nodes
        return id in literals or ("://" in id and any(each.holds(id, is_own) for each in targets))

    edges = [(use.src, use.dst) for use in (*counted.edges, *by_literal) if _may_run(use)]
    ways = Ways([*edges, *_handlers_to_classes(own)], is_guard, through=own.nodes)
    for route in sorted(served, key=lambda node: (node.file, node.line, node.id)):
        if route.id not in ways and not counted.is_excepted(route.id, ""):
            title = routes.title_of(route.id)
            message = f"{title} does not reach {' or '.join(names)}"
            yield Violation(title, route.id, route.file, route.line, message, chain=[])


def _may_run(use: Use) -> bool:
    """An import of a guard guards nothing, nor does a request to a route that has one."""
    return not is_module(use.src) and use.rule != edge_rules.REQUEST and not use.has("type_only")


def _handlers_to_classes(own: Own) -> Iterator[tuple[str, str]]:
    """A guard may be a decorator or a base of the class that holds the handler."""
    for use in own.uses:
        holder = own.parent(use.dst) if use.rule == edge_rules.ROUTE else None
        if holder and holder.kind == "class":
            yield use.src, holder.id
