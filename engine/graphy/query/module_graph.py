"""Which of the repo's modules import which, and the cycles among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from graphy.prefixes import shared_start
from graphy.query import conventions
from graphy.store.own import Own, Use


class Site(NamedTuple):
    file: str
    line: int
    is_lazy: bool = False


class Cycle:
    """Modules that each lie on a cycle with every other."""

    def __init__(self, edges: list[tuple[str, str]]) -> None:
        import networkx as nx

        self.edges = edges
        self.members = sorted({src for src, _ in edges})
        graph: nx.DiGraph[str] = nx.DiGraph(edges)
        self._shortest_path = partial(nx.shortest_path, graph)
        self.chain = min(map(self.through, edges), key=len)

    def through(self, edge: tuple[str, str]) -> list[str]:
        """A shortest cycle that begins with this edge, and ends where it began."""
        src, dst = edge
        return [src, *self._shortest_path(dst, src)]


def imports(own: Own, with_types: bool) -> dict[tuple[str, str], Site]:
    """Each pair of module ids with its first site, one that is not lazy if there is any.

    Where a language needs no imports, any use of what another package's file defines counts as an
    import of that file.
    """
    by_language = conventions.applied_to(own)
    statements: dict[tuple[str, str, int], list[Use]] = defaultdict(list)
    found: dict[tuple[str, str], Site] = {}
    for use in own.uses:
        user = own.modules.get(use.file)
        if user and not (language := by_language[user.language]).needs_imports:
            used = own.module_of(use.dst)
            if used and use.is_firm and not language.share_scope(user, used):
                site = Site(use.file, use.line, is_lazy=True)  # no order of loading can go wrong
                found[user.id, used.id] = min(site, found.get((user.id, used.id), site))
        elif use.edge_type == "imports" and (with_types or not use.has("type_only")):
            statements[use.src, use.file, use.line].append(use)
    for statement in sorted(statements):
        for use in _imports_of_modules(own, statements[statement]):
            site = Site(use.file, use.line, is_lazy=bool(use.has("lazy")))
            earlier = found.get((use.src, use.dst))
            if not earlier or (earlier.is_lazy and not site.is_lazy):
                found[use.src, use.dst] = site
    return found


def _imports_of_modules(own: Own, statement: Sequence[Use]) -> Iterator[Use]:
    """Of the repo's other modules. In `from . import tax`, the package is only the way to one."""
    of_modules = [
        use for use in statement if use.dst in own.nodes and own.nodes[use.dst].kind == "module"
    ]
    takes_only_modules = len(of_modules) == len(statement)
    names = [own.nodes[use.dst].dotted for use in of_modules]
    for use in of_modules:
        inside = f"{own.nodes[use.dst].dotted}."
        is_way = takes_only_modules and any(name.startswith(inside) for name in names)
        if use.dst != use.src and not is_way:
            yield use


def cycles(edges: Collection[tuple[str, str]]) -> Iterator[Cycle]:
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges))
    components = [each for each in nx.strongly_connected_components(graph) if len(each) > 1]
    for members in sorted(components, key=min):
        yield Cycle(sorted((src, dst) for src, dst in edges if src in members and dst in members))


def between_packages(
    own: Own, sites: Mapping[tuple[str, str], Site]
) -> dict[tuple[str, str], Site]:
    """The same imports, each between the two siblings at which their names part.

    That of `shop.tax.rates` by `shop.cart.items` is one of `shop.tax` by `shop.cart`.
    """
    found: dict[tuple[str, str], Site] = {}
    for (src, dst), site in sites.items():
        user, used = own.nodes[src].dotted.split("."), own.nodes[dst].dotted.split(".")
        depth = len(shared_start(user, used)) + 1
        if depth <= min(len(user), len(used)):
            found.setdefault((".".join(user[:depth]), ".".join(used[:depth])), site)
    return found
