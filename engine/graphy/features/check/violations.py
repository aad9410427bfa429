"""Finds what breaks each kind of rule."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.check import scopes
from graphy.features.check.settings import Kind, Rule, names_in
from graphy.query import module_graph
from graphy.query.module_graph import Site
from graphy.store.index import dotted_of
from graphy.store.own import Label, Own, Use
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import URL_NAME

_EVERYWHERE = "package"  # as `acyclic`, unless a package is called so
_UNSTABLE_COLUMNS = ("line", "end_line", "col", "repo")  # a baseline must not depend on these


class Violation(NamedTuple):
    key: str  # how a baseline knows it; it holds no line
    group: object  # of those that share one, only the first that is new is shown
    file: str | None
    line: int | None
    message: str
    chain: list[str]


def of(own: Own, rule: Rule) -> list[Violation]:
    finders = {Kind.LAYERS: _layers, Kind.FORBID: _forbid, Kind.ACYCLIC: _acyclic, Kind.SQL: _sql}
    return list(finders[rule.kind](own, rule))


def _layers(own: Own, rule: Rule) -> Iterator[Violation]:
    ranks = {name: rank for rank, layer in enumerate(rule.value) for name in names_in(layer)}
    layer_of = scopes.required(own, rule, ranks)
    if hidden := sorted(ranks.keys() - set(layer_of.values())):
        rule.refuse(f"has the layer `{hidden[0]}`, all of which lies in its other layers")
    unlayered = own.nodes.keys() - layer_of.keys()
    uses = _firm_uses(own)
    for name, rank in ranks.items():
        sources = {id for id, layer in layer_of.items() if layer == name}
        above = {id for id, layer in layer_of.items() if ranks[layer] < rank}
        for use, chain in _chains(uses, sources, above.__contains__, through=unlayered):
            yield _violation(own, use, chain, f"{name} must not use {layer_of[chain[-1]]}")


def _forbid(own: Own, rule: Rule) -> Iterator[Violation]:
    sources = scopes.required(own, rule, names_in(rule.value["from"]))
    uses = _firm_uses(own)
    for name in names_in(rule.value["to"]):
        yield from _forbid_one(own, rule, uses, sources, name)


def _forbid_one(
    own: Own, rule: Rule, uses: Sequence[Use], sources: Mapping[str, str], name: str
) -> Iterator[Violation]:
    target = scopes.Target(own, rule, name, rule.value.get("allow-absent", False))
    users = sources.keys() - target.ids
    if not users:
        rule.refuse(f"cannot fail: all of its `from` lies in `{name}`")
    # What has no nodes, such as a standard library, is known by the literals of labels.
    by_literal = [
        _as_use(label, label.literal)
        for label in own.labels
        if label.literal and label.reason in reasons.SETTLED and target.holds_literal(label.literal)
    ]
    literals = {use.dst for use in by_literal}

    def is_target(id: str) -> bool:
        return id in literals or ("://" in id and target.holds(id, id in own.nodes))

    through = own.nodes.keys() - users if rule.value.get("indirect") else set()
    for use, chain in _chains([*uses, *by_literal], users, is_target, through):
        yield _violation(own, use, chain, f"{sources[use.src]} must not use {name}", outside=name)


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


def _firm_uses(own: Own) -> list[Use]:
    """An import of one of the repo's modules counts only if the module graph has it too.

    To build a route's URL is not to use its code.
    """
    imports = module_graph.imports(own, with_types=True)

    def counts(use: Use) -> bool:
        is_import = use.edge_type == "imports" and _is_module(use.dst) and use.dst in own.nodes
        return not is_import or (use.src, use.dst) in imports or use.src == use.dst

    return [use for use in own.uses if use.is_firm and use.rule != URL_NAME and counts(use)]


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
    next_of = _ways_to_targets(uses, is_target, through)
    leading = (use for use in uses if use.src in sources and use.dst in next_of)
    for use in sorted(leading, key=lambda use: (use.file, use.line, use.dst)):
        chain = [use.src, use.dst]
        while following := next_of[chain[-1]]:
            chain.append(following)
        if not _passes_own_package(chain):
            yield use, chain


def _ways_to_targets(
    uses: Iterable[Use], is_target: Callable[[str], bool], through: Container[str]
) -> dict[str, str | None]:
    """For each id that leads to a target, the next on a shortest way. A target has None."""
    users_of = defaultdict(list)
    for use in uses:
        users_of[use.dst].append(use.src)
    queue = sorted(filter(is_target, users_of))
    next_of: dict[str, str | None] = dict.fromkeys(queue)
    for id in queue:  # which grows meanwhile
        for user in users_of.get(id, ()):
            if user in through and user not in next_of:
                next_of[user] = id
                queue.append(user)
    return next_of


def _passes_own_package(chain: list[str]) -> bool:
    """`shop` may offer both `shop.tax` and `shop.web`. That makes neither depend on the other."""
    source = dotted_of(chain[0])
    return any(_is_module(id) and scopes.is_under(source, dotted_of(id)) for id in chain[1:-1])


def _is_module(id: str) -> bool:
    return "://module/" in id


def _violation(own: Own, use: Use, chain: list[str], message: str, outside: str = "") -> Violation:
    """`outside` names the target, if it is not in the repo."""
    module = own.module_of(chain[-1])
    target = module.dotted if module else outside
    key = f"{dotted_of(use.src)} -> {target}"
    return Violation(key, (use.file, target), use.file, use.line, message, chain)


def _acyclic(own: Own, rule: Rule) -> Iterator[Violation]:
    sites = module_graph.imports(own, with_types=False)
    for name in names_in(rule.value):
        is_everywhere = name == _EVERYWHERE and not scopes.own_ids(own, rule, name, by_tail=False)
        inside = own.nodes if is_everywhere else scopes.required(own, rule, [name])
        within = {
            (src, dst): site
            for (src, dst), site in sites.items()
            if src in inside and dst in inside
        }
        found = list(_cycles(within, "modules"))
        yield from found
        if is_everywhere:
            known = {violation.key for violation in found}
            packages = _cycles(module_graph.between_packages(own, within), "packages")
            yield from (violation for violation in packages if violation.key not in known)


def _cycles(sites: Mapping[tuple[str, str], Site], noun: str) -> Iterator[Violation]:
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


def _sql(own: Own, rule: Rule) -> Iterator[Violation]:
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
