"""All that depends on something, for `blast`, and all that it depends on, for `descend`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from graphy.build import languages
from graphy.build.freshness import View
from graphy.features.memory import folders
from graphy.features.walks.folding import folded, group_of
from graphy.features.walks.results import Crossing, LabelRow, ReachResult
from graphy.features.walks.seeds import Seeds
from graphy.query import blind_spots, leads, routes, search, symbols
from graphy.query.narrowing import EVERYTHING, Narrowing
from graphy.query.results import HopRow, envelope, first, interest
from graphy.query.routes import RouteRow
from graphy.query.search import SEED, Found, Stepper
from graphy.query.steps import Step, Steps
from graphy.store.index import Index, Label, Node, kind_of
from graphy.store.kept import Hop, Reached
from graphy_producers.edges import MAY

if TYPE_CHECKING:
    from graphy.features.memory.passages import PassageRow


class _Way(NamedTuple):
    """One row to be: a node, and how it was reached."""

    node: Node
    hop: Hop


def blast(
    view: View,
    seeds: Seeds,
    revision: str | None,
    depth: int | None,
    limit: int,
    narrowing: Narrowing = EVERYTHING,
    sites: bool = False,
) -> ReachResult:
    index = view.generation.index
    ids = list(dict.fromkeys([*seeds.whole, *seeds.ids]))
    steps = Steps(index)

    def dependents() -> Reached:
        return of_seeds(steps, seeds, depth, narrowing)

    if revision is None and not narrowing.sure:
        found = search.recalled(view, "blast", ids, dependents, depth=depth)
    else:
        found = Found(dependents(), from_store=False)
    reached = found.reached
    broken = seeds.broken_uses
    nodes = [node for id in seeds.whole if (node := index.node(id))]
    existed_before = [*seeds.gone, *(node for node in nodes if node.id not in seeds.added)]
    is_used = revision is not None or any(way.hop for way in reached.values())
    possible = _lead_labels(view, existed_before, is_used, narrowing, known=set(broken))
    said = conversations(view, nodes)
    hops = _sites(reached, _steppers(steps, seeds, narrowing), depth) if sites else reached.items()
    result = _result(view, ids, found, hops, depth, limit, narrowing, {x.src for x in broken})
    affected = routes_among(index, reached, narrowing)
    spots = blind_spots.around(view.generation, blind_spots.files_of(view.generation, reached))
    spots += blind_spots.of_requests(view.generation) if affected else []
    if seeds.changed_files:
        from graphy.features.walks import teams

        owners = teams.reached_by(view.generation, seeds.changed_files, reached, narrowing)
        result = replace(result, owners=first(owners, limit), owners_total=len(owners))
    return replace(
        result,
        routes=first(affected, limit),
        routes_total=len(affected),
        leads=[label_row(leads.with_holder(index, label)) for label in first(possible, limit)],
        leads_total=len(possible),
        diff=revision,
        changes=seeds.rows,
        changed_packages=list(seeds.packages),
        unbounded=seeds.unbounded,
        broken=[label_row(label) for label in first(broken, limit)],
        broken_total=len(broken),
        conversations=first(said, limit),
        conversations_total=len(said),
        blind_spots=blind_spots.with_leads(spots, possible),
        sites=sites,
    )


def routes_among(index: Index, reached: Reached, narrowing: Narrowing) -> list[RouteRow]:
    """The sure ones first."""
    ids = [id for id in reached if f"://{routes.KIND}/" in id]
    nodes = [node for id in ids if (node := index.node(id)) and narrowing.keeps(node)]
    rows = routes.in_order(routes.row_of(index, n, not reached[n.id].is_uncertain) for n in nodes)
    return sorted(rows, key=lambda row: row["certainty"] == MAY)


def _lead_labels(
    view: View, nodes: list[Node], is_used: bool, narrowing: Narrowing, known: set[Label]
) -> list[Label]:
    """`--sure` drops none: it asks for fewer rows, and not for less doubt."""
    known_lines = {(label.file, label.line) for label in known}
    return [
        lead.label
        for lead in leads.leads(view.generation, nodes, is_used)
        if (lead.label.file, lead.label.line) not in known_lines
        if (lead.is_own or not narrowing.own) and not (lead.is_test and narrowing.no_tests)
    ]


def of_seeds(
    steps: Steps, seeds: Seeds, depth: int | None, narrowing: Narrowing = EVERYTHING
) -> Reached:
    """All that depends on the seeds."""
    members = [id for seed in seeds.whole for id in steps.with_members(seed)]
    members = [id for id in members if id not in seeds.spared]
    starts = [*members, *seeds.broken, *seeds.misfits, *seeds.alone]
    return _spread(dict.fromkeys(starts, SEED), *_steppers(steps, seeds, narrowing), depth)


def _steppers(steps: Steps, seeds: Seeds, narrowing: Narrowing) -> tuple[Stepper, Stepper]:
    """The steps from any node, and those from a module that was reached."""
    starts_from_a_module = any(map(steps.is_imported, seeds.whole))

    def dependents(id: str) -> Iterable[Step]:
        if id in seeds.broken:  # it has no node, so its uses are labels
            return map(_step_to, [*seeds.broken[id], *seeds.misfits.get(id, ())])
        found: Iterable[Step] = steps.dependents(id)
        if id in seeds.unbuilt:  # no call of what it overrides can come to it
            found = (step for step in found if not step.through)
        if id in seeds.misfits:  # a new field has no edge from the calls that lack it
            found = dict.fromkeys([*found, *map(_step_to, seeds.misfits[id])])
        return found

    def from_module(id: str) -> Iterable[Step]:
        goes_on = starts_from_a_module and kind_of(id) == "module" and not steps.is_barrel(id)
        return dependents(id) if goes_on else steps.callers(id)

    return narrowing.applied_to(dependents), narrowing.applied_to(from_module)


def _step_to(use: Label) -> Step:
    return Step(use.src, use.edge_type, True, use.file, use.line)


def _sites(
    reached: Reached, steppers: tuple[Stepper, Stepper], depth: int | None
) -> Iterator[tuple[str, Hop]]:
    """Each use of a seed, and each use of a dependent by one that is a hop further from them."""
    from_any, from_module = steppers
    for via, way_there in reached.items():
        if way_there.hop == depth:
            continue
        stepper = from_module if way_there.hop and kind_of(via) in search.ENDS else from_any
        for step in sorted(stepper(via), key=lambda step: (step.file, step.line, step.id)):
            if step.id in reached and reached[step.id].hop == way_there.hop + 1:
                yield step.id, search.hop_along(step, via, way_there)


def descend(
    view: View, symbol: str, depth: int | None, limit: int, narrowing: Narrowing = EVERYTHING
) -> ReachResult:
    generation, index = view.generation, view.generation.index
    seed = symbols.resolve(index, symbol)

    def dependencies() -> Reached:
        steps = Steps(index)
        onward = narrowing.applied_to(steps.dependencies)
        reached = dict.fromkeys(steps.with_members(seed.id), SEED)
        from_modules = search.where_called(reached, onward, steps.is_imported(seed.id))
        return _spread(reached, onward, from_modules, depth)

    if narrowing.sure:
        found = Found(dependencies(), from_store=False)
    else:
        found = search.recalled(view, "descend", [seed.id], dependencies, depth=depth)
    reached = found.reached
    files = blind_spots.files_of(generation, reached)
    followed = {
        id
        for id, way in reached.items()
        if way.hop != depth and (kind_of(id) != "module" or seed.kind == "module")
    }
    return replace(
        _result(view, [seed.id], found, reached.items(), depth, limit, narrowing),
        blind_spots=[
            *blind_spots.around(generation, files, of_users=False),
            *blind_spots.of_uses(generation, followed),
        ],
    )


def _spread(reached: Reached, steps: Stepper, from_modules: Stepper, depth: int | None) -> Reached:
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


def _result(
    view: View,
    seeds: list[str],
    found: Found,
    hops: Iterable[tuple[str, Hop]],
    depth: int | None,
    limit: int,
    narrowing: Narrowing,
    foremost: Container[str] = (),
) -> ReachResult:
    index = view.generation.index
    reached = found.reached

    def urgency(way: _Way) -> tuple[bool, int, bool, bool]:
        node, hop = way
        return node.id not in foremost, hop.hop, _is_schema_file(node), hop.is_uncertain

    def row(way: _Way) -> HopRow:
        return search.hop_row(index, reached, way.node.id, way.hop)

    every = (_Way(node, hop) for id, hop in hops if hop.hop and (node := index.node(id)))
    ways = [way for way in every if narrowing.keeps(way.node)]
    ways.sort(key=lambda way: interest(way.node))
    ways.sort(key=urgency)
    crossings = _crossings(reached, list(dict.fromkeys(way.node for way in ways)))
    shown, groups = folded(ways, lambda way: group_of(way.node, way.hop.is_uncertain), limit)
    return ReachResult(
        rows=list(map(row, first(ways, limit))),
        seeds=seeds,
        depth=depth,
        from_store=found.from_store,
        packages=dict(Counter(way.node.corpus for way in ways).most_common()),
        crossings=first(crossings, limit),
        crossings_total=len(crossings),
        uncertain=sum(way.hop.is_uncertain for way in ways),
        leads=[],
        leads_total=0,
        foremost=[row(ways[position]) for position in shown],
        groups=groups,
        narrowing=narrowing,
        **envelope(view, len(ways), limit),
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


def label_row(label: Label) -> LabelRow:
    return LabelRow(
        id=label.src,
        file=label.file,
        line=label.line,
        name=label.name,
        text=label.text,
        edge_type=label.edge_type,
        reason=label.reason,
    )
