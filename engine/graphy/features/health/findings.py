"""Each kind of finding as the rows of its view."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from graphy.bulk import in_bulk
from graphy.features.health import dead, declared
from graphy.features.impact import digests
from graphy.query import module_graph
from graphy.store.generation import Generation
from graphy.store.index import dotted_of
from graphy.store.own import FUNCTIONS, Definition, Own, own_rows

Row = dict[str, Any]
_LEAST_HUB_USERS, _HUB_SHARE = 10, 0.1  # of the product's modules
_LEAST_HOT = 3  # commits, and users
_MOST_LINES, _MOST_DEFINITIONS = 1000, 100
_LEAST_CLONE_TOKENS, _LEAST_CLONE_LINES = 30, 4


@in_bulk()
def rows_of(generation: Generation, view: str) -> list[Row]:
    return list(_FINDERS[view](own_rows(generation)))


def _place(node: Definition) -> Row:
    return {"id": node.id, "dotted": node.dotted, "file": node.file, "line": node.line}


def _cycles(own: Own) -> Iterator[Row]:
    sites = module_graph.imports(own, with_types=False)
    eager = {
        id
        for cycle in module_graph.cycles([pair for pair, s in sites.items() if not s.is_lazy])
        for id in cycle.members
    }
    for number, cycle in enumerate(
        sorted(module_graph.cycles(sites), key=lambda cycle: -len(cycle.members)), 1
    ):
        chains: dict[str, list[str]] = {}
        for edge in cycle.edges:
            chain = cycle.through(edge)
            chains[edge[0]] = min(chains.get(edge[0], chain), chain, key=len)
        for id in sorted(chains, key=lambda id: (len(chains[id]), id)):
            site = sites[id, chains[id][1]]
            about = {
                "cycle": number,
                "size": len(chains),
                "chain": " -> ".join(map(dotted_of, chains[id])),
            }
            yield _place(own.nodes[id]) | about | {"line": site.line, "on_import": id in eager}


def _hotspots(own: Own) -> Iterator[Row]:
    from graphy.features.history import minting, shard

    links = minting.read(
        shard.as_far_as_readable(own.generation, with_links=True).tables.get("links", ()),
        ["dst", "link_type"],
    )
    commits = Counter(dst for dst, link_type in links if link_type == "touches")
    users = Counter(
        dst
        for src, dst in {(use.src, use.dst) for use in own.uses}
        if not own.nodes[src].is_test and src != dst
    )
    for id in sorted(commits, key=lambda id: (-commits[id] * users[id], id)):
        if (
            (node := own.nodes.get(id))
            and node.kind != "module"
            and min(commits[id], users[id]) >= _LEAST_HOT
        ):
            yield _place(node) | {"kind": node.kind, "commits": commits[id], "users": users[id]}


def _hubs(own: Own) -> Iterator[Row]:
    users: dict[str, set[str]] = defaultdict(set)
    for use in own.uses:
        if (
            use.dst in own.nodes
            and not own.nodes[use.src].is_test
            and use.file != own.nodes[use.dst].file
        ):
            users[use.dst].add(use.file)
    least = max(
        _LEAST_HUB_USERS,
        _HUB_SHARE * min(500, sum(not module.is_test for module in own.modules.values())),
    )
    for id in sorted(users, key=lambda id: (-len(users[id]), id)):
        if (
            len(users[id]) >= least
            and own.nodes[id].kind not in ("module", "var")
            and not id.endswith("__")
        ):
            yield _place(own.nodes[id]) | {"kind": own.nodes[id].kind, "users": len(users[id])}


def _oversized(own: Own) -> Iterator[Row]:
    counts = Counter(node.file for node in own.nodes.values() if node.kind not in ("module", "var"))
    for module in sorted(own.modules.values(), key=lambda module: (-module.end_line, module.file)):
        if not module.is_test and (
            module.end_line > _MOST_LINES or counts[module.file] > _MOST_DEFINITIONS
        ):
            yield _place(module) | {"lines": module.end_line, "definitions": counts[module.file]}


def _clones(own: Own) -> Iterator[Row]:
    functions = [
        n
        for n in own.nodes.values()
        if n.kind in FUNCTIONS and not n.is_test and n.end_line - n.line + 1 >= _LEAST_CLONE_LINES
    ]
    shapes, groups = (
        digests.shapes_of(own.generation, {node.file for node in functions}),
        defaultdict(list),
    )
    for node in sorted(functions, key=lambda node: (node.file, node.line)):
        shape = shapes.get(node.file, {}).get(digests.path_of(own, node))
        if shape and shape.size >= _LEAST_CLONE_TOKENS:
            groups[shape.structure, shape.size].append(node)
    found = sorted(
        (-size * (len(nodes) - 1), size, nodes)
        for (_, size), nodes in groups.items()
        if len(nodes) > 1
    )
    for number, (_, size, nodes) in enumerate(found, 1):
        for node in nodes:
            yield _place(node) | {
                "clone": number,
                "copies": len(nodes),
                "tokens": size,
                "lines": node.end_line - node.line + 1,
            }


_FINDERS: dict[str, Callable[[Own], Iterable[Row]]] = {
    "cycles": _cycles,
    "dead_code": dead.findings,
    "hubs": _hubs,
    "hotspots": _hotspots,
    "oversized": _oversized,
    "clones": _clones,
    "dependency_gaps": declared.findings,
}
