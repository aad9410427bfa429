"""Narrows a changed lock file or requirement to the code that uses the changed packages.

Say that `urllib3` changes, and the lock file says that `requests` needs it. The change then starts
at each use of either, and at each module that imports one. It stays unbounded if one of them may
run without such an import: as a tool, a plugin, or something that a setting names.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from graphy.build import languages
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Diff
from graphy.features.impact.package_changes import Edit, PackageGraph
from graphy.features.impact.revisions import ChangedFile
from graphy.features.impact.untested import Untested
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions, repo_files
from graphy.query.dependencies import package_of_corpus
from graphy.query.inventory import Stock, stocks
from graphy.store.generation import Generation
from graphy.store.index import Label
from graphy.store.own import own_rows
from graphy_producers.ids import split_id
from graphy_producers.syntax.text import decode
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import RING
from graphy_resolvers.kits.documents import Unparsable
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.plugins.listings import Listing

_STANDARD = (reasons.STDLIB, reasons.BUILTIN)
_MOST_BYTES = 2_000_000
_TEST_DATA = re.compile(r"(^|/)_*(tests?|fixtures?|testdata|test_data|snapshots)_*/")
# As in `"orm.Column"`, `"orm/browser"` or `"postgresql+orm://"`, and in a setting also `a = orm`.
_IN_STRING = r"""["'`+~]({})(?=["'`/:@+ ]|\.\w)"""
_IN_SETTING = r"""(?:["'`+~]|[=:-] ?|^[ \t]*)({})(?=["'`/:@+]|\.\w|\s*$)"""


class _Unbounded(Exception):
    """The packages may run for code that does not use them."""


def with_packages(generation: Generation, seeds: Seeds, diff: Diff) -> Seeds:
    edited = [f for f in diff.files if f.path in seeds.unbounded and f.old and f.new]
    for prefix in generation.repos:
        files = [file for file in edited if file.path.startswith(prefix)]
        if not any(languages.platforms_of_listing(file.path) for file in files):
            continue
        problems: list[str] = []
        for stock in stocks(generation, prefix, problems.append):
            seeds = _Narrowing(generation, prefix, stock, problems).applied_to(seeds, files)
    return seeds


class _Narrowing:
    """For one ecosystem in one repo."""

    def __init__(
        self, generation: Generation, prefix: str, stock: Stock, problems: list[str]
    ) -> None:
        self._generation = generation
        self._prefix = prefix
        self._stock = stock
        self._problems = problems
        self._own = own_rows(generation)
        self._untested = Untested(generation)

    def applied_to(self, seeds: Seeds, files: Iterable[ChangedFile]) -> Seeds:
        by_project: dict[str, list[Edit]] = defaultdict(list)
        for edit in filter(None, map(self._edit_of, files)):
            by_project[self._home_of(edit.new)].append(edit)
        ecosystem = self._stock.inventory.ecosystem
        for folder, edits in by_project.items():
            rows = [row for edit in edits for row in edit.rows(ecosystem, self._prefix)]
            seeds = seeds._replace(packages=(*seeds.packages, *rows))
            try:
                uses = self._uses_of_changed(folder, edits)
            except _Unbounded:
                continue
            seeds = self._with_uses(seeds, uses, {self._prefix + each.new.file for each in edits})
        return seeds

    def _with_uses(self, seeds: Seeds, uses: dict[str, list[Label]], files: set[str]) -> Seeds:
        """Importing a package runs it, so whatever loads a module that uses it may notice."""
        modules = {self._own.modules[use.file].id for found in uses.values() for use in found}
        joined = {name: [*seeds.broken.get(name, ()), *found] for name, found in uses.items()}
        return seeds._replace(
            broken=seeds.broken | joined,
            alone=[*seeds.alone, *sorted(modules - {*seeds.alone, *seeds.whole})],
            unbounded=[file for file in seeds.unbounded if file not in files],
        )

    def _edit_of(self, file: ChangedFile) -> Edit | None:
        stock, path = self._stock, file.path.removeprefix(self._prefix)
        if stock.platform.name not in languages.platforms_of_listing(path):
            return None
        try:
            texts = (decode(data or b"") for data in (file.old, file.new))
            return Edit(*(stock.inventory.read(path, text, stock.disk) for text in texts))
        except Unparsable:
            return None

    @cached_property
    def _lock_folders(self) -> dict[str, str]:
        return {d.listing.file: d.lock.folder for d in self._stock.dependencies if d.lock}

    def _home_of(self, listing: Listing) -> str:
        """The folder of the workspace that it is part of."""
        return self._lock_folders.get(listing.file, listing.folder)

    def _listings_of(self, folder: str) -> list[Listing]:
        """Without a lock file to say which projects are installed together, all that may be."""
        listings = self._stock.listings
        is_locked = folder in self._lock_folders.values()

        def is_related(listing: Listing) -> bool:
            home = self._home_of(listing)
            if home == folder or (not is_locked and home in upward(folder)):
                return True
            is_inside = folder in upward(home) and listing.file not in self._lock_folders
            return is_inside and self._prefix + listing.file not in self._untested

        return list(filter(is_related, listings))

    def _uses_of_changed(self, folder: str, edits: list[Edit]) -> dict[str, list[Label]]:
        if not self._stock.inventory.is_traceable(self._stock.disk, folder):
            raise _Unbounded
        listings = self._listings_of(folder)
        is_data = any(_TEST_DATA.search(edit.new.file) for edit in edits)
        if self._problems or is_data or not all(edit.is_of_packages_alone for edit in edits):
            raise _Unbounded
        uses = self._readers_of(edits)
        changed = set().union(*(edit.changed() for edit in edits))
        if not changed:
            return uses
        installation = self._stock.installation(folder)
        as_edited = [listing for edit in edits for listing in edit]
        graph = PackageGraph([*listings, *as_edited], installation.needs())
        imported_as = {
            package: {name.lower() for name in installation.imported_as(package)}
            for package in graph.packages | changed
        }
        self._add_imports_of_ring(graph, imported_as)
        affected = graph.affected_by(changed | graph.undescribed)
        names = {package: imported_as.get(package, {package}) for package in sorted(affected)}
        owners = {name.lower(): each for each in names for name in (each, *names[each])}
        written = list(self._uses_of(owners))
        inside = self._prefix + posixpath.join(folder, "")
        imported = {name for name, use in written if use.file.startswith(inside)}
        self._require_imports(graph, changed, names, imported)
        self._require_no_setting(owners.keys(), listings)
        for name, use in (*written, *self._mentions_in_code(owners)):
            # Those of other projects count too: this one may run their code in its environment.
            if _is_tool_script(use.file):
                raise _Unbounded
            uses.setdefault(owners[name], []).append(use)
        return uses

    def _add_imports_of_ring(self, graph: PackageGraph, imported_as: dict[str, set[str]]) -> None:
        """A package may import another that it does not require, as a framework does a driver."""
        providers: dict[str, set[str]] = defaultdict(set)
        for package, names in imported_as.items():
            for name in names:
                providers[name].add(package)
        imports: dict[str, set[str]] = defaultdict(set)
        for record in layout_of(self._generation).records.values():
            ecosystem = record.place.origin == RING and conventions.ecosystem_of(
                record.place.language
            )
            if ecosystem and ecosystem.name == self._stock.inventory.ecosystem:
                imports[record.place.corpus].update(map(ecosystem.package_of, record.links))
        for corpus, names in imports.items():
            needs = {package for name in names for package in providers.get(name.lower(), ())}
            for package in providers.get(package_of_corpus(corpus).lower(), ()):
                graph.add(package, needs)

    def _require_imports(
        self, graph: PackageGraph, changed: set[str], names: dict[str, set[str]], imported: set[str]
    ) -> None:
        """A package that is wanted though nothing imports it must run in some other way."""
        used = {package for package in names if not imported.isdisjoint(names[package])}
        if any(map(self._stock.inventory.acts_unasked, names)):
            raise _Unbounded
        if any(map(graph.is_wanted_for_itself, names.keys() - used)):
            raise _Unbounded
        if any(used.isdisjoint(graph.affected_by([each, *graph.undescribed])) for each in changed):
            raise _Unbounded

    def _require_no_setting(self, names: Collection[str], listings: Iterable[Listing]) -> None:
        """Nothing shows which code a manifest's other settings, or an unread file, apply to."""
        as_word = _pattern(r"(?<![\w@/.-])({})(?![\w-])", names)
        if any(as_word.search(each.rest) for each in listings if not each.locked):
            raise _Unbounded
        in_setting, root = _pattern(_IN_SETTING, names), self._generation.repos[self._prefix]
        for file in repo_files.listed(root):
            path = self._prefix + file
            if self._is_code(path) or languages.platforms_of_listing(file):
                continue
            is_named = in_setting.search(repo_files.text_of(root / file, _MOST_BYTES))
            if is_named and path not in self._untested:
                raise _Unbounded

    def _uses_of(self, names: Collection[str]) -> Iterator[tuple[str, Label]]:
        """Bound or not, and also through a module of the repo that re-exports them."""
        for use in self._own.uses:
            if use.dst not in self._own.nodes and self._is_ours(use.file):
                corpus, _, _ = split_id(use.dst)
                if (name := unquote(package_of_corpus(corpus)).lower()) in names:
                    yield name, _label(use.src, name, use.edge_type, use.file, use.line)
        under_one = _pattern(r"({})(?![^./])", names)
        for label in self._own.labels:
            match = under_one.match(label.literal or "")
            if match and label.reason not in _STANDARD and self._is_ours(label.file):
                name = match[1].lower()
                yield name, _label(label.src, name, label.edge_type, label.file, label.line)

    def _mentions_in_code(self, names: Collection[str]) -> Iterator[tuple[str, Label]]:
        """A string may be what a library is told to load."""
        return self._strings_matching(_pattern(_IN_STRING, names))

    def _readers_of(self, edits: Iterable[Edit]) -> dict[str, list[Label]]:
        """The code that may read the edited files themselves."""
        names = {posixpath.basename(edit.new.file) for edit in edits}
        readers: dict[str, list[Label]] = {}
        for name, use in self._strings_matching(_pattern(r"""["'`/]({})["'`]""", names)):
            if not _is_tool_script(use.file):
                readers.setdefault(name, []).append(use)
        return readers

    def _strings_matching(self, pattern: re.Pattern[str]) -> Iterator[tuple[str, Label]]:
        for file, text in self._sources.items():
            for match in pattern.finditer(text):
                line, name = text.count("\n", 0, match.start()) + 1, match[1].lower()
                holder = self._generation.index.around("own", file, line) or self._own.modules[file]
                yield name, _label(holder.id, name, "references", file, line)

    @cached_property
    def _sources(self) -> dict[str, str]:
        path_of = self._generation.path_of
        files = filter(self._is_ours, self._own.modules)
        return {file: repo_files.text_of(path_of(file), _MOST_BYTES) for file in files}

    def _is_code(self, file: str) -> bool:
        """As opposed to a schema, a template or a `.env`, which cannot import a package."""
        module = self._own.modules.get(file)
        return bool(module and languages.named(module.language).platform.packages.listings)

    def _is_ours(self, file: str) -> bool:
        """Whether it is this repo's code, on this platform."""
        module = self._own.modules.get(file)
        if not module or not file.startswith(self._prefix):
            return False
        return languages.named(module.language).platform.name == self._stock.platform.name


def _pattern(around: str, names: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    return re.compile(around.format(choices), re.IGNORECASE | re.MULTILINE | re.ASCII)


def _label(src: str, name: str, edge_type: str, file: str, line: int) -> Label:
    return Label(src, name, name, "", edge_type, name, file, line)


def _is_tool_script(file: str) -> bool:
    return conventions.of_file(file).tool_scripts.holds(posixpath.basename(file))
