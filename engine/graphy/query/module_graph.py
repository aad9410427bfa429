"""Which of the repo's modules import which, and the cycles among them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from graphy.build.languages import COMPILED
from graphy.store.own import Definition, Own


class Site(NamedTuple):
    file: str
    line: int
    is_lazy: bool = False


class Cycle:
    """Modules that each lie on a cycle with every other."""

    def __init__(self, edges: list[tuple[str, str]]) -> None:
        import networkx as nx

        self.edges, self.members = edges, sorted({src for src, _ in edges})
        graph: nx.DiGraph[str] = nx.DiGraph(edges)
        self._path = partial(nx.shortest_path, graph)
        self.chain = min(map(self.through, edges), key=len)

    def through(self, edge: tuple[str, str]) -> list[str]:
        """A shortest cycle that begins with this edge, and ends where it began."""
        src, dst = edge
        return [src, *self._path(dst, src)]


def imports(own: Own, with_types: bool) -> dict[tuple[str, str], Site]:
    """Each pair of module ids with its first site, one that is not lazy if there is any.

    In a compiled language, any use of what another package's file defines counts as an import of that file.
    """
    by_statement: dict[tuple[str, str, int], list[tuple[str, str, bool]]] = {}
    found: dict[tuple[str, str], Site] = {}
    for use in own.uses:
        if (user := own.modules.get(use.file)) and user.language in COMPILED:
            used = own.module_of(use.dst)
            if used and use.is_firm and _are_apart(user, used):
                site = Site(use.file, use.line, is_lazy=True)  # no order of loading can go wrong
                found[user.id, used.id] = min(site, found.get((user.id, used.id), site))
        elif use.edge_type == "imports" and (with_types or not use.has("type_only")):
            by_statement.setdefault((use.src, use.file, use.line), []).append(
                (use.dst, use.has("binds"), use.has("lazy"))
            )
    for (src, file, line), uses in sorted(by_statement.items()):
        modules = {
            dst: own.nodes[dst]
            for dst, _, _ in uses
            if dst in own.nodes and own.nodes[dst].kind == "module"
        }
        takes_only_modules = all(dst in modules for dst, _, _ in uses)
        for dst, _, is_lazy in uses:
            # In `from . import tax`, the package is only the way to its module.
            is_way = takes_only_modules and any(
                m.dotted.startswith(f"{modules[dst].dotted}.") for m in modules.values()
            )
            if (
                dst in modules
                and dst != src
                and not is_way
                and ((src, dst) not in found or (found[src, dst].is_lazy and not is_lazy))
            ):
                found[src, dst] = Site(file, line, bool(is_lazy))
    return found


def _are_apart(a: Definition, b: Definition) -> bool:
    """The files of one package are one scope, and Rust's modules are part of those above them."""
    if a.language == "rust":
        return not f"{a.dotted}.".startswith(f"{b.dotted}.") and not b.dotted.startswith(
            f"{a.dotted}."
        )
    return a.dotted.rpartition(".")[0] != b.dotted.rpartition(".")[0]


def cycles(edges: Collection[tuple[str, str]]) -> Iterator[Cycle]:
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges))
    for members in sorted(
        sorted(each) for each in nx.strongly_connected_components(graph) if len(each) > 1
    ):
        inside = set(members)
        yield Cycle(sorted((src, dst) for src, dst in edges if src in inside and dst in inside))


def between_packages(
    own: Own, sites: Mapping[tuple[str, str], Site]
) -> dict[tuple[str, str], Site]:
    """The same imports, each between the two sibling packages or modules at which their names part."""
    found: dict[tuple[str, str], Site] = {}
    for (src, dst), site in sites.items():
        ours, theirs = own.nodes[src].dotted.split("."), own.nodes[dst].dotted.split(".")
        depth = next(
            (at for at, (a, b) in enumerate(zip(ours, theirs, strict=False), 1) if a != b), 0
        )
        if depth:
            found.setdefault((".".join(ours[:depth]), ".".join(theirs[:depth])), site)
    return found
