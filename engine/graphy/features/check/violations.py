"""Finds what breaks each kind of rule."""

from __future__ import annotations

import json
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.check import scopes
from graphy.features.check.counted_uses import CountedUses, is_module
from graphy.features.check.settings import Rule, names_in
from graphy.features.check.ways import Ways
from graphy.query import module_graph
from graphy.query.module_graph import Site
from graphy.store.index import dotted_of
from graphy.store.own import Own, Use

_EVERYWHERE = "package"  # as `acyclic`, unless a package is called so
_UNSTABLE_COLUMNS = ("line", "end_line", "col", "repo")  # a baseline must not depend on these


class Violation(NamedTuple):
    key: str  # how a baseline knows it; it holds no line
    group: object  # of those that share one, only the first that is new is shown
    file: str | None
    line: int | None
    message: str
    chain: list[str]


def of_layers(own: Own, rule: Rule) -> Iterator[Violation]:
    ranks = {name: rank for rank, layer in enumerate(rule.value) for name in names_in(layer)}
    layer_of = scopes.required(own, rule, ranks)
    if hidden := sorted(ranks.keys() - set(layer_of.values())):
        rule.refuse(f"has the layer `{hidden[0]}`, all of which lies in its other layers")
    unlayered = own.nodes.keys() - layer_of.keys() if rule.is_indirect else set()
    uses = CountedUses(own, rule).edges
    for name, rank in ranks.items():
        sources = {id for id, layer in layer_of.items() if layer == name}
        above = {id for id, layer in layer_of.items() if ranks[layer] < rank}
        for use, chain in _chains(uses, sources, above.__contains__, through=unlayered):
            yield _violation(own, use, chain, f"{name} must not use {layer_of[chain[-1]]}")


def of_independent(own: Own, rule: Rule) -> Iterator[Violation]:
    sibling_of = scopes.siblings(own, rule, names_in(rule.value))
    names = sorted(set(sibling_of.values()))
    if len(names) < 2:
        rule.refuse(f"cannot fail: it names only `{names[0]}`, and needs two or more")
    others = own.nodes.keys() - sibling_of.keys() if rule.is_indirect else set()
    uses = CountedUses(own, rule).edges
    for name in names:
        inside = {id for id, sibling in sibling_of.items() if sibling == name}
        outside = sibling_of.keys() - inside
        for use, chain in _chains(uses, inside, outside.__contains__, through=others):
            yield _violation(own, use, chain, f"{name} must not use {sibling_of[chain[-1]]}")


def of_forbid(own: Own, rule: Rule) -> Iterator[Violation]:
    names = names_in(rule.value["from"])
    if rule.value.get("allow-absent"):
        names = [name for name in names if scopes.own_ids(own, rule, name)] or names
    sources = scopes.required(own, rule, names)
    counted = CountedUses(own, rule)
    for name in names_in(rule.value["to"]):
        yield from _forbid_one(own, rule, counted, sources, name)


def _forbid_one(
    own: Own, rule: Rule, counted: CountedUses, sources: Mapping[str, str], name: str
) -> Iterator[Violation]:
    target = scopes.Target(own, rule, name, rule.value.get("allow-absent", False))
    users = sources.keys() - target.ids
    if not users:
        rule.refuse(f"cannot fail: all of its `from` lies in `{name}`")
    by_literal = counted.by_literal(target)
    literals = {use.dst for use in by_literal}

    def is_target(id: str) -> bool:
        return id in literals or ("://" in id and target.holds(id, id in own.nodes))

    through = own.nodes.keys() - users if rule.value.get("indirect") else set()
    for use, chain in _chains([*counted.edges, *by_literal], users, is_target, through):
        yield _violation(own, use, chain, f"{sources[use.src]} must not use {name}", outside=name)


