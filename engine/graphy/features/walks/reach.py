"""All that depends on something, for `blast`, and all that it depends on, for `descend`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from graphy.build import languages
from graphy.build.freshness import View
from graphy.features.memory import folders
from graphy.features.walks.results import Crossing, LabelRow, ReachResult
from graphy.features.walks.seeds import Seeds
from graphy.query import blind_spots, search, symbols
from graphy.query.results import envelope, first, interest
from graphy.query.search import SEED, Found, Stepper
from graphy.query.steps import Step, Steps
from graphy.store.index import Index, Label, Node, kind_of
from graphy.store.kept import Reached
from graphy_resolvers.binding import reasons

if TYPE_CHECKING:
    from graphy.features.memory.passages import PassageRow

# The names of these labels are known to mean something else.
_NO_LEADS = reasons.SETTLED | {reasons.UNKNOWN_VALUE}


def blast(
    view: View, seeds: Seeds, revision: str | None, depth: int | None, limit: int
) -> ReachResult:
    index = view.generation.index
    ids = list(dict.fromkeys([*seeds.whole, *seeds.ids]))

    def dependents() -> Reached:
        return of_seeds(Steps(index), seeds, depth)

    if revision is None:
        found = search.recalled(view, "blast", ids, dependents, depth=depth)
    else:
        found = Found(dependents(), from_store=False)
    broken = [label for id, labels in seeds.broken.items() if "://" in id for label in labels]
    nodes = [node for id in seeds.whole if (node := index.node(id))]
    existed_before = [*seeds.gone, *(node for node in nodes if node.id not in seeds.added)]
    is_used = revision is not None or any(way.hop for way in found.reached.values())
    possible = [label for label in leads(index, existed_before, is_used) if label not in broken]
    said = conversations(view, nodes)
    return replace(
        _result(view, ids, found, depth, limit, foremost={label.src for label in broken}),
        leads=[_label_row(label) for label in first(possible, limit)],
        leads_total=len(possible),
        diff=revision,
        changes=seeds.rows,
        unbounded=seeds.unbounded,
        broken=[_label_row(label) for label in first(broken, limit)],
        broken_total=len(broken),
        conversations=first(said, limit),
        conversations_total=len(said),
    )


def of_seeds(steps: Steps, seeds: Seeds, depth: int | None) -> Reached:
    """All that depends on the seeds."""

    def dependents(id: str) -> Iterable[Step]:
        if id in seeds.broken:  # it has no node, so its uses are labels
            return [Step(x.src, x.edge_type, True, x.file, x.line) for x in seeds.broken[id]]
        return steps.dependents(id)

    members = [id for seed in seeds.whole for id in steps.with_members(seed)]
    starts_from_a_module = any(kind_of(seed) == "module" for seed in seeds.whole)
    from_modules = dependents if starts_from_a_module else steps.callers
    return _spread([*members, *seeds.broken, *seeds.alone], dependents, from_modules, depth)


def descend(view: View, symbol: str, depth: int | None, limit: int) -> ReachResult:
    index = view.generation.index
    seed = symbols.resolve(index, symbol)

    def dependencies() -> Reached:
        steps = Steps(index)
        from_modules = steps.dependencies if seed.kind == "module" else search.no_steps
        return _spread(steps.with_members(seed.id), steps.dependencies, from_modules, depth)

    found = search.recalled(view, "descend", [seed.id], dependencies, depth=depth)
    return _result(view, [seed.id], found, depth, limit)


def _spread(seeds: list[str], steps: Stepper, from_modules: Stepper, depth: int | None) -> Reached:
    reached = dict.fromkeys(seeds, SEED)
    for _ in search.levels(reached, steps, from_modules, depth):
        pass
    return reached


def conversations(view: View, nodes: Sequence[Node]) -> list[PassageRow]:
    """Those that mention any of the nodes, newest first."""
    root = str(view.generation.home.root)
    if not folders.exists(folders.root_of(root)):
        return []
    from graphy.features.history.mentions import about

    return about(view.generation.index, root, nodes)[::-1]


def leads(index: Index, nodes: Sequence[Node], is_used: bool) -> list[Label]:
    """Unresolved uses of the same name. Any of them may be a dependent; none is known to be.

    `x.charge()`, where nothing tells what `x` is, is a lead for `Card.charge`.
    """
    names = dict.fromkeys(node.name for node in nodes)
    named = (label for name in names for label in index.labels_named(name))
    found = [label for label in named if label.reason not in _NO_LEADS]
    holders = [node for id in {label.src for label in found} if (node := index.node(id))]
    in_the_repo = {node.id for node in holders if node.origin == "own"}
    in_tests = {node.id for node in holders if node.is_test}
    if is_used and all(node.origin == "own" for node in nodes):
        # A dependency calls the repo only by duck typing: worth a look if nothing else calls it.
        found = [label for label in found if label.src in in_the_repo]
    return sorted(
        found, key=lambda x: (x.src not in in_the_repo, x.src in in_tests, x.file, x.line, x)
    )


def _result(
    view: View,
    seeds: list[str],
    found: Found,
    depth: int | None,
    limit: int,
    foremost: Container[str] = (),
) -> ReachResult:
    index = view.generation.index
    reached = found.reached

    def urgency(node: Node) -> tuple[bool, int, bool, bool]:
        way = reached[node.id]
        return node.id not in foremost, way.hop, _is_schema_file(node), way.is_uncertain

    nodes = [node for id, way in reached.items() if way.hop and (node := index.node(id))]
    nodes.sort(key=interest)
    nodes.sort(key=urgency)
    crossings = _crossings(reached, nodes)
    files = blind_spots.files_of(view.generation, reached)
    return ReachResult(
        rows=[search.hop_row(index, reached, node.id) for node in first(nodes, limit)],
        seeds=seeds,
        depth=depth,
        from_store=found.from_store,
        packages=dict(Counter(node.corpus for node in nodes).most_common()),
        crossings=first(crossings, limit),
        crossings_total=len(crossings),
        uncertain=sum(reached[node.id].is_uncertain for node in nodes),
        leads=[],
        leads_total=0,
        blind_spots=blind_spots.around(view.generation, files),
        **envelope(view, len(nodes), limit),
    )


def _is_schema_file(node: Node) -> bool:
    """Dozens of migrations may mention a table. They must not crowd out the code that uses it."""
    if node.kind != "module":
        return False
    language = languages.of_file(node.file)
    return language is not None and language.is_schema


def _crossings(reached: Reached, nodes: list[Node]) -> list[Crossing]:
    """One for each pair of packages that a hop leads from and to."""
    arrivals: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for node in nodes:
        from_corpus, is_a_node, _ = reached[node.id].via.partition("://")
        if is_a_node and from_corpus != node.corpus:
            arrivals[from_corpus, node.corpus].append(node)
    crossings = []
    for (from_corpus, to_corpus), arrived in arrivals.items():
        # A sure chain says more than an uncertain one, and a use more than an import.
        example = min(arrived, key=lambda x: (reached[x.id].is_uncertain, x.kind == "module"))
        crossings.append(
            Crossing(
                from_corpus=from_corpus,
                to_corpus=to_corpus,
                count=len(arrived),
                chain=search.chain(reached, example.id),
                certainty=search.certainty_of(reached[example.id]),
            )
        )
    return crossings


def _label_row(label: Label) -> LabelRow:
    return LabelRow(
        id=label.src,
        file=label.file,
        line=label.line,
        name=label.name,
        text=label.text,
        edge_type=label.edge_type,
        reason=label.reason,
    )
