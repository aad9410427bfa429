"""New classes that nothing can construct, whose overrides therefore take no call from anyone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy.features.impact.change import Change, How
from graphy.query import conventions, leads
from graphy.query.steps import Steps
from graphy.store.generation import Generation
from graphy.store.index import Node
from graphy_producers.edges import CONTAINS, DECORATES, IMPORTS, INHERITS
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN

_OF_THE_LANGUAGE = (reasons.STDLIB, reasons.BUILTIN)


def members_of_unbuilt(generation: Generation, changes: Sequence[Change]) -> frozenset[str]:
    index, steps = generation.index, Steps(generation.index)
    added = [each.id for each in changes if each.how is How.ADDED and each.kind == "class"]
    heirs = [id for id in added if _has_bases(steps, id)]
    if not heirs:
        return frozenset()
    labels = index.labels_of_type(DECORATES)
    marked = {label.src for label in labels if label.reason not in _OF_THE_LANGUAGE}
    found: set[str] = set()
    for id in heirs:
        family = [id, *steps.closure(id, INHERITS, inward=True)]
        classes = [node for each in family if (node := index.node(each))]
        inside = {member for each in family for member in steps.with_members(each)}
        if not marked.isdisjoint(family) or any(_signs_of_use(generation, steps, classes, inside)):
            continue
        found.update(steps.with_members(id))
    return frozenset(found)


def _has_bases(steps: Steps, id: str) -> bool:
    return bool(steps.linked(id, INHERITS, inward=False))


def _signs_of_use(
    generation: Generation, steps: Steps, classes: Sequence[Node], inside: set[str]
) -> Iterator[bool]:
    """The cheapest first. A decorator or a base may register a class, and a string may name it."""
    for cls in classes:
        yield bool(steps.linked(cls.id, DECORATES, inward=False))
        yield _is_registered_by_base(generation, steps, cls)
        for id in steps.with_members(cls.id):
            for edge in steps.edges(id, inward=True):
                yield edge.other not in inside and edge.kind.edge_type not in (CONTAINS, IMPORTS)
    for lead in leads.leads(generation, classes, is_used=True):
        yield leads.with_holder(generation.index, lead.label).src not in inside


def _is_registered_by_base(generation: Generation, steps: Steps, cls: Node) -> bool:
    index, hooks = generation.index, conventions.of_file(cls.file).subclass_hooks
    for base in steps.closure(cls.id, INHERITS, inward=False):
        node = index.node(base)
        if not node or node.origin != OWN:
            continue
        members = filter(None, map(index.node, steps.linked(base, CONTAINS, inward=False)))
        if any(hooks.holds(member.name) for member in members):
            return True
    return False
