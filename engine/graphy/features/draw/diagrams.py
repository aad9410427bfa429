"""What a drawing holds: boxes and arrows, grouped and thinned until they can be read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from graphy.features.draw import pillars
from graphy.features.draw.layers import layered
from graphy.features.draw.results import Arrow, BoxRow
from graphy.query.layout import counted, short
from graphy.query.steps import Steps
from graphy.store.index import Index, Node
from graphy.store.own import Definition, Own
from graphy_producers.facts.ids import unsegment
from graphy_resolvers.binding.rows import BY_SHAPE

MOST_BOXES = 16
_MOST_A_HOP = 12  # boxes on each side of a symbol
_ARROWS_PER_BOX = 2


class Diagram(NamedTuple):
    title: str
    boxes: list[BoxRow]
    arrows: list[Arrow]
    arrows_total: int


class _Group(NamedTuple):
    label: str
    detail: str
    first: Node | Definition
    size: int
    is_focus: bool = False


def of_pillars(own: Own) -> Diagram:
    ties = pillars.ties_of(own)
    found = pillars.pillars_of(own, ties)
    groups = [_Group(p.name, _described(p.modules), p.modules[0], len(p.modules)) for p in found]
    places = {
        module.file: number for number, pillar in enumerate(found) for module in pillar.modules
    }
    return _diagram("The pillars", groups, _summed(ties, places))


def of_package(index: Index, package: str, modules: list[Node]) -> Diagram:
    """Its subpackages and modules, with the smallest together if there are too many."""
    steps, held = Steps(index), defaultdict(list)
    for module in sorted(modules, key=lambda module: (-module.end_line, module.id)):
        held[
            module.dotted[len(package) + bool(package) :].partition(".")[0]
            or package.rpartition(".")[2]
        ].append(module)
    names = sorted(held, key=lambda name: (-sum(module.end_line for module in held[name]), name))
    if len(names) > MOST_BOXES:
        rest, names = names[MOST_BOXES - 1 :], names[: MOST_BOXES - 1]
        names.append(label := f"{len(rest)} smaller ones")
        held[label] = [module for name in rest for module in held[name]]
    groups = [
        _Group(unsegment(name), _described(held[name]), held[name][0], len(held[name]))
        for name in names
    ]
    places = {
        id: at
        for at, name in enumerate(names)
        for module in held[name]
        for id in steps.with_members(module.id)
    }
    edges = (
        (id, edge)
        for id in places
        for edge in index.edges(id, False)
        if edge.kind.rule not in BY_SHAPE
    )
    uses = {(id, edge.other): 1 for id, edge in edges if edge.kind.is_sure}
    return _diagram(
        f"The modules of {package}" if package else "The top-level packages",
        groups,
        _summed(uses, places),
    )


def of_symbol(index: Index, seed: Node, radius: int) -> Diagram:
    """What uses it and what it uses. A crowded hop is grouped by module, then by package."""
    steps = Steps(index)
    places = dict.fromkeys(steps.with_members(seed.id), 0)
    groups = [_Group(short(seed.id), f"{seed.file}:{seed.line}", seed, 1, is_focus=True)]
    uses: dict[tuple[str, str], int] = {}
    sure, frontiers = set(), {True: list(places), False: list(places)}
    for _ in range(radius):
        for inward, frontier in frontiers.items():
            found: dict[str, Node] = {}
            for id in frontier:
                for step in (steps.dependents if inward else steps.dependencies)(id):
                    node = index.node(step.id)
                    is_telling = step.edge_type != "imports" or seed.kind == "module"
                    if node and is_telling and (inward or node.kind != "var"):
                        uses[pair := (step.id, id) if inward else (id, step.id)] = 1
                        sure.update([pair] * step.is_sure)
                        found |= {} if step.id in places else {step.id: node}
            most = max(1, min(_MOST_A_HOP, (2 * MOST_BOXES - len(groups)) // 2))
            for group, nodes in (
                _gathered(list(found.values()), most) if len(groups) < 2 * MOST_BOXES else ()
            ):
                places |= {node.id: len(groups) for node in nodes}
                groups.append(group)
            frontier[:] = [
                id for id, node in found.items() if id in places and node.kind != "module"
            ]
    certain = _summed(dict.fromkeys(sure, 1), places)
    return _diagram(
        f"Around {seed.dotted}", groups, _summed(uses, places), lambda edge: edge in certain
    )


def _gathered(nodes: list[Node], most: int) -> list[tuple[_Group, list[Node]]]:
    nodes = sorted(
        nodes, key=lambda node: (node.is_test, node.origin != "own", node.file, node.line, node.id)
    )
    held: dict[str, list[Node]] = {}
    keys: tuple[Callable[[Node], str], ...] = (
        lambda node: node.id,
        lambda node: "tests" if node.is_test else node.id,
        lambda node: (
            "tests" if node.is_test else node.file if node.origin == "own" else node.corpus
        ),
        lambda node: (
            "tests"
            if node.is_test
            else "/".join(node.file.split("/")[:2])
            if node.origin == "own"
            else node.corpus
        ),
    )
    for key in keys:
        held = defaultdict(list)
        for node in nodes:
            held[key(node)].append(node)
        if len(held) <= most:
            break
    names = sorted(held, key=lambda name: -len(held[name])) if len(held) > most else list(held)
    if rest := names[most - 1 :] if len(names) > most else []:
        names[most - 1 :] = [label := f"{len(rest)} more places"]
        held[label] = [node for name in rest for node in held[name]]
    groups = []
    for name in names:
        first, *others = members = held[name]
        label, detail = (
            (name, counted(len(members), "definition"))
            if others
            else (short(first.id), f"{first.file}:{first.line}")
        )
        groups.append((_Group(label, detail, first, len(members)), members))
    return groups


def _described(modules: list[Node] | list[Definition]) -> str:
    return (
        counted(modules[0].end_line, "line")
        if len(modules) == 1
        else counted(len(modules), "module")
    )


def _summed(
    uses: Mapping[tuple[str, str], int], places: Mapping[str, int]
) -> Counter[tuple[int, int]]:
    found: Counter[tuple[int, int]] = Counter()
    for (src, dst), count in uses.items():
        if src in places and dst in places and places[src] != places[dst]:
            found[places[src], places[dst]] += count
    return found


def _diagram(
    title: str,
    groups: list[_Group],
    weights: Mapping[tuple[int, int], int],
    is_sure: Callable[[tuple[int, int]], bool] = lambda edge: True,
) -> Diagram:
    edges = sorted(weights, key=lambda edge: (-weights[edge], edge))
    _, closing = layered(len(groups), weights)
    if len(edges) > _ARROWS_PER_BOX * len(
        groups
    ):  # each box keeps its strongest ties, and the strongest cycles show
        forward = [edge for edge in edges if edge not in closing]
        kept = {*[edge for edge in edges if edge in closing][: 1 + len(groups) // 4]}
        kept.update(edge[::-1] for edge in list(kept) if edge[::-1] in weights)
        for at, group in enumerate(groups):
            for end, most in ((0, _ARROWS_PER_BOX), (1, 1)):
                kept.update(
                    [edge for edge in forward if edge[end] == at][
                        : None if group.is_focus else most
                    ]
                )
        if len(kept) > 1.5 * len(groups) and not any(group.is_focus for group in groups):
            import networkx as nx

            strongest = {
                next((edge for edge in forward if edge[0] == at), None) for at in range(len(groups))
            }
            needed = nx.transitive_reduction(nx.DiGraph(sorted(kept - closing))).edges
            kept = {
                e for e in kept if e in closing or e in strongest or e in needed or e[::-1] in kept
            }
        edges = [edge for edge in edges if edge in kept]
    layers, _ = layered(len(groups), {edge: weights[edge] for edge in edges if edge not in closing})
    order = sorted(range(len(groups)), key=lambda at: (layers[at], groups[at].label, at))
    boxes = [
        BoxRow(
            id=group.first.id,
            label=group.label,
            detail=group.detail,
            file=group.first.file,
            line=group.first.line,
            layer=layers[at],
            count=group.size,
            is_focus=group.is_focus,
        )
        for at in order
        for group in [groups[at]]
    ]
    arrows = [
        Arrow(
            src=order.index(edge[0]),
            dst=order.index(edge[1]),
            uses=weights[edge],
            closes_cycle=edge in closing,
            certainty="sure" if is_sure(edge) else "may",
        )
        for edge in edges
    ]
    return Diagram(title, boxes, sorted(arrows, key=lambda arrow: arrow["src"]), len(weights))
