"""What a name in a rule stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NoReturn

from graphy.build import languages
from graphy.features.check.settings import Rule
from graphy.query import dependencies, routes, symbols
from graphy.store.index import dotted_of
from graphy.store.own import Definition, Own
from graphy_producers.ids import split_corpus


def is_under(dotted: str, name: str) -> bool:
    return dotted == name or dotted.startswith((f"{name}.", f"{name}/"))


def own_ids(own: Own, rule: Rule, name: str, by_tail: bool = True) -> set[str]:
    """The repo's definitions that a name covers. It is tried as each of these in turn:

    - routes, such as `/admin/*` or `GET /orders/*`;
    - a pattern, such as `shop.*.api`;
    - a dotted name or a package's, such as `shop.cart`;
    - a path, such as `src/shop/`;
    - the end of a dotted name that has one meaning, such as `cart`.
    """
    path = name.removeprefix("./").rstrip("/")
    nodes = own.nodes.values()
    if routes.is_spelled(name):
        return {n.id for n in nodes if n.kind == routes.KIND and routes.fits_pattern(n.id, name)}
    if "*" in name:
        return {node.id for node in nodes if _fits_pattern(node, path)}
    found = {node.id for node in nodes if is_under(node.dotted, name) or _is_in_package(node, name)}
    if not found:
        found = {node.id for node in nodes if path == "." or f"{node.file}/".startswith(f"{path}/")}
    if found or not by_tail:
        return found
    meanings = _ending_in(own, path.replace("/", "."))
    if len(meanings) > 1:
        choices = " or ".join(meanings[:5])
        rule.refuse(f"names `{name}`, which may mean {choices}; give the whole name")
    return {node.id for whole in meanings for node in nodes if is_under(node.dotted, whole)}


def _fits_pattern(node: Definition, pattern: str) -> bool:
    patterns = (pattern, f"{pattern}.*", f"{pattern}/*")
    return any(fnmatchcase(text, each) for text in (node.dotted, node.file) for each in patterns)


def _is_in_package(node: Definition, package: str) -> bool:
    unqualified, _ = split_corpus(node.corpus)
    return unqualified.endswith(f"+{package}")


def _ending_in(own: Own, tail: str) -> list[str]:
    """The dotted names that end so: those of modules and packages, or else those of definitions."""
    for kinds in (("module",), ("class", "func", "method")):
        found = set()
        for node in own.nodes.values():
            if node.kind in kinds and not node.is_test:
                head, is_there, _ = f"{node.dotted}.".partition(f".{tail}.")
                if is_there:
                    found.add(f"{head}.{tail}")
        if found:
            return sorted(found)
    return []


def required(own: Own, rule: Rule, names: Iterable[str]) -> dict[str, str]:
    """Each definition under these names, with the narrowest of them that it is under."""
    scopes = {}
    for name in names:
        scopes[name] = own_ids(own, rule, name)
        if not scopes[name]:
            _refuse_unknown(own, rule, name)
    widest_first = sorted(scopes, key=lambda name: -len(scopes[name]))
    return {id: name for name in widest_first for id in scopes[name]}


def siblings(own: Own, rule: Rule, names: list[str]) -> dict[str, str]:
    """Each definition, with the sibling that it is in. Here a `*` stands for one part of a name.

    `features/*` makes a sibling of each folder and file in `features`, wherever that lies. The
    package's own front file, which may offer them all, is in none.
    """
    found = required(own, rule, [name for name in names if "*" not in name])
    for pattern in (name for name in names if "*" in name):
        sibling_of_file = _siblings_by_file(own, pattern)
        if not sibling_of_file:
            _refuse_unknown(own, rule, pattern)
        for node in own.nodes.values():
            if node.file in sibling_of_file:
                found.setdefault(node.id, sibling_of_file[node.file])
    return found


def _siblings_by_file(own: Own, pattern: str) -> dict[str, str]:
    """From the root if that matches anything, and else from any folder or package."""
    separator = "/" if "/" in pattern else "."
    wanted = pattern.removeprefix("./").rstrip("/").split(separator)
    parts_of = {
        file: (file if separator == "/" else module.dotted).split(separator)
        for file, module in own.modules.items()
    }
    for start in range(max(map(len, parts_of.values()), default=0)):
        end = start + len(wanted)
        found = {
            file: separator.join(parts[:end])
            for file, parts in parts_of.items()
            if len(parts) >= end and all(map(fnmatchcase, parts[start:end], wanted))
        }
        if found:
            return {file: name for file, name in found.items() if not _is_front(own, name)}
    return {}


def _is_front(own: Own, path: str) -> bool:
    module = own.modules.get(path)
    return module is not None and languages.named(module.language).spelling.is_front(path)


class Target:
    """The `to` of a `forbid`: some of the repo, of a dependency, or of the standard library."""

    def __init__(self, own: Own, rule: Rule, name: str, may_be_absent: bool) -> None:
        self.name = symbols.without_scheme(name)
        self._literals = symbols.literals_for(self.name)
        self.ids = own_ids(own, rule, name, by_tail=False)
        self._is_foreign = not self.ids and (may_be_absent or _exists_outside(own, self.name))
        if self._is_foreign:  # a public path may lead to a definition that lives elsewhere
            found = symbols.matches(own.generation.index, name) if "." in name else []
            self.ids = {node.id for node in found if node.origin != "own" and node.kind != "module"}
        if not self.ids and (may_be_absent or not self._is_foreign):
            self.ids = own_ids(own, rule, name)
        if not self.ids and not self._is_foreign:
            hint = "; if it is meant to stay absent, add `allow-absent = true`"
            _refuse_unknown(own, rule, name, hint)

    def holds(self, id: str, is_own: bool) -> bool:
        if id in self.ids or is_own or not self._is_foreign:
            return id in self.ids
        return (
            is_under(dotted_of(id), self.name)
            or dependencies.package_of_corpus(id.partition("://")[0]) == self.name
        )

    def holds_literal(self, literal: str) -> bool:
        return self._is_foreign and (is_under(literal, self.name) or literal in self._literals)


def _exists_outside(own: Own, name: str) -> bool:
    index = own.generation.index
    top = name if name.startswith("@") else re.split(r"[./]", name)[0]
    if next(index.labels_under(name), None) or dependencies.is_standard(name):
        return True
    packages = [node for node in (*index.named(top), *index.named("index")) if node.origin != "own"]
    if any(dependencies.package_of_corpus(node.corpus) == top for node in packages) and top != name:
        return any(node.origin != "own" for node in symbols.matches(index, name))
    return top in dependencies.known_packages(own)


def _refuse_unknown(own: Own, rule: Rule, name: str, hint: str = "") -> NoReturn:
    modules = {module.dotted for module in own.modules.values()}
    known = sorted(modules | {each.rpartition(".")[2] for each in modules})
    if near := get_close_matches(name, known, n=3, cutoff=0.7):
        hint = f" (near: {','.join(near)}){hint}"
    rule.refuse(f"names `{name}`, and nothing goes by that name{hint}")
