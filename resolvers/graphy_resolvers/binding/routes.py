"""A route as a framework's rule describes it, and as it is then kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import node_id, segment
from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import BEFORE_ROUTE
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.served import Address, Ran, Served
from graphy_resolvers.binding.url_shapes import Pattern
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

KIND: Final = "route"


class Position(NamedTuple):
    line: int
    column: int = 1


class Lambda(NamedTuple):
    home: Unit
    body: f.Body


class Step(NamedTuple):
    """Something besides its handler that a route runs, such as middleware."""

    target: Value
    is_sure: bool = True
    written: Lambda | None = None  # in place of a target
    called: Value = v.NOTHING  # by that lambda


class Route(NamedTuple):
    framework: str
    method: str
    pattern: Pattern
    name: str
    home: Unit  # one of the repo's files, where it is written
    at: Position
    handler: Value  # the function, or else its class; nothing if it is not known
    steps: tuple[Step, ...] = ()
    is_sure: bool = True  # that it is served, and at this path
    is_tried_in_order: bool = False  # else the most specific of those that fit is taken
    service: str = ""  # tells apart the applications of one repo and language
    inline: Lambda | None = None  # its handler, where that has no name
    is_page: bool = False  # people go there, and code does not fetch it


def as_served(ev: Semantics, asker: Unit, routes: Iterable[Route]) -> list[Served]:
    """Among many repos, one that builds on another has only its own routes."""
    member = asker.place.member
    own = [e for e in routes if e.home.place.origin == OWN and e.home.place.member == member]
    for home in dict.fromkeys(route.home for route in own):
        ev.watch_positions(home)  # any edit may move a route's line
    return [_served(ev, route) for route in own]


def _served(ev: Semantics, route: Route) -> Served:
    place = route.home.place
    title = f"{route.method} {route.pattern.path}"
    address = Address(
        id=node_id(place.corpus, KIND, f"{place.dotted}.{segment(title)}"),
        method=route.method,
        pattern=route.pattern,
        name=route.name,
        home=route.home.key,
        member=place.member,
        project=place.corpus,
        language=ev.family,
        service=route.service,
        is_sure=route.is_sure and not place.is_test,  # what a test sets up is not what is served
        is_tried_in_order=route.is_tried_in_order,
        is_page=route.is_page,
        is_of_test=place.is_test,
    )
    lambdas = [*(step.written for step in route.steps), route.inline]
    return Served(
        address=address,
        framework=route.framework,
        line=route.at.line,
        column=route.at.column,
        handlers=tuple(dict.fromkeys(outcomes.targets(route.handler))),
        steps=tuple(
            dict.fromkeys(ran for step in route.steps for ran in _ran(ev, step, route.home))
        ),
        lambdas=tuple([each.body for each in lambdas if each and each.home is route.home]),
        is_inline=route.inline is not None,
    )


def _ran(ev: Semantics, step: Step, home: Unit) -> Iterator[Ran]:
    if step.written and step.written.home is not home:
        for called in step.called:
            yield from _ran(ev, Step((called,), step.is_sure), home)
    named = [atom for atom in step.target if isinstance(atom, (v.Function, v.Class, v.Variable))]
    for atom in named:
        edge_type = f.REFERENCES if isinstance(atom, v.Variable) else f.CALLS
        for edge in outcomes.of_value(ev, (atom,), edge_type, BEFORE_ROUTE).edges:
            is_sure = step.is_sure and edge.is_sure and len(named) == 1
            yield Ran(edge.dst, edge.edge_type, atom.definition.fact.name, is_sure)
