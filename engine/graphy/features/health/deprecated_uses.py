"""The repo's uses of what is deprecated, in itself or in its dependencies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphy.store.generation import Generation
from graphy.store.own import Own, Use
from graphy_producers.edges import IMPORTS


def findings(own: Own) -> Iterator[dict[str, Any]]:
    """Those in product code come first. A line is listed once for each thing that it uses."""
    deprecated = _deprecated_ids(own.generation)
    if not deprecated:
        return
    uses = [
        use
        for use in own.uses
        if use.dst in deprecated and use.is_firm and not _lies_in(own, use.src, deprecated)
        if not _builds_its_own_class(own, use)
    ]
    first_on_line: dict[tuple[str, str, int], Use] = {}
    for use in _without_mere_imports(own, uses):
        first_on_line.setdefault((use.dst, use.file, use.line), use)
    ordered = [first_on_line[place] for place in sorted(first_on_line)]
    for use in sorted(ordered, key=lambda use: own.nodes[use.src].is_test):
        yield {
            "id": use.src,
            "dotted": own.nodes[use.src].dotted,
            "file": use.file,
            "line": use.line,
            "target": use.dst,
            "edge_type": use.edge_type,
        }


def _deprecated_ids(generation: Generation) -> set[str]:
    from graphy.store import tables

    found: set[str] = set()
    for part in generation.manifest["parts"].values():
        nodes = tables.read(generation.home, part["blobs"]["nodes"], ["id", "deprecated"])
        found.update(nodes["id"].filter(nodes["deprecated"]).to_pylist())
    return found


def _lies_in(own: Own, id: str | None, deprecated: set[str]) -> bool:
    """As compilers have it, what is deprecated may use what is deprecated."""
    seen = set()
    while id and id not in seen:
        seen.add(id)
        id = own.parents.get(id)
    return not deprecated.isdisjoint(seen)


def _builds_its_own_class(own: Own, use: Use) -> bool:
    """A constructor that warns stands for its class, whose factories cannot do without it."""
    owner = own.parents.get(use.dst)
    return use.rule == "constructor" and owner is not None and own.parents.get(use.src) == owner


def _without_mere_imports(own: Own, uses: list[Use]) -> Iterator[Use]:
    """An import would only repeat the file's uses, and a repo must go on exporting its own."""
    imported = {(use.file, use.dst) for use in uses if use.edge_type == IMPORTS}
    used = imported & {(use.file, use.dst) for use in own.uses if use.edge_type != IMPORTS}
    for use in uses:
        is_offered = use.dst in own.nodes and use.has("reexport")
        if use.edge_type != IMPORTS or not (is_offered or (use.file, use.dst) in used):
            yield use
