"""The routes of an estate as plain data, which files of every language are bound against.

A route's path is put together from several files, so each repo's routes are listed before any file
is bound. A list is kept until something that it read changes. If it then comes out the same, as
after an edit of a handler's body, no file that requests a route is bound again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final

from msgspec import msgpack

from graphy_producers import facts as f
from graphy_producers.compression import compress, decompress
from graphy_resolvers.binding.memo import read_key
from graphy_resolvers.binding.url_shapes import Pattern

EVERY_MEMBER: Final = "/"  # no repo of a tenant has this name


class Ran(f.Record, frozen=True):
    """An edge from a route to something that runs before its handler."""

    dst: str
    edge_type: f.EdgeType
    text: str
    is_sure: bool


class Address(f.Record, frozen=True):
    """All that code which requests a route can depend on."""

    id: str
    method: str
    pattern: Pattern
    name: str
    home: str  # the key of the file where it is written
    member: str
    language: str
    project: str  # the corpus of that file
    service: str  # tells apart the applications of one member and language
    is_sure: bool  # that it is served, and at this path
    is_tried_in_order: bool  # else the most specific of those that fit is taken
    is_page: bool
    is_of_test: bool

    @property
    def title(self) -> str:
        return f"{self.method} {self.pattern.path}"


class Served(f.Record, frozen=True):
    address: Address
    framework: str
    line: int
    column: int
    handlers: tuple[str, ...]  # ids
    steps: tuple[Ran, ...]
    lambdas: tuple[f.Body, ...]  # those in its own file that it runs
    is_inline: bool  # its handler is one of them


def encode(routes: Sequence[Served]) -> bytes:
    return compress(msgpack.encode(routes))


def decode(data: bytes) -> list[Served]:
    return msgpack.decode(decompress(data), type=list[Served])


def addresses_key(member: str) -> int:
    return read_key(member, "addresses")


def any_route_key() -> int:
    return read_key("", "any route")


def routes_in_key(file: str) -> int:
    return read_key(file, "routes")


def handler_key(id: str) -> int:
    return read_key(id, "handler")


class RouteLists:
    def __init__(self, load: Callable[[], Mapping[str, bytes]] = dict) -> None:
        """`load` gives one encoded list for each repo and language."""
        self._load = load

    @cached_property
    def routes(self) -> list[Served]:
        lists = self._load()
        return [route for name in sorted(lists) for route in decode(lists[name])]

    @cached_property
    def by_file(self) -> dict[str, list[Served]]:
        return _by_file(self.routes)

    @cached_property
    def addresses(self) -> dict[str, list[Address]]:
        """By member."""
        return _addresses(self.routes)

    @cached_property
    def handlers(self) -> set[str]:
        return _handlers(self.routes)


def changes(old: Sequence[Served], new: Sequence[Served]) -> Iterator[int]:
    """The reads that no longer hold."""
    if bool(old) != bool(new):
        yield any_route_key()
    before, after = _by_file(old), _by_file(new)
    for file in before.keys() | after.keys():
        if before.get(file) != after.get(file):
            yield routes_in_key(file)
    was, now = _addresses(old), _addresses(new)
    yield from (
        addresses_key(key) for key in was.keys() | now.keys() if was.get(key) != now.get(key)
    )
    yield from map(handler_key, _handlers(old) ^ _handlers(new))


def _by_file(routes: Iterable[Served]) -> dict[str, list[Served]]:
    found: dict[str, list[Served]] = {}
    for route in routes:
        found.setdefault(route.address.home, []).append(route)
    return found


def _addresses(routes: Iterable[Served]) -> dict[str, list[Address]]:
    found: dict[str, list[Address]] = {}
    for route in routes:
        for member in (route.address.member, EVERY_MEMBER):
            found.setdefault(member, []).append(route.address)
    return found


def _handlers(routes: Iterable[Served]) -> set[str]:
    return {handler for route in routes for handler in route.handlers}
