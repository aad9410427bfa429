"""How an application's files can be loaded, and how their definitions can be reached.

A module is **sealed** if only an import of a name can reach its definitions. A string or a member
that is spelled alike is then no reason to spare one, and nor is an index that re-exports it.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from graphy.build import languages
from graphy.features.health import mentions
from graphy.query import conventions
from graphy.query.own_facts import OwnFacts
from graphy.store.own import Definition, Label, Own, Use
from graphy_producers.facts import EVERY_EXPORT
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.roles import PRODUCT
from graphy_resolvers.plugins.conventions import Conventions

# A folder of so many files, none of which is imported, is one that something searches.
_FILES_OF_A_SEARCHED_FOLDER = 3
_FOLDERS_THAT_TOOLS_LOAD = re.compile(r"(^|/)(test\w*|migrations|pages|routes|contrib)/")


class ModuleAccess:
    def __init__(self, own: Own) -> None:
        self._own = own
        self._conventions = conventions.applied_to(own)
        self._imports = [
            use
            for use in own.uses
            if use.edge_type == "imports" and use.dst in own.nodes and use.dst != use.src
        ]
        self._imported = {own.nodes[use.dst].file for use in self._imports}
        self._reexports: dict[str, list[Use]] = defaultdict(list)
        for use in self._imports:
            if use.has("reexport"):
                self._reexports[use.file].append(use)
        self._of_application = {
            file: module
            for file, module in own.modules.items()
            if module.role == PRODUCT
            and self._conventions[module.language].is_of_application(module)
        }

    @cached_property
    def callers(self) -> set[str]:
        """The definitions, and the modules, that call anything."""
        own = self._own
        by_edge = {use.src for use in own.uses if use.edge_type == "calls"}
        return by_edge | {label.src for label in own.labels if label.edge_type == "calls"}

    def is_application_file(self, file: str) -> bool:
        return file in self._of_application

    def is_loaded_only_by_imports(self, module: Definition) -> bool:
        return module.file in self._of_application and module.file not in self._entries

    def is_reached_only_by_imports(self, node: Definition) -> bool:
        parent = self._own.parent(node.id)
        if not parent or parent.kind != "module" or node.file not in self._sealed:
            return False
        if node.id not in self._sealed[node.file]:
            return True
        return node.id not in self._offered and node.name not in self._unbound_imports

    def is_offered(self, node: Definition) -> bool:
        """Whether its module gives it to something that may take any of its exports."""
        if node.file in self._sealed:
            return node.id in self._offered
        return self._conventions[node.language].modules_are_iterable and node.file in self._named

    def shows_uses_of_values(self, holder: Definition) -> bool:
        """A tool may read the variables of a file that it loads itself, as with settings."""
        if holder.kind != "module":
            return False
        if holder.file in self._sealed:
            return True
        is_plain = holder.file in self._imported and holder.file not in self._star_imported
        return is_plain and self._conventions[holder.language].has_plain_variables(holder)

    def only_exports(self, use: Use) -> bool:
        """Whether it passes a sealed definition on, and is no use of it."""
        used = self._own.nodes.get(use.dst)
        if not used or used.file not in self._sealed or not self.is_reached_only_by_imports(used):
            return False
        if use.edge_type == "imports":
            return bool(use.has("reexport"))
        user = self._own.nodes[use.src]
        is_local = user.kind == "module" and use.file == used.file
        return is_local and self._conventions[user.language].only_exports(use)

    def exports_that_nothing_imports(self) -> list[Definition]:
        own = self._own
        taken = {
            use.dst
            for use in own.uses
            if use.dst in own.nodes and use.file != own.nodes[use.dst].file
            if not use.has("reexport")
        }
        exported = (own.nodes[id] for ids in self._sealed.values() for id in ids - taken)
        return [
            node
            for node in exported
            if node.file in self._imported and self.is_reached_only_by_imports(node)
            if not own.decorators_of(node.id)
        ]

    @cached_property
    def _sealed(self) -> dict[str, set[str]]:
        """By file, the ids that it exports."""
        facts = OwnFacts(self._own.generation)
        found = {}
        for file, module in self._of_application.items():
            language = self._conventions[module.language]
            summary = facts.summary(file) if language.is_sealed(module) else None
            if summary and file not in self._read_by_tools:
                names = language.exported_names(summary)
                members = self._own.members.get(module.id, ())
                found[file] = {member.id for member in members if member.name in names}
        return found

    @cached_property
    def _named(self) -> set[str]:
        return mentions.files_named(self._own, self._of_application)

    @cached_property
    def _entries(self) -> set[str]:
        """The files that something other than an import may load."""
        return self._named | {
            file
            for file, module in self._of_application.items()
            if file in self._read_by_tools
            or (file not in self._imported and self._looks_like_entry(module))
        }

    @cached_property
    def _read_by_tools(self) -> set[str]:
        modules = self._of_application.values()
        return {module.file for module in modules if self._is_read_by_tool(module)}

    def _is_read_by_tool(self, module: Definition) -> bool:
        language = self._conventions[module.language]
        if language.is_loaded_by_path(module) or is_found_by_place(language, module):
            return True
        is_inner_front = module.file in self._imported and is_front(module)
        return not is_inner_front and is_found_by_file_name(language, module)

    def _looks_like_entry(self, module: Definition) -> bool:
        language = self._conventions[module.language]
        if module.id in self.callers or is_front(module) or language.may_be_entry(module):
            return True
        beside = self._files_by_folder[posixpath.dirname(module.file)]
        return len(beside) >= _FILES_OF_A_SEARCHED_FOLDER and self._imported.isdisjoint(beside)

    @cached_property
    def _files_by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in self._own.modules:
            found[posixpath.dirname(file)].append(file)
        return found

    @cached_property
    def _offered(self) -> set[str]:
        """All that is exported by an entry, by a library, or by a module that code holds whole."""
        own = self._own
        held = {own.nodes[use.dst].file for use in own.uses if self._holds_whole(use)}
        published = self._reexports.keys() - self._of_application.keys()
        files = self._with_star_exports({*self._entries, *held, *published})
        by_name = {use.dst for file in files for use in self._reexports.get(file, ())}
        return by_name.union(*(self._sealed.get(file, ()) for file in files))

    def _holds_whole(self, use: Use) -> bool:
        """As a value, by a lazy import, or by one that is seen to take nothing, such as a glob."""
        module = self._own.nodes.get(use.dst)
        if not module or module.kind != "module" or module.file == use.file:
            return False
        if use.edge_type != "imports" or use.has("lazy"):
            return True
        if use.has("reexport"):
            return bool(use.has("binds"))  # `export * as all from "./all"`
        behind = _closure([module.file], self._reexported_files)
        return self._files_used_by[use.file].isdisjoint(behind)

    def _reexported_files(self, file: str) -> list[str]:
        return [self._own.nodes[use.dst].file for use in self._reexports.get(file, ())]

    @cached_property
    def _files_used_by(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for use in self._own.uses:
            used = self._own.nodes.get(use.dst)
            if used and used.kind != "module":
                found[use.file].add(used.file)
        return found

    def _with_star_exports(self, files: Iterable[str]) -> set[str]:
        def starred(file: str) -> list[str]:
            used = (self._own.nodes[use.dst] for use in self._reexports.get(file, ()))
            return [node.file for node in used if node.kind == "module"]

        return _closure(files, starred)

    @cached_property
    def _star_imported(self) -> set[str]:
        own, facts = self._own, OwnFacts(self._own.generation)
        lines = {
            (file, site.line)
            for file in {use.file for use in self._imports} - self._sealed.keys()
            for site in facts.sites(file)
            if site.flags & EVERY_EXPORT
        }
        stars = (use for use in self._imports if (use.file, use.line) in lines)
        return {own.nodes[use.dst].file for use in stars}

    @cached_property
    def _unbound_imports(self) -> set[str]:
        """Names that may be the repo's, though they were not found: an alias may hide them."""
        own = self._own
        exported = {own.nodes[id].name for ids in self._sealed.values() for id in ids}
        return mentions.imported_by_unread_files(own) | {
            label.name
            for label in own.labels
            if label.name in exported
            if label.reason == reasons.UNDEFINED
            or (label.edge_type == "imports" and self._may_lead_into_repo(label))
        }

    def _may_lead_into_repo(self, label: Label) -> bool:
        if label.reason == reasons.NOT_EXPORTED:
            return True
        return label.src in self._own.nodes and self._conventions.of(label.src).may_lead_anywhere(
            label
        )


def is_found_by_place(language: Conventions, node: Definition) -> bool:
    return bool(_FOLDERS_THAT_TOOLS_LOAD.search(node.file)) or language.is_entry_point(node)


def is_found_by_file_name(language: Conventions, node: Definition) -> bool:
    return language.callbacks.loaded_files.holds(posixpath.basename(node.file))


def is_front(module: Definition) -> bool:
    return languages.named(module.language).spelling.is_front(module.file)


def _closure(starts: Iterable[str], onward: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(onward(pending.pop())) - found
        found |= new
        pending += new
    return found