def _chains(
    uses: Sequence[Use],
    sources: Container[str],
    is_target: Callable[[str], bool],
    through: Container[str],
) -> Iterator[tuple[Use, list[str]]]:
    """Each use by a source that leads to a target, with the ids on the way.

    If `cart.total` calls `util.log`, which calls the target `web.reply`, and `util.log` is in
    `through`, the first of those calls is given with all three ids.
    """
    ways = Ways(((use.src, use.dst) for use in uses), is_target, through)
    leading = (use for use in uses if use.src in sources and use.dst in ways)
    for use in sorted(leading, key=lambda use: (use.file, use.line, use.dst)):
        chain = [use.src, *ways.onward_from(use.dst)]
        if not _passes_own_package(chain):
            yield use, chain


def _passes_own_package(chain: list[str]) -> bool:
    """`shop` may offer both `shop.tax` and `shop.web`. That makes neither depend on the other."""
    source = dotted_of(chain[0])
    return any(is_module(id) and scopes.is_under(source, dotted_of(id)) for id in chain[1:-1])


def _violation(own: Own, use: Use, chain: list[str], message: str, outside: str = "") -> Violation:
    """`outside` names the target, if it is not in the repo."""
    module = own.module_of(chain[-1])
    target = module.dotted if module else outside
    key = f"{dotted_of(use.src)} -> {target}"
    return Violation(key, (use.file, target), use.file, use.line, message, chain)


def of_acyclic(own: Own, rule: Rule) -> Iterator[Violation]:
    sites = module_graph.imports(own, with_types=False)
    counted = CountedUses(own, rule)
    for name in names_in(rule.value):
        is_everywhere = name == _EVERYWHERE and not scopes.own_ids(own, rule, name, by_tail=False)
        inside = own.nodes if is_everywhere else scopes.required(own, rule, [name])
        within = {
            (src, dst): site
            for (src, dst), site in sites.items()
            if src in inside and dst in inside and not counted.is_excepted(src, dst)
        }
        found = list(of_cycles(within, "modules"))
        yield from found
        if is_everywhere:
            known = {violation.key for violation in found}
            packages = of_cycles(module_graph.between_packages(own, within), "packages")
            yield from (violation for violation in packages if violation.key not in known)


def of_cycles(sites: Mapping[tuple[str, str], Site], noun: str) -> Iterator[Violation]:
    """One for each import that lies on a cycle, so that a baseline lets no cycle grow."""
    for cycle in module_graph.cycles(sites):
        message = f"an import cycle among {len(cycle.members)} {noun}"
        opening = tuple(cycle.chain[:2])
        for edge in sorted(cycle.edges, key=lambda edge: edge != opening):
            key = " -> ".join(dotted_of(end) or end for end in edge)
            site = sites[edge]
            yield Violation(
                key, cycle.members[0], site.file, site.line, message, cycle.through(edge)
            )


def of_sql(own: Own, rule: Rule) -> Iterator[Violation]:
    from graphy.features.sql.sql import sql

    try:
        rows = sql(View(own.generation, False), rule.value).rows
    except GraphyError as error:
        rule.refuse(f"has a query that fails: {error.message}")
    found = [_of_row(own, row) for row in rows]
    yield from sorted(found, key=lambda each: (each.file or "", each.line or 0, each.key))


def _of_row(own: Own, row: Mapping[str, Any]) -> Violation:
    """Its place is the row's `file` and `line`, or else that of the first own id in it."""
    texts = [value for value in row.values() if isinstance(value, str)]
    ids = [text for text in texts if "://" in text and own.generation.index.node(text)]
    node = next((own.nodes[id] for id in ids if id in own.nodes), None)
    file, line = row.get("file"), row.get("line")
    if not isinstance(file, str):
        file = node.file if node else None
    if type(line) is not int:
        line = node.line if node and node.file == file else None
    stable = {name: value for name, value in row.items() if name not in _UNSTABLE_COLUMNS}
    key = json.dumps(stable, ensure_ascii=False, default=str)
    values = ", ".join(f"{name} = {value}" for name, value in stable.items() if name != "file")
    return Violation(key, (key, line), file, line, values or "its query has a row", ids)
