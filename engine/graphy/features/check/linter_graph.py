"""The graph of imports as import-linter draws it.

It differs from graphy's own: only statements count, a name that a package re-exports is an import
of that package, and no module outside the root packages has imports.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from graphy.build import languages
from graphy.features.check.linter_settings import Options, Unreadable
from graphy.features.check.scopes import is_under
from graphy.query import conventions
from graphy.query.module_graph import Site
from graphy.query.own_facts import OwnFacts
from graphy.store.own import Definition, Own

Imports = dict[tuple[str, str], Site]  # by the dotted names of the importer and the imported

_WILDCARDS = {"*": r"[^.]+", "**": r".+"}
_drawn: WeakKeyDictionary[Own, dict[str, Graph]] = WeakKeyDictionary()


def graph_of(own: Own, shared: Options) -> Graph:
    """All the contracts of one configuration share it."""
    graphs = _drawn.setdefault(own, {})
    if repr(shared) not in graphs:
        graphs[repr(shared)] = Graph(own, shared)
    return graphs[repr(shared)]


class Graph:
    def __init__(self, own: Own, shared: Options) -> None:
        self.roots = shared.names("root_packages") or shared.names("root_package", is_required=True)
        self.has_externals = shared.flag("include_external_packages")
        self.files: dict[str, str] = {}
        self.modules: set[str] = set()
        self.imports: Imports = {}
        by_language = conventions.applied_to(own)
        found = [
            module
            for module in own.modules.values()
            if self.is_internal(module.dotted) and by_language[module.language].is_linted(module)
        ]
        found = self._without_orphans(found)
        for module in found:
            self.files[module.dotted] = module.file
            self.modules.update(filter(self.is_internal, with_ancestors(module.dotted)))
        if missing := [root for root in self.roots if root not in self.modules]:
            raise Unreadable(f"the root package `{missing[0]}` is not in the repo")

        skips_types = shared.flag("exclude_type_checking_imports")
        facts = OwnFacts(own.generation)
        for module in found:
            summary = facts.summary(module.file)
            if not summary:
                raise Unreadable(f"{module.file} was skipped, and may hold any import")
            language = by_language[module.language]
            for written in language.written_imports(module, summary, facts.sites(module.file)):
                imported = self._module_meant(written.name)
                if imported and not (skips_types and written.is_for_types):
                    site = Site(module.file, written.line)
                    self.imports.setdefault((module.dotted, imported), site)
        self.modules.update(imported for _, imported in self.imports)

    def is_internal(self, name: str) -> bool:
        return any(is_under(name, root) for root in self.roots)

    def matching(self, expressions: Iterable[str]) -> list[str]:
        """A name without a wildcard stands for itself, whether or not there is such a module."""
        found: set[str] = set()
        for each in expressions:
            found.update(
                filter(pattern_of(each).fullmatch, self.modules) if "*" in each else [each]
            )
        return sorted(found)

    def existing(self, expressions: Iterable[str]) -> list[str]:
        found = self.matching(expressions)
        if missing := [name for name in found if name not in self.modules]:
            raise Unreadable(f"there is no module `{missing[0]}`")
        return found

    def under(self, package: str) -> set[str]:
        return {name for name in self.modules if is_under(name, package)}

    def children(self, package: str) -> list[str]:
        return sorted(name for name in self.modules if name.rpartition(".")[0] == package)

    def _without_orphans(self, modules: list[Definition]) -> list[Definition]:
        """Inside a package that has a front file, a folder without one is not searched."""
        packages = {
            module.dotted
            for module in modules
            if languages.named(module.language).spelling.is_front(module.file)
        }

        def is_orphan(module: Definition) -> bool:
            _, *above = with_ancestors(module.dotted)
            have_fronts = [name in packages for name in above]
            return have_fronts != sorted(have_fronts, reverse=True)

        return [module for module in modules if not is_orphan(module)]

    def _module_meant(self, name: str) -> str | None:
        """`shop.tax.rate` means `shop.tax`, and outside the roots `orm.fields.Text` means `orm`."""
        if self.is_internal(name):
            return next((each for each in with_ancestors(name)[:2] if each in self.modules), None)
        if not self.has_externals:
            return None
        namespaces = {each for root in self.roots for each in with_ancestors(root)}
        return next((each for each in with_ancestors(name)[::-1] if each not in namespaces), None)


def with_ancestors(name: str) -> list[str]:
    """`a.b.c`, `a.b`, `a`."""
    return [name.rsplit(".", cuts)[0] for cuts in range(name.count(".") + 1)]


def pattern_of(expression: str) -> re.Pattern[str]:
    parts = expression.strip().split(".")
    if any("*" in part and part not in _WILDCARDS for part in parts):
        raise Unreadable(f"in `{expression}`, a wildcard must stand for a whole part of the name")
    return re.compile(r"\.".join(_WILDCARDS.get(part) or re.escape(part) for part in parts))
