"""What a name in a rule stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase

from graphy.features.check.settings import Rule
from graphy.features.health import declared
from graphy.query import symbols
from graphy.store.index import dotted_of
from graphy.store.own import Own
from graphy_producers.facts.ids import split_corpus


def is_under(dotted: str, name: str) -> bool:
    return dotted == name or dotted.startswith((f"{name}.", f"{name}/"))


def own_ids(own: Own, rule: Rule, name: str, by_tail: bool = True) -> set[str]:
    """The repo's definitions under a dotted name, a path or a pattern, else under the one thing whose name ends so."""
    path = name.removeprefix("./").rstrip("/")
    nodes = own.nodes.values()
    if "*" in name:
        patterns = (path, f"{path}.*", f"{path}/*")
        return {
            n.id
            for n in nodes
            if any(fnmatchcase(text, p) for text in (n.dotted, n.file) for p in patterns)
        }
    found = {
        node.id
        for node in nodes
        if is_under(node.dotted, name) or split_corpus(node.corpus)[0].endswith(f"+{name}")
    }
    found = found or {
        node.id for node in nodes if path == "." or f"{node.file}/".startswith(f"{path}/")
    }
    if found or not by_tail:
        return found
    tail = f".{path.replace('/', '.')}"
    for kinds in (("module",), ("class", "func", "method")):
        dotteds = (f"{node.dotted}." for node in nodes if node.kind in kinds and not node.is_test)
        wholes = sorted(
            {dotted[: at + len(tail)] for dotted in dotteds if (at := dotted.find(f"{tail}.")) >= 0}
        )
        if len(wholes) > 1:
            rule.refuse(
                f"names `{name}`, which may mean {' or '.join(wholes[:5])}; give the whole name"
            )
        if wholes:
            return {node.id for node in nodes if is_under(node.dotted, wholes[0])}
    return set()


def required(own: Own, rule: Rule, names: Iterable[str]) -> dict[str, str]:
    """Each definition under these names, with the longest of them that it is under."""
    scopes = {name: own_ids(own, rule, name) or _absent(own, rule, name, "") for name in names}
    return {
        id: name
        for name in sorted(scopes, key=lambda name: -len(scopes[name]))
        for id in scopes[name]
    }


class Target:
    """The `to` of a `forbid`: some of the repo, of a dependency, or of the standard library."""

    def __init__(self, own: Own, rule: Rule, name: str, may_be_absent: bool) -> None:
        self.name = name.removeprefix("node:")
        self.ids = own_ids(own, rule, name, by_tail=False)
        self._is_foreign = not self.ids and (may_be_absent or _exists_outside(own, self.name))
        if self._is_foreign:  # a public path may lead to a definition that lives elsewhere
            found = symbols.matches(own.generation.index, name) if "." in name else []
            self.ids = {node.id for node in found if node.origin != "own" and node.kind != "module"}
        if not self.ids and (may_be_absent or not self._is_foreign):
            self.ids = own_ids(own, rule, name)
        if not self.ids and not self._is_foreign:
            _absent(own, rule, name, "; if it is meant to stay absent, add `allow-absent = true`")

    def holds(self, id: str, is_own: bool) -> bool:
        if id in self.ids or is_own or not self._is_foreign:
            return id in self.ids
        return (
            is_under(dotted_of(id), self.name)
            or declared.package_of_corpus(id.partition("://")[0]) == self.name
        )

    def holds_literal(self, literal: str) -> bool:
        return self._is_foreign and (
            is_under(literal, self.name) or literal == f"builtins.{self.name}"
        )


def _exists_outside(own: Own, name: str) -> bool:
    index = own.generation.index
    top = name if name.startswith("@") else re.split(r"[./]", name)[0]
    if next(index.labels_under(name), None) or declared.is_standard(name):
        return True
    packages = [node for node in (*index.named(top), *index.named("index")) if node.origin != "own"]
    if any(declared.package_of_corpus(node.corpus) == top for node in packages) and top != name:
        return any(node.origin != "own" for node in symbols.matches(index, name))
    return any(top in each.known for each in declared.of_each_repo(own))


def _absent(own: Own, rule: Rule, name: str, hint: str) -> set[str]:
    modules = {module.dotted for module in own.modules.values()}
    near = get_close_matches(
        name, sorted(modules | {each.rpartition(".")[2] for each in modules}), 3, 0.7
    )
    rule.refuse(
        f"names `{name}`, and nothing goes by that name{f' (near: {chr(44).join(near)})' * bool(near)}{hint}"
    )
