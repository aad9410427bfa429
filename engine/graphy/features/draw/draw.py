"""The verb `draw`: the pillars, the services, a package's modules, or a symbol's neighbourhood."""

from __future__ import annotations

from itertools import takewhile

from graphy.build.freshness import View
from graphy.bulk import in_bulk
from graphy.errors import GraphyError, UnknownSymbol
from graphy.features.draw import diagrams, formats, svg
from graphy.features.draw.results import DrawResult
from graphy.query import symbols
from graphy.query.results import envelope
from graphy.query.symbol_places import modules_below
from graphy.store.index import Index, Node
from graphy.store.own import own_rows

_FORMATS = {"text": formats.text, "mermaid": formats.mermaid, "dot": formats.dot, "svg": svg.svg}
_PARTS = {None: diagrams.of_repo, "pillars": diagrams.of_pillars, "services": diagrams.of_services}


@in_bulk()
def draw(
    view: View, symbol: str | None, radius: int | None, format: str, parts: str | None = None
) -> DrawResult:
    if format not in _FORMATS or (radius is not None and (radius < 1 or not symbol)):
        raise GraphyError(
            "bad-option",
            f"give a format of {', '.join(_FORMATS)}; a radius is 1 or more, around a symbol",
        )
    if parts not in _PARTS or (parts and symbol):
        raise GraphyError("bad-option", "--by is pillars or services, and takes no symbol")
    generation = view.generation
    diagram = (
        _of(generation.index, symbol, radius) if symbol else _PARTS[parts](own_rows(generation))
    )
    return DrawResult(
        rows=diagram.boxes,
        title=diagram.title,
        arrows=diagram.arrows,
        arrows_total=diagram.arrows_total,
        text=_FORMATS[format](diagram),
        **envelope(view, len(diagram.boxes), 0)
        | {"truncated": len(diagram.arrows) < diagram.arrows_total},
    )


def _of(index: Index, symbol: str, radius: int | None) -> diagrams.Diagram:
    try:
        node = symbols.resolve(index, symbol)
    except UnknownSymbol:  # a folder need not have a module of its own
        if not (modules := modules_below(index, symbol)):
            raise
        names = zip(*(module.dotted.split(".")[:-1] for module in modules), strict=False)
        shared = list(takewhile(lambda each: len(set(each)) == 1, names))
        return diagrams.of_package(index, ".".join(each[0] for each in shared), modules)
    package = node.dotted.removesuffix(".index")
    below = _modules_under(index, node, package) if node.kind == "module" and radius is None else []
    return (
        diagrams.of_package(index, package, below)
        if len(below) > 1
        else diagrams.of_symbol(index, node, radius or 1)
    )


def _modules_under(index: Index, node: Node, package: str) -> list[Node]:
    found = index.containing(f"{node.corpus}://module/{package}")
    return [
        each
        for each in found
        if each.corpus == node.corpus and f"{each.dotted}.".startswith(f"{package}.")
    ]
