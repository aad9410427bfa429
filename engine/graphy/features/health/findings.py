"""Each kind of finding as the rows of its view."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from graphy.build import languages
from graphy.bulk import in_bulk
from graphy.features.health import dead, deprecated_uses, gaps, route_gaps
from graphy.features.impact import digests
from graphy.query import conventions, module_graph
from graphy.store.generation import Generation
from graphy.store.index import dotted_of
from graphy.store.own import FUNCTIONS, Definition, Own, own_rows
from graphy_resolvers.binding.roles import GENERATED, VENDORED

Row = dict[str, Any]

_NOT_WRITTEN_HERE = (GENERATED, VENDORED)
_HUB_SHARE_OF_MODULES = 0.1
_FEWEST_USERS_OF_HUB = 10
_ALWAYS_ENOUGH_USERS_OF_HUB = 50
_FEWEST_COMMITS_AND_USERS_OF_HOTSPOT = 3
_MOST_LINES = 1000
_MOST_DEFINITIONS = 100
_FEWEST_TOKENS_OF_CLONE = 30
_FEWEST_LINES_OF_CLONE = 4


class _Clones(NamedTuple):
    tokens: int
    functions: list[Definition]

    @property
    def repeated_tokens(self) -> int:
        return self.tokens * (len(self.functions) - 1)


@in_bulk()
def rows_of(generation: Generation, view: str) -> list[Row]:
    """Vendored and generated code is nobody's to mend, so nothing is found in it."""
    own = own_rows(generation)
    aside = {file for file, module in own.modules.items() if module.role in _NOT_WRITTEN_HERE}
    return [row for row in _FINDERS[view](own) if row["file"] not in aside]


def _place(node: Definition) -> Row:
    return {"id": node.id, "dotted": node.dotted, "file": node.file, "line": node.line}


def _lines_of(node: Definition) -> int:
    return node.end_line - node.line + 1


def _cycles(own: Own) -> Iterator[Row]:
    sites = module_graph.imports(own, with_types=False)
    eager_imports = [pair for pair, site in sites.items() if not site.is_lazy]
    on_import = {id for cycle in module_graph.cycles(eager_imports) for id in cycle.members}
    largest_first = sorted(module_graph.cycles(sites), key=lambda cycle: -len(cycle.members))
    for number, cycle in enumerate(largest_first, 1):
        chains = _shortest_chains(cycle)
        for id in sorted(chains, key=lambda id: (len(chains[id]), id)):
            _, imported, *_ = chains[id]
            yield _place(own.nodes[id]) | {
                "cycle": number,
                "size": len(chains),
                "chain": " -> ".join(map(dotted_of, chains[id])),
                "line": sites[id, imported].line,
                "on_import": id in on_import,
            }


def _shortest_chains(cycle: module_graph.Cycle) -> dict[str, list[str]]:
    """For each module, a shortest way back to itself."""
    chains: dict[str, list[str]] = {}
    for src, dst in cycle.edges:
        chain = cycle.through((src, dst))
        chains[src] = min(chains.get(src, chain), chain, key=len)
    return chains


def _hotspots(own: Own) -> Iterator[Row]:
    from graphy.features.history import minting, shard

    history = shard.as_far_as_readable(own.generation, with_links=True)
    links = minting.read(history.tables.get("links", ()), ["dst", "link_type"])
    commits = Counter(dst for dst, link_type in links if link_type == "touches")
    pairs = {(use.src, use.dst) for use in own.uses}
    users = Counter(dst for src, dst in pairs if src != dst and not own.nodes[src].is_test)
    for id in sorted(commits, key=lambda id: (-commits[id] * users[id], id)):
        node = own.nodes.get(id)
        is_hot = min(commits[id], users[id]) >= _FEWEST_COMMITS_AND_USERS_OF_HOTSPOT
        if node and node.kind != "module" and is_hot:
            yield _place(node) | {"kind": node.kind, "commits": commits[id], "users": users[id]}


def _hubs(own: Own) -> Iterator[Row]:
    users: dict[str, set[str]] = defaultdict(set)
    for use in own.uses:
        used = own.nodes.get(use.dst)
        if used and use.file != used.file and not own.nodes[use.src].is_test:
            users[used.id].add(use.file)
    product_modules = sum(not module.is_test for module in own.modules.values())
    share = min(_HUB_SHARE_OF_MODULES * product_modules, _ALWAYS_ENOUGH_USERS_OF_HUB)
    enough = max(_FEWEST_USERS_OF_HUB, share)
    for id in sorted(users, key=lambda id: (-len(users[id]), id)):
        node = own.nodes[id]
        if len(users[id]) < enough or node.kind in ("module", "var"):
            continue
        # A constructor would only repeat its class.
        if not conventions.applied_to(own).of(id).callbacks.special_methods.holds(node.name):
            yield _place(node) | {"kind": node.kind, "users": len(users[id])}


def _oversized(own: Own) -> Iterator[Row]:
    counts = Counter(node.file for node in own.nodes.values() if node.kind not in ("module", "var"))
    for module in sorted(own.modules.values(), key=lambda module: (-module.end_line, module.file)):
        lines, definitions = module.end_line, counts[module.file]
        is_code = not module.is_test and not languages.is_template(module.file)
        if is_code and (lines > _MOST_LINES or definitions > _MOST_DEFINITIONS):
            yield _place(module) | {"lines": lines, "definitions": definitions}


def _clones(own: Own) -> Iterator[Row]:
    worst_first = sorted(_alike_functions(own), key=lambda each: (-each.repeated_tokens, each))
    for number, clones in enumerate(worst_first, 1):
        for node in clones.functions:
            yield _place(node) | {
                "clone": number,
                "copies": len(clones.functions),
                "tokens": clones.tokens,
                "lines": _lines_of(node),
            }


def _alike_functions(own: Own) -> list[_Clones]:
    functions = [
        node
        for node in own.nodes.values()
        if node.kind in FUNCTIONS and not node.is_test and node.role not in _NOT_WRITTEN_HERE
        if _lines_of(node) >= _FEWEST_LINES_OF_CLONE
    ]
    shapes = digests.shapes_of(own.generation, {node.file for node in functions})
    groups = defaultdict(list)
    for node in sorted(functions, key=lambda node: (node.file, node.line)):
        shape = shapes.get(node.file, {}).get(digests.path_of(own, node))
        if shape and shape.size >= _FEWEST_TOKENS_OF_CLONE:
            groups[shape.structure, shape.size].append(node)
    return [_Clones(size, nodes) for (_, size), nodes in groups.items() if len(nodes) > 1]


_FINDERS: dict[str, Callable[[Own], Iterable[Row]]] = {
    "cycles": _cycles,
    "dead_code": dead.findings,
    "unused_exports": dead.unused_exports,
    "hubs": _hubs,
    "hotspots": _hotspots,
    "oversized": _oversized,
    "clones": _clones,
    "dependency_gaps": gaps.findings,
    "route_gaps": route_gaps.findings,
    "deprecated_uses": deprecated_uses.findings,
}
