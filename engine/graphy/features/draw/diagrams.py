"""What a drawing holds: boxes and arrows, grouped and thinned until they can be read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from graphy.features.draw import pillars, services
from graphy.features.draw.layers import Link, layered, links_between
from graphy.features.draw.results import Arrow, BoxRow
from graphy.features.draw.thinning import thinned
from graphy.query.layout import counted, readable, short
from graphy.query.steps import Step, Steps
from graphy.store.index import Index, Node
from graphy.store.own import Definition, Own
from graphy_producers.ids import unsegment
from graphy_resolvers.binding.edge_rules import BY_SHAPE

MOST_BOXES = 16
_FEWEST_SERVICES = 3  # for a repo to be drawn by them
_MOST_A_HOP = 12  # boxes on each side of a symbol
_MOST_AROUND_SYMBOL = 2 * MOST_BOXES


class Diagram(NamedTuple):
    title: str
    boxes: list[BoxRow]
    arrows: list[Arrow]
    arrows_total: int


class _Box(NamedTuple):
    label: str
    detail: str
    nodes: Sequence[Node | Definition]  # the first stands for them all


def of_repo(own: Own) -> Diagram:
    """A system of several services is drawn as those, and any other repo as its pillars."""
    by_services = of_services(own)
    return by_services if len(by_services.boxes) >= _FEWEST_SERVICES else of_pillars(own)


def of_services(own: Own) -> Diagram:
    """Those that call or are called. An arrow counts pairs of a caller and a route or RPC."""
    calls = services.remote_calls(own)
    modules = [each for each in own.modules.values() if not each.is_test] if calls else []
    folder_of = services.by_file(own, modules, calls)
    calls = [each for each in calls if folder_of[each.client.file] != folder_of[each.server.file]]
    involved = {folder_of[node.file] for each in calls for node in (each.client, each.server)}
    held: dict[str, list[Definition]] = {folder: [] for folder in sorted(involved)}
    for module in sorted(modules, key=lambda module: (-module.end_line, module.id)):
        held.get(folder_of[module.file], []).append(module)
    names = [services.name_of(folder, held[folder]) for folder in held]
    boxes = [
        _box_of_modules(name if names.count(name) == 1 else folder or name, held[folder])
        for name, folder in zip(names, held, strict=True)
    ]
    box_of = {module.file: at for at, each in enumerate(held.values()) for module in each}
    weights, may = _remote_links(calls, box_of)
    title = "The services" if boxes else "No service is seen to call another"
    return _diagram(title, boxes, weights, may, keeps_all=True)


def _remote_links(
    calls: list[services.RemoteCall], box_of: Mapping[str, int]
) -> tuple[Mapping[Link, int], set[Link]]:
    """With those of them that no sure call makes."""
    every = links_between(Counter((e.client.file, e.server.file) for e in calls), box_of)
    sure = Counter((each.client.file, each.server.file) for each in calls if each.is_sure)
    return every, every.keys() - links_between(sure, box_of).keys()


def of_pillars(own: Own) -> Diagram:
    ties = pillars.ties_of(own)
    found = pillars.pillars_of(own, ties)
    boxes = [_box_of_modules(pillar.name, pillar.modules) for pillar in found]
    box_of = {module.file: at for at, pillar in enumerate(found) for module in pillar.modules}
    weights = links_between(ties, box_of)
    remote, may = _remote_links(services.remote_calls(own), box_of)
    return _diagram("The pillars", boxes, {**remote, **weights}, may - weights.keys())


def of_package(index: Index, package: str, modules: list[Node]) -> Diagram:
    """Its subpackages and modules, with the smallest together if there are too many."""
    children = _children(package, modules)
    steps = Steps(index)
    box_of = {
        id: at
        for at, held in enumerate(children.values())
        for module in held
        for id in steps.with_members(module.id)
    }
    uses = {
        (id, edge.other): 1
        for id in box_of
        for edge in index.edges(id, inward=False)
        if edge.kind.is_sure and edge.kind.rule not in BY_SHAPE
    }
    title = f"The modules of {package}" if package else "The top-level packages"
    boxes = [_box_of_modules(unsegment(name), held) for name, held in children.items()]
    return _diagram(title, boxes, links_between(uses, box_of))


def _children(package: str, modules: list[Node]) -> dict[str, list[Node]]:
    """By the name that follows the package's, the largest first. `shop.pay.card` is in `pay`."""
    prefix = f"{package}." if package else ""
    own_name = package.rpartition(".")[2]
    held = defaultdict(list)
    for module in sorted(modules, key=lambda module: (-module.end_line, module.id)):
        name = module.dotted[len(prefix) :].partition(".")[0]
        held[name or own_name].append(module)
    names = sorted(held, key=lambda name: (-sum(module.end_line for module in held[name]), name))
    return _with_rest_merged({name: held[name] for name in names}, MOST_BOXES, "smaller ones")


def of_symbol(index: Index, seed: Node, radius: int) -> Diagram:
    """What uses it and what it uses."""
    around = _Neighbourhood(index, seed)
    users = used = list(around.box_of)
    for _ in range(radius):
        users = around.grow(users, inward=True)
        used = around.grow(used, inward=False)
    weights = links_between(dict.fromkeys(around.uses, 1), around.box_of)
    sure = links_between(dict.fromkeys(around.sure_uses, 1), around.box_of)
    may = weights.keys() - sure.keys()
    return _diagram(f"Around {readable(seed.dotted)}", around.boxes, weights, may=may, focus=0)


