"""What the import statements of a file spell: `from . import tax` in `shop.cart` is `shop.tax`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_producers import facts as f
from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import WrittenImport

_IMPORTING_FUNCTIONS = ("import_module", "__import__")


def written_imports(
    module: Definition, summary: f.Summary, sites: Sequence[f.Site]
) -> Iterator[WrittenImport]:
    lines_of_calls = {
        site.line
        for site in sites
        if site.edge_type == f.CALLS and site.name in _IMPORTING_FUNCTIONS
    }
    # The site of each module, followed by those of the names that are taken from it.
    statements: list[list[f.Site]] = []
    for site in sorted(sites, key=lambda site: (site.line, site.column)):
        if site.edge_type != f.IMPORTS or site.line in lines_of_calls:
            continue
        if isinstance(summary.terms[site.term], f.Import):
            statements.append([site])
        elif statements:
            statements[-1].append(site)
    for source, *taken in statements:
        whole = _absolute(module, source.text)
        for name in [f"{whole}.{each.name}" for each in taken] or [whole]:
            yield WrittenImport(name, source.line, bool(source.flags & f.TYPE_ONLY))


def _absolute(module: Definition, specifier: str) -> str:
    tail = specifier.lstrip(".")
    dots = len(specifier) - len(tail)
    if not dots:
        return specifier
    levels_up = dots - 1 if module.file.endswith("/__init__.py") else dots
    package = module.dotted.rsplit(".", levels_up)[0]
    return f"{package}.{tail}" if tail else package
