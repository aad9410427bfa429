"""A request, as a language's clients describe one."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE


class Client(Enum):
    IN_PROCESS = auto()  # a test's, which is given the application itself
    BROWSER = auto()  # a test's, which visits pages
    PLAIN = auto()  # it sends the URL as it is written
    CONFIGURED = auto()  # it may put a base before the URL
    PRESUMED = auto()  # the callee is not known, so only a route that fits shows it to be a client


class Request(NamedTuple):
    methods: list[str]
    urls: list[str]  # with marks
    client: Client
    is_described: bool = False  # by an object with a method and a URL, whatever takes that


class Clients(NamedTuple):
    """Of one language."""

    spellings: frozenset[str]
    """The names of the calls that usually send. They only tell which files are worth a look."""
    request_of: Callable[[WrittenCall], Request | None]


def methods_of(written: Written | None, default: str = "GET") -> list[str]:
    found = strings.http_methods(written) if written else [default]
    return [ANY_METHOD] if any(HOLE in each or strings.PASSED in each for each in found) else found


def request(method: str, url: Written | None, client: Client) -> Request | None:
    return Request([method], strings.with_marks(url), client) if url else None
