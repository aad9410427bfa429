"""Finds what breaks each kind of rule."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.check import scopes
from graphy.features.check.settings import Rule, names_in
from graphy.query import module_graph
from graphy.query.module_graph import Site
from graphy.store.index import dotted_of
from graphy.store.own import Own, Use
from graphy_resolvers.binding import reasons

_EVERYWHERE = "package"  # as `acyclic`, unless a package is called so


class Violation(NamedTuple):
    key: str  # how a baseline knows it; it holds no line
    group: object  # of those that share one, only the first that is new is shown
    file: str | None
    line: int | None
    message: str
    chain: list[str]


def of(own: Own, rule: Rule) -> list[Violation]:
    finders = {"layers": _layers, "forbid": _forbid, "acyclic": _acyclic, "sql": _sql}
    return list(finders[rule.kind](own, rule))


def _layers(own: Own, rule: Rule) -> Iterator[Violation]:
    ranks = {name: rank for rank, layer in enumerate(rule.value) for name in names_in(layer)}
    layer_of = scopes.required(own, rule, ranks)
    if hidden := sorted(ranks.keys() - set(layer_of.values())):
        rule.refuse(f"has the layer `{hidden[0]}`, all of which lies in its other layers")
    for name, rank in ranks.items():
        sources = {id for id, layer in layer_of.items() if layer == name}
        above = {id for id, layer in layer_of.items() if ranks[layer] < rank}
        for use, chain in _uses(
            own, sources, above.__contains__, through=own.nodes.keys() - layer_of.keys()
        ):
            yield _violation(
                own, use.file, use.line, chain, f"{name} must not use {layer_of[chain[-1]]}"
            )


def _forbid(own: Own, rule: Rule) -> Iterator[Violation]:
    sources = scopes.required(own, rule, names_in(rule.value["from"]))
    for name in names_in(rule.value["to"]):
        target = scopes.Target(own, rule, name, rule.value.get("allow-absent", False))
        users = sources.keys() - target.ids
        if not users:
            rule.refuse(f"cannot fail: all of its `from` lies in `{name}`")
        labels = [
            Use(x.src, x.literal, x.edge_type, x.file, x.line, "", "sure", "{}")
            for x in own.labels
            if x.literal and x.reason in reasons.SETTLED and target.holds_literal(x.literal)
        ]
        literals = {label.dst for label in labels}

        def is_target(
            id: str, target: scopes.Target = target, literals: set[str] = literals
        ) -> bool:
            return id in literals or ("://" in id and target.holds(id, id in own.nodes))

        through = own.nodes.keys() - users if rule.value.get("indirect") else set()
        for use, chain in _uses(own, users, is_target, through, labels):
            yield _violation(
                own, use.file, use.line, chain, f"{sources[use.src]} must not use {name}", name
            )


def _uses(
    own: Own,
    sources: Container[str],
    is_target: Callable[[str], bool],
    through: Container[str],
    more: Sequence[Use] = (),
) -> Iterator[tuple[Use, list[str]]]:
    """Each sure use by a source that is of a target, or leads to one by way of `through`, with its chain."""
    real_imports = module_graph.imports(own, with_types=True)
    uses = [
        use
        for use in (*own.uses, *more)
        if use.is_firm
        and (
            use.edge_type != "imports"
            or "://module/" not in use.dst
            or use.dst not in own.nodes
            or (use.src, use.dst) in real_imports
            or use.src == use.dst
        )
    ]
    into = defaultdict(list)
    for use in uses:
        into[use.dst].append(use)
    onward = dict.fromkeys(sorted(filter(is_target, into)), "")
    for id in (pending := list(onward)):
        for use in into.get(id, ()):
            if use.src in through and use.src not in onward:
                onward[use.src] = id
                pending.append(use.src)
    for use in sorted(uses, key=lambda use: (use.file, use.line, use.dst)):
        if use.src in sources and use.dst in onward:
            chain = [use.src, use.dst]
            while following := onward[chain[-1]]:
                chain.append(following)
            # A package that holds both ends offers both, and that makes neither depend on the other.
            if not any(
                "://module/" in id and scopes.is_under(dotted_of(use.src), dotted_of(id))
                for id in chain[1:-1]
            ):
                yield use, chain


def _violation(
    own: Own, file: str, line: int, chain: list[str], message: str, outside: str = ""
) -> Violation:
    module = own.module_of(chain[-1])
    target = module.dotted if module else outside
    return Violation(
        f"{dotted_of(chain[0])} -> {target}", (file, target), file, line, message, chain
    )


def _acyclic(own: Own, rule: Rule) -> Iterator[Violation]:
    sites = module_graph.imports(own, with_types=False)
    for name in names_in(rule.value):
        is_everywhere = name == _EVERYWHERE and not scopes.own_ids(own, rule, name, by_tail=False)
        inside = own.nodes if is_everywhere else scopes.required(own, rule, [name])
        within = {
            pair: site for pair, site in sites.items() if pair[0] in inside and pair[1] in inside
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
        for edge in sorted(cycle.edges, key=lambda edge: list(edge) != cycle.chain[:2]):
            key, site = " -> ".join(dotted_of(end) or end for end in edge), sites[edge]
            yield Violation(
                key, cycle.members[0], site.file, site.line, message, cycle.through(edge)
            )


def _sql(own: Own, rule: Rule) -> Iterator[Violation]:
    from graphy.features.sql.sql import sql

    try:
        rows = sql(View(own.generation, False), rule.value).rows
    except GraphyError as error:
        rule.refuse(f"has a query that fails: {error.message}")
    found = []
    for row in rows:
        ids = [
            value
            for value in row.values()
            if isinstance(value, str) and "://" in value and own.generation.index.node(value)
        ]
        node = next((own.nodes[id] for id in ids if id in own.nodes), None)
        file = row["file"] if isinstance(row.get("file"), str) else node and node.file
        line = (
            row["line"]
            if type(row.get("line")) is int
            else node.line
            if node and node.file == file
            else None
        )
        lasting: dict[str, Any] = {
            k: v for k, v in row.items() if k not in ("line", "end_line", "col", "repo")
        }
        key = json.dumps(lasting, ensure_ascii=False, default=str)
        message = (
            ", ".join(f"{name} = {value}" for name, value in lasting.items() if name != "file")
            or "its query has a row"
        )
        found.append(Violation(key, (key, line), file, line, message, ids))
    return iter(sorted(found, key=lambda each: (each.file or "", each.line or 0, each.key)))
