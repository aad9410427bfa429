"""The verbs `blast` and `descend`: all that depends on something, and all that it depends on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from graphy.build import languages
from graphy.build.freshness import View
from graphy.features.memory import folders
from graphy.features.memory.passages import PassageRow
from graphy.features.walks.results import Crossing, LabelRow, ReachResult
from graphy.features.walks.seeds import Seeds
from graphy.query import blind_spots, search, symbols
from graphy.query.results import envelope, first, interest
from graphy.query.search import SEED
from graphy.query.steps import Step, Steps
from graphy.store.index import Index, Label, Node, kind_of
from graphy.store.kept import Reached
from graphy_resolvers.binding import reasons

_NO_LEADS = reasons.SETTLED | {
    reasons.UNKNOWN_VALUE
}  # their names are known to mean something else


def blast(
    view: View, seeds: Seeds, revision: str | None, depth: int | None, limit: int
) -> ReachResult:
    index = view.generation.index
    steps, ids = Steps(index), list(dict.fromkeys([*seeds.whole, *seeds.ids]))
    if revision is None:
        reached, from_store = search.recalled(
            view, "blast", ids, None, depth, lambda: of_seeds(steps, seeds, depth)
        )
    else:
        reached, from_store = of_seeds(steps, seeds, depth), False
    broken = [label for id, labels in seeds.broken.items() if "://" in id for label in labels]
    named = [
        *seeds.gone,
        *(node for id in seeds.whole if id not in seeds.added and (node := index.node(id))),
    ]
    is_used = revision is not None or any(way.hop for way in reached.values())
    unsure = [label for label in leads(index, named, is_used) if label not in broken]
    result = _result(
        view, ids, reached, from_store, depth, limit, unsure, {label.src for label in broken}
    )
    said = conversations(view, [node for id in seeds.whole if (node := index.node(id))])
    return replace(
        result,
        diff=revision,
        changes=seeds.rows,
        unbounded=seeds.unbounded,
        broken=[_label_row(label) for label in first(broken, limit)],
        broken_total=len(broken),
        conversations=first(said, limit),
        conversations_total=len(said),
    )


def conversations(view: View, nodes: Sequence[Node]) -> list[PassageRow]:
    """The newest first."""
    root = str(view.generation.home.root)
    if not folders.exists(folders.root_of(root)):
        return []
    from graphy.features.history.mentions import about

    return about(view.generation.index, root, nodes)[::-1]


def of_seeds(steps: Steps, seeds: Seeds, depth: int | None) -> Reached:
    def dependents(id: str) -> Iterator[Step]:
        if id in seeds.broken:
            return (
                Step(label.src, label.edge_type, True, label.file, label.line)
                for label in seeds.broken[id]
            )
        return steps.dependents(id)

    return _spread(
        steps, seeds.whole, dependents, depth, [*seeds.broken, *seeds.alone], steps.callers
    )


def descend(view: View, symbol: str, depth: int | None, limit: int) -> ReachResult:
    index = view.generation.index
    steps, ids = Steps(index), [symbols.resolve(index, symbol).id]
    found = search.recalled(
        view, "descend", ids, None, depth, lambda: _spread(steps, ids, steps.dependencies, depth)
    )
    return _result(view, ids, *found, depth, limit, [])


def leads(index: Index, nodes: Sequence[Node], is_used: bool) -> list[Label]:
    """Unresolved uses of the same name. Any of them may be a dependent; none is known to be."""
    names = dict.fromkeys(node.name for node in nodes)
    found = [
        label
        for name in names
        for label in index.labels_named(name)
        if label.reason not in _NO_LEADS
    ]
    holders = {src: index.node(src) for src in {label.src for label in found}}
    if is_used and all(node.origin == "own" for node in nodes):
        # A dependency calls the repo only by duck typing, which is worth a look when nothing else calls it.
        found = [
            label for label in found if (holder := holders[label.src]) and holder.origin == "own"
        ]
    return sorted(
        found,
        key=lambda label: (
            interest(node)[:2] if (node := holders[label.src]) else (),
            label.file,
            label.line,
            label,
        ),
    )


def _spread(
    steps: Steps,
    seeds: list[str],
    step: search.Stepper,
    depth: int | None,
    alone: Sequence[str] = (),
    callers: search.Stepper | None = None,
) -> Reached:
    reached = dict.fromkeys(
        [*(id for seed in seeds for id in steps.with_members(seed)), *alone], SEED
    )
    from_modules = any(kind_of(seed) == "module" for seed in seeds)
    for _ in search.levels(reached, list(reached), step, depth, from_modules, callers):
        pass
    return reached


def _result(
    view: View,
    seeds: list[str],
    reached: Reached,
    from_store: bool,
    depth: int | None,
    limit: int,
    labels: list[Label],
    foremost: Container[str] = (),
) -> ReachResult:
    index = view.generation.index
    nodes = [node for id, way in reached.items() if way.hop and (node := index.node(id))]
    nodes.sort(key=interest)
    nodes.sort(
        key=lambda node: (
            node.id not in foremost,
            reached[node.id].hop,
            _is_script(node),
            reached[node.id].is_uncertain,
        )
    )
    crossed: dict[tuple[str, str], list[Node]] = {}
    for node in nodes:
        corpus, is_node, _ = reached[node.id].via.partition("://")
        if is_node and corpus != node.corpus:
            crossed.setdefault((corpus, node.corpus), []).append(node)
    crossings = [
        _crossing(reached, start, end, ends)
        for (start, end), ends in first(list(crossed.items()), limit)
    ]
    files = blind_spots.files_of(view.generation, reached)
    return ReachResult(
        rows=[search.hop_row(index, reached, node.id) for node in first(nodes, limit)],
        seeds=seeds,
        depth=depth,
        from_store=from_store,
        packages=dict(Counter(node.corpus for node in nodes).most_common()),
        crossings=crossings,
        crossings_total=len(crossed),
        uncertain=sum(reached[node.id].is_uncertain for node in nodes),
        leads=[_label_row(label) for label in first(labels, limit)],
        leads_total=len(labels),
        blind_spots=blind_spots.around(view.generation, files),
        **envelope(view, len(nodes), limit),
    )


def _is_script(node: Node) -> bool:
    """Dozens of migrations may mention a table, and they must not crowd out the code that uses it."""
    language = languages.of_file(node.file) if node.kind == "module" else None
    return language is not None and language.is_schema


def _crossing(reached: Reached, start: str, end: str, nodes: list[Node]) -> Crossing:
    """A sure chain says more than an uncertain one, and code that uses something more than a module that imports it."""
    telling = min(nodes, key=lambda node: (reached[node.id].is_uncertain, node.kind == "module")).id
    certainty = "may" if reached[telling].is_uncertain else "sure"
    chain = search.chain(reached, telling)
    return Crossing(
        from_corpus=start, to_corpus=end, count=len(nodes), chain=chain, certainty=certainty
    )


def _label_row(x: Label) -> LabelRow:
    return LabelRow(
        id=x.src,
        file=x.file,
        line=x.line,
        name=x.name,
        text=x.text,
        edge_type=x.edge_type,
        reason=x.reason,
    )
