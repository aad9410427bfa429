"""What `blast` starts from: the symbols that were named, and what a diff changed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphy.build import languages
from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.walks.seeds import Seeds, of_symbols
from graphy.query import routes, symbols
from graphy.query.results import interest
from graphy.query.symbol_places import modules_below, package_files
from graphy.store.index import Index, Label, Node
from graphy_resolvers.binding import reasons

_NAMED_OUTSIDE = reasons.SETTLED | {reasons.EXTERNAL_BASE, reasons.DROPPED}


def seeds_of(view: View, named: Sequence[str], revision: str | None) -> Seeds:
    if not named and revision is None:
        raise GraphyError("bad-option", "give at least one symbol to blast, or --diff")
    seeds = _named(view.generation.index, named)
    if revision is None:
        return seeds
    if view.is_stale:
        raise GraphyError(
            "stale", "the estate is stale, so a diff cannot be placed in it; run `graphy eat` first"
        )

    from graphy.features.impact import (
        changes,
        former_uses,
        misfits,
        placing,
        route_changes,
        unbuilt,
    )

    generation = view.generation
    diff = changes.diff(generation, revision)
    seeds = placing.with_diff(generation.index, seeds, diff)._replace(
        misfits=misfits.misfits(generation, diff),
        unbuilt=unbuilt.members_of_unbuilt(generation, diff.changes),
        changed_files=tuple(file.path for file in diff.files),
    )
    seeds = former_uses.with_uses_that_name_no_source(generation, seeds, diff)
    seeds = route_changes.with_routes(generation, seeds, diff)
    if not any(map(languages.platforms_of_listing, seeds.unbounded)):
        return seeds

    from graphy.features.impact.package_users import with_packages

    return with_packages(generation, seeds, diff)


def _named(index: Index, named: Sequence[str]) -> Seeds:
    """A name may be a definition, a package, or something with no node, such as `os.system`."""
    nodes: list[Node] = []
    uses: dict[str, list[Label]] = {}
    for symbol in named:
        found = symbols.matches(index, symbol)
        if not found and (files := package_files(index, symbol) or _in_folder(index, symbol)):
            nodes += files
        elif labels := _uses_of_outside_name(index, symbol, found):
            uses[symbol] = labels
            nodes += _in_package_of(symbol, found)
        elif len(found) == 1:
            nodes += _with_its_package(index, found[0], symbol)
        elif found and all(node.kind == routes.KIND for node in found):
            nodes += found  # one path or name, for several methods
        else:
            nodes.append(symbols.resolve(index, symbol))  # which says what is wrong with it
    return of_symbols(list(dict.fromkeys(node.id for node in nodes)), uses)


def _in_folder(index: Index, symbol: str) -> list[Node]:
    """A folder that is no package stands for its files too."""
    return modules_below(index, symbol) if "/" in symbol else []


def _with_its_package(index: Index, node: Node, symbol: str) -> list[Node]:
    """`shop` and `shop/` mean every module of the package, and `shop/__init__.py` only that one."""
    language = languages.of_file(node.file)
    if node.kind != "module" or not language or not language.spelling.is_front(node.file):
        return [node]
    stem = language.spelling.stem_of(node.file).rpartition("/")[2]
    if "://" in symbol or stem in re.split(r"[./\\]", symbol):
        return [node]
    return [node, *sorted(index.modules_beside(node), key=interest)]


def _uses_of_outside_name(index: Index, symbol: str, found: Sequence[Node]) -> list[Label]:
    """They come before a dependency's definition whose name merely ends so."""
    if not symbol or any(node.origin == "own" or node.dotted == symbol for node in found):
        return []
    literals = [symbol] if found else symbols.literals_for(symbol)
    for literal in literals:
        labels = [label for label in index.labels_under(literal) if label.reason in _NAMED_OUTSIDE]
        if labels:
            return labels
    return []


def _in_package_of(symbol: str, found: Sequence[Node]) -> list[Node]:
    """Under `--ring direct`, the repo's uses of a package are edges, and the ring's are labels."""
    if not found:
        return []
    from graphy.query.dependencies import package_of_corpus

    name = f"{symbol}.".replace("/", ".")
    packages = {node: package_of_corpus(node.corpus).replace("/", ".") for node in found}
    return [node for node, package in packages.items() if name.startswith(f"{package}.")]
