"""Edges from the functions of a generated client to the routes of their operations.

Generators build a request in many ways, which need not be understood. It is enough that a function
has an operation's path as a string, and that it or its module is named after that operation. In a
file that is marked as generated, the operation's very name is enough.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.edge_rules import REQUEST
from graphy_resolvers.binding.roles import GENERATED
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.clients import destinations
from graphy_resolvers.frameworks.clients.sending import Client, Request
from graphy_resolvers.kits import openapi
from graphy_resolvers.kits.openapi import Operation, plain_name, plain_path
from graphy_resolvers.kits.url_patterns import HOLE


def _add_requests(file: BoundFile) -> None:
    if not file.ev.has_routes() or file.ev.routes_in(file.unit) or file.unit.place.is_test:
        return
    definitions = file.unit.summary.definitions
    functions = [
        span
        for span in file.positions.spans
        if span.key in definitions and definitions[span.key].sort == f.FUNCTION
    ]
    module = plain_name(file.unit.place.dotted.rpartition(".")[2])
    for written in _paths_in(file.positions):
        assert written.string
        path = plain_path(HOLE.join(written.string.parts).lstrip(HOLE).partition("?")[0])
        for operation in openapi.under(file, path):
            around = [each for each in functions if each.line <= written.line <= each.end_line]
            names = [module, *(plain_name(definitions[each.key].name) for each in around)]
            if around and any(operation.id in name for name in names):
                _add_request(file, around[-1].key, operation, written)
    if file.unit.place.role == GENERATED:
        _add_by_names(file, functions)


def _add_by_names(file: BoundFile, functions: list[f.Span]) -> None:
    """A server's interface has those names too, but no bodies."""
    with_bodies = {body.key for body in file.positions.bodies or ()}
    for span in functions:
        function = file.definition(span.key)
        owner = file.ev.parent(function)
        if span.key in with_bodies and owner and owner.fact.name.endswith("Client"):
            for operation in openapi.under(
                file, plain_name(function.fact.name.removesuffix("Async"))
            ):
                _add_request(file, span.key, operation, Position(span.line))


def _add_request(file: BoundFile, owner: str, operation: Operation, at: Placed) -> None:
    urls = [HOLE + operation.base + operation.path, HOLE + operation.path]
    request = Request([operation.method], urls, Client.CONFIGURED)
    for id in destinations.outcome(file, request).routes:
        if not file.has_edge(owner, id):
            file.add_edge(owner, id, at, rule=REQUEST, text=operation.path, is_sure=False)


def _paths_in(positions: f.Positions) -> Iterator[f.Expression]:
    yield from _paths_among(each.value for each in positions.assignments)
    for site in positions.sites:
        yield from _paths_among((*site.arguments, site.callee) if site.callee else site.arguments)


def _paths_among(expressions: Iterable[f.Expression]) -> Iterator[f.Expression]:
    for each in expressions:
        if each.string and "".join(each.string.parts).startswith("/"):
            yield each
        elif each.items or each.operands:
            yield from _paths_among(each.items or each.operands)


RULES = Rules(files=(_add_requests,))
