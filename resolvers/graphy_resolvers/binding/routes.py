"""A route, as every framework describes one."""

from __future__ import annotations

from typing import Final, NamedTuple

from graphy_producers.ids import node_id, segment
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Unit

KIND: Final = "route"
ANY_METHOD: Final = "*"


class Parameter(NamedTuple):
    """Of a path."""

    name: str
    regex: str = "[^/]+"  # empty if what it takes is not known
    takes_slashes: bool = False


class Pattern(NamedTuple):
    """`/orders/{id}/pay` has the parts `/orders/`, a parameter and `/pay`."""

    parts: tuple[str | Parameter, ...] = ()
    is_open: bool = False  # anything may follow it
    has_optional_slash: bool = False  # at its end

    def then(self, rest: Pattern) -> Pattern:
        return rest._replace(parts=(*self.parts, *rest.parts))

    @property
    def path(self) -> str:
        written = (each if isinstance(each, str) else f"{{{each.name}}}" for each in self.parts)
        return "/" + "".join(written).removeprefix("/")


class Position(NamedTuple):
    line: int
    column: int = 1


class Step(NamedTuple):
    """Something besides its handler that a route runs, such as middleware."""

    target: Value
    is_sure: bool = True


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

    @property
    def title(self) -> str:
        return f"{self.method} {self.pattern.path}"

    @property
    def id(self) -> str:
        place = self.home.place
        return node_id(place.corpus, KIND, f"{place.dotted}.{segment(self.title)}")
