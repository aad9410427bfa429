"""Finds what breaks each type of import-linter's contracts."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from graphy.features.check.linter_graph import Graph, Imports, graph_of, pattern_of, with_ancestors
from graphy.features.check.linter_settings import Contract, Options, Unreadable
from graphy.features.check.scopes import is_under
from graphy.features.check.settings import Rule
from graphy.features.check.violations import Violation, of_cycles
from graphy.features.check.ways import Ways
from graphy.store.own import Own

_DEFAULT_DEPTH = 10
_OPTIONS_OF_ALL = (
    *("id", "name", "type", "broken_contract_guidance"),
    *("ignored_imports", "unmatched_ignored_imports_alerting"),
)


class _Case(NamedTuple):
    graph: Graph
    imports: Imports  # less those that the contract ignores
    options: Options

    def members(self, module: str) -> set[str]:
        is_package = self.options.flag("as_packages", default=True)
        return self.graph.under(module) if is_package else {module}


class _Type(NamedTuple):
    find: Callable[[_Case], Iterable[Violation]]
    options: tuple[str, ...]


class _Layer(NamedTuple):
    modules: list[str]
    are_independent: bool


def of_contract(own: Own, rule: Rule) -> list[Violation]:
    """One that cannot be checked counts as broken, and does not stop the others."""
    contract: Contract = rule.value
    try:
        kind = _type_of(contract.options)
        graph = graph_of(own, contract.shared)
        imports, unmatched = _without_ignored(graph.imports, contract.options)
        found = list(kind.find(_Case(graph, imports, contract.options)))
    except Unreadable as problem:
        return [_about_file(contract.file, f"cannot be checked: {problem}")]
    stale = [f"ignores `{each}`, and there is no such import" for each in unmatched]
    return [*found, *(_about_file(contract.file, message) for message in stale)]


def _about_file(file: str | None, message: str) -> Violation:
    return Violation(message, group=message, file=file, line=None, message=message, chain=[])


def _type_of(options: Options) -> _Type:
    name = str(options.get("type"))
    if name not in _TYPES:
        raise Unreadable(f"its type `{name}` is none of {', '.join(_TYPES)}")
    if unknown := sorted(options.keys() - {*_OPTIONS_OF_ALL, *_TYPES[name].options}):
        raise Unreadable(f"its option `{unknown[0]}` is not known")
    return _TYPES[name]


def _without_ignored(imports: Imports, options: Options) -> tuple[Imports, list[str]]:
    """Also gives the expressions that must match an import, and do not."""
    ignored = {each: _matching_imports(imports, each) for each in options.names("ignored_imports")}
    allowed = [_matching_imports(imports, each) for each in options.names("allowed_imports")]
    dropped = {pair for pairs in (*ignored.values(), *allowed) for pair in pairs}
    must_match = options.get("unmatched_ignored_imports_alerting", "error") not in ("none", "warn")
    unmatched = [each for each, pairs in ignored.items() if must_match and not pairs]
    return {pair: site for pair, site in imports.items() if pair not in dropped}, unmatched


def _matching_imports(imports: Imports, expression: str) -> list[tuple[str, str]]:
    if expression.count("->") != 1:
        raise Unreadable(f"`{expression}` is not of the form `importer -> imported`")
    importer, imported = map(pattern_of, expression.split("->"))
    return [
        (src, dst) for src, dst in imports if importer.fullmatch(src) and imported.fullmatch(dst)
    ]


def _chains(case: _Case, sources: Collection[str], ways: Ways, message: str) -> Iterator[Violation]:
    for src, dst in case.imports:
        if src in sources and dst in ways:
            yield _of_chain(case, [src, *ways.onward_from(dst)], message)


def _of_chain(case: _Case, chain: list[str], message: str) -> Violation:
    site = case.imports[chain[0], chain[1]]
    key = f"{chain[0]} -> {chain[-1]}"
    return Violation(key, key, site.file, site.line, message, chain)


def _forbidden(case: _Case) -> Iterator[Violation]:
    graph, options = case.graph, case.options
    sources = graph.existing(options.names("source_modules", is_required=True))
    is_direct = options.flag("allow_indirect_imports")
    for forbidden in graph.matching(options.names("forbidden_modules", is_required=True)):
        _check_can_be_imported(graph, forbidden)
        for source in sources:
            users, targets = case.members(source), case.members(forbidden)
            if is_under(forbidden, source):  # what they share belongs to the inner one
                users -= targets
            else:
                targets -= users
            ways = Ways(
                case.imports, targets.__contains__, () if is_direct else graph.modules - users
            )
            yield from _chains(case, users, ways, f"{source} must not import {forbidden}")


def _check_can_be_imported(graph: Graph, name: str) -> None:
    if graph.is_internal(name):
        graph.existing([name])
    elif not graph.has_externals:
        raise Unreadable(f"`{name}` is external, which needs `include_external_packages`")
    elif "." in name and name not in graph.modules:
        raise Unreadable(f"`{name}` is a part of an external package")


def _independence(case: _Case) -> Iterator[Violation]:
    modules = case.graph.existing(case.options.names("modules", is_required=True))
    return _against_order(case, [_Layer(modules, are_independent=True)])


def _layers(case: _Case) -> Iterator[Violation]:
    graph, options = case.graph, case.options
    containers = options.names("containers")
    if options.flag("exhaustive") and not containers:
        raise Unreadable("`exhaustive` needs `containers`")
    containers = graph.existing(containers) if containers else [""]
    for container in containers:
        prefix = container and f"{container}."
        layers = [_layer(graph, prefix, each) for each in options.names("layers", is_required=True)]
        yield from _against_order(case, layers)
        if options.flag("exhaustive"):
            listed = {name for layer in layers for name in layer.modules}
            listed.update(prefix + name for name in options.names("exhaustive_ignores"))
            for child in graph.children(container):
                if child not in listed:
                    yield _about_file(graph.files.get(child), f"{child} is in no layer")


def _layer(graph: Graph, prefix: str, text: str) -> _Layer:
    """`a | b` are independent, `a : b` are not, and `(a)` need not exist."""
    if "|" in text and ":" in text:
        raise Unreadable(f"the layer `{text}` has both `|` and `:`")
    modules = []
    for tail in map(str.strip, re.split(r"[|:]", text)):
        name = prefix + tail.strip("()")
        if name in graph.modules:
            modules.append(name)
        elif not tail.startswith("("):
            raise Unreadable(f"there is no module `{name}`")
    return _Layer(modules, are_independent=":" not in text)


def _against_order(case: _Case, layers: list[_Layer]) -> Iterator[Violation]:
    """A chain through a third layer is that layer's fault, so it is not followed."""
    members = {name: case.graph.under(name) for layer in layers for name in layer.modules}
    unlayered = case.graph.modules.difference(*members.values())
    if len(unlayered) + sum(map(len, members.values())) > len(case.graph.modules):
        raise Unreadable("one of its modules lies in another")
    for rank, layer in enumerate(layers):
        lower = [name for each in layers[rank + 1 :] for name in each.modules]
        for upper in layer.modules:
            ways = Ways(case.imports, members[upper].__contains__, unlayered)
            beside = [name for name in layer.modules if layer.are_independent and name != upper]
            for name in (*beside, *lower):
                yield from _chains(case, members[name], ways, f"{name} must not import {upper}")