class _Neighbourhood:
    """The boxes around a symbol, which grow hop by hop."""

    def __init__(self, index: Index, seed: Node) -> None:
        self._index = index
        self._steps = Steps(index)
        self._seed = seed
        self.boxes = [_box_of_node(seed)]
        self.box_of = dict.fromkeys(self._steps.with_members(seed.id), 0)
        self.uses: set[tuple[str, str]] = set()  # the ids of the user and of the used
        self.sure_uses: set[tuple[str, str]] = set()

    def grow(self, frontier: list[str], inward: bool) -> list[str]:
        """Adds one hop, and returns the ids from which the next begins."""
        steps_from = self._steps.dependents if inward else self._steps.dependencies
        found: dict[str, Node] = {}
        for id in frontier:
            for step in steps_from(id):
                node = self._index.node(step.id)
                if not node or not self._is_telling(step, node, inward):
                    continue
                use = (step.id, id) if inward else (id, step.id)
                self.uses.add(use)
                if step.is_sure:
                    self.sure_uses.add(use)
                if step.id not in self.box_of:
                    found[step.id] = node
        self._add_boxes(found.values())
        return [id for id, node in found.items() if id in self.box_of and node.kind != "module"]

    def _is_telling(self, step: Step, node: Node, inward: bool) -> bool:
        if step.edge_type == "imports" and self._seed.kind != "module":
            return False
        return inward or node.kind != "var"

    def _add_boxes(self, nodes: Iterable[Node]) -> None:
        room = _MOST_AROUND_SYMBOL - len(self.boxes)
        if room <= 0:
            return
        for name, held in _grouped(nodes, most=max(1, min(_MOST_A_HOP, room // 2))).items():
            self.box_of |= {node.id: len(self.boxes) for node in held}
            if len(held) == 1:
                self.boxes.append(_box_of_node(held[0]))
            else:
                self.boxes.append(_Box(name, counted(len(held), "definition"), held))


def _grouped(nodes: Iterable[Node], most: int) -> dict[str, list[Node]]:
    """As finely as gives no more than so many groups."""

    def product_first(node: Node) -> tuple[bool, bool, str, int, str]:
        return node.is_test, node.origin != "own", node.file, node.line, node.id

    ordered = sorted(nodes, key=product_first)
    groups: dict[str, list[Node]] = {}
    for group_of in _FINEST_FIRST:
        groups = {}
        for node in ordered:
            groups.setdefault(group_of(node), []).append(node)
        if len(groups) <= most:
            return groups
    largest_first = sorted(groups, key=lambda name: -len(groups[name]))
    return _with_rest_merged({name: groups[name] for name in largest_first}, most, "more places")


def _each_apart(node: Node) -> str:
    return node.id


def _tests_together(node: Node) -> str:
    return "tests" if node.is_test else node.id


def _by_file(node: Node) -> str:
    if node.is_test:
        return "tests"
    return node.file if node.origin == "own" else node.corpus


def _by_folder(node: Node) -> str:
    if node.is_test or node.origin != "own":
        return _by_file(node)
    return "/".join(node.file.split("/")[:2])


_FINEST_FIRST: Sequence[Callable[[Node], str]] = (
    _each_apart,
    _tests_together,
    _by_file,
    _by_folder,
)


def _with_rest_merged(groups: dict[str, list[Node]], most: int, noun: str) -> dict[str, list[Node]]:
    """If there are too many, the last ones become one, named as in "5 more places"."""
    if len(groups) <= most:
        return groups
    names = list(groups)
    kept, rest = names[: most - 1], names[most - 1 :]
    merged = [node for name in rest for node in groups[name]]
    return {name: groups[name] for name in kept} | {f"{len(rest)} {noun}": merged}


def _box_of_node(node: Node) -> _Box:
    return _Box(short(node.id), f"{node.file}:{node.line}", [node])


def _box_of_modules(label: str, modules: Sequence[Node | Definition]) -> _Box:
    if len(modules) == 1:
        return _Box(label, counted(modules[0].end_line, "line"), modules)
    return _Box(label, counted(len(modules), "module"), modules)


def _diagram(
    title: str,
    boxes: list[_Box],
    weights: Mapping[Link, int],
    may: Container[Link] = (),
    focus: int | None = None,
    keeps_all: bool = False,
) -> Diagram:
    closing = layered(len(boxes), weights).closing
    links = sorted(weights) if keeps_all else thinned(weights, closing, len(boxes), focus)
    forward = {link: weights[link] for link in links if link not in closing}
    layers = layered(len(boxes), forward).layers
    order = sorted(range(len(boxes)), key=lambda at: (layers[at], boxes[at].label, at))
    rows = [_row(boxes[at], layers[at], is_focus=at == focus) for at in order]
    arrows = [
        Arrow(
            src=order.index(link.src),
            dst=order.index(link.dst),
            uses=weights[link],
            closes_cycle=link in closing,
            certainty="may" if link in may else "sure",
        )
        for link in links
    ]
    return Diagram(title, rows, sorted(arrows, key=lambda arrow: arrow["src"]), len(weights))


def _row(box: _Box, layer: int, is_focus: bool) -> BoxRow:
    first = box.nodes[0]
    return BoxRow(
        id=first.id,
        label=box.label,
        detail=box.detail,
        file=first.file,
        line=first.line,
        layer=layer,
        count=len(box.nodes),
        is_focus=is_focus,
    )