def _protected(case: _Case) -> Iterator[Violation]:
    graph, options = case.graph, case.options
    importers = graph.matching(options.names("allowed_importers", is_required=True))
    allowed = {name for each in importers for name in case.members(each)}
    for protected in graph.existing(options.names("protected_modules", is_required=True)):
        inside = case.members(protected)
        for src, dst in case.imports:
            if dst in inside and src not in inside and src not in allowed:
                yield _of_chain(case, [src, dst], f"{protected} is protected")


def _private_modules(case: _Case) -> Iterator[Violation]:
    graph = case.graph
    packages = graph.existing(case.options.names("packages_with_private_modules")) or graph.roots
    for src, dst in case.imports:
        private = next(filter(_is_private, with_ancestors(dst)), None)
        if private and any(is_under(dst, package) for package in packages):
            owner = private.rpartition(".")[0]
            if not is_under(src, owner):
                yield _of_chain(case, [src, dst], f"{private} is private to {owner}")


def _is_private(module: str) -> bool:
    parent, _, name = module.rpartition(".")
    return bool(parent) and name.startswith("_") and not re.fullmatch(r"__.*__", name)


def _acyclic_siblings(case: _Case) -> Iterator[Violation]:
    graph, options = case.graph, case.options
    depth = str(options.get("depth", _DEFAULT_DEPTH))
    if not depth.isdecimal():
        raise Unreadable("`depth` must be a whole number")
    skipped = graph.existing(options.names("skip_descendants"))
    packages = graph.existing(options.names("ancestors", is_required=True))
    for _ in range(int(depth) + 1):
        if not packages:
            return
        for package in packages:
            yield from of_cycles(_among_children(case.imports, package), f"children of {package}")
        children = [child for package in packages for child in graph.children(package)]
        packages = [each for each in children if each not in skipped and graph.children(each)]


def _among_children(imports: Imports, package: str) -> Imports:
    def child_with(module: str) -> str:
        return ".".join(module.split(".")[: package.count(".") + 2])

    found: Imports = {}
    inside = f"{package}."
    for (src, dst), site in imports.items():
        if src.startswith(inside) and dst.startswith(inside) and child_with(src) != child_with(dst):
            found.setdefault((child_with(src), child_with(dst)), site)
    return found


_TYPES = {
    "forbidden": _Type(
        _forbidden,
        (
            "source_modules",
            "forbidden_modules",
            "allowed_imports",
            "allow_indirect_imports",
            "as_packages",
        ),
    ),
    "independence": _Type(_independence, ("modules",)),
    "layers": _Type(_layers, ("layers", "containers", "exhaustive", "exhaustive_ignores")),
    "protected": _Type(_protected, ("protected_modules", "allowed_importers", "as_packages")),
    "private_modules": _Type(_private_modules, ("packages_with_private_modules",)),
    "acyclic_siblings": _Type(_acyclic_siblings, ("ancestors", "depth", "skip_descendants")),
}
