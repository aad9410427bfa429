"""The links for code that is reached by a name in a string, or by a name that is not known."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict

from graphy.build import languages
from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.other_files import other_files
from graphy.features.impact.possible.usage import Usage
from graphy.query import strings
from graphy.query.strings import Part, Spelled
from graphy.store.own import Label
from graphy_resolvers.binding import reasons

_SHORTEST_FRAGMENT = 3
_BETWEEN_WORDS = re.compile(r"[./:]")


class ReflectionLinker:
    def __init__(self, usage: Usage, links: Links) -> None:
        self._usage = usage
        self._own = own = usage.own
        self._link = links.add
        self._by_dotted = {node.dotted: node for node in own.nodes.values()}
        self._module_names = {module.name for module in own.modules.values()}
        names = {node.name for node in own.nodes.values() if node.kind != "module"}
        self._names = sorted(name for name in names if not name.startswith("test"))
        self._reversed_names = sorted(name[::-1] for name in self._names)
        self._files_by_name: dict[str, list[str]] = defaultdict(list)
        for file, module in own.modules.items():
            name = posixpath.basename(file)
            if not usage.conventions[module.language].testing.runner_files.holds(name):
                self._files_by_name[name].append(module.id)
        self._modules_by_stem = {posixpath.splitext(f)[0]: m.id for f, m in own.modules.items()}
        self._other_files = set(map(posixpath.basename, other_files(own)))
        self._imports = {
            (use.file, imported.id)
            for use in own.uses
            if use.edge_type == "imports" and (imported := own.module_of(use.dst))
        }
        # Where a lookup is given a literal, which tells all that it may reach.
        self._explained_lines: set[tuple[str, int]] = set()

    def link_all(self) -> None:
        for string in strings.spelled(self._own):
            self._link_string(string)
        standard = [
            label
            for label in self._own.labels
            if label.reason in (reasons.STDLIB, reasons.BUILTIN) and label.edge_type != "imports"
        ]
        module_readers = {
            label.src
            for label in standard
            if self._usage.conventions.of(label.src).reflection.module_tables.holds(
                label.referent.name
            )
        }
        for label in standard:
            self._link_standard_use(label, has_own_module=label.src in module_readers)

    def _link_string(self, string: Spelled) -> None:
        if (string.file, string.line) in self._usage.wiring.explained_lines:
            return
        targets = self._meanings_of(string)
        if string.is_looked_up and (string.part is Part.WHOLE or targets):
            # The call may begin on the line above.
            self._explained_lines |= {(string.file, string.line), (string.file, string.line - 1)}
        targets += map(
            Hub.WORD.of, self._module_names.intersection(_BETWEEN_WORDS.split(string.text))
        )
        targets += self._files_named_by(string)
        if not targets:
            return
        holder = self._own.at(string.file, string.line)
        for target in targets:
            self._link(holder.id, target, Guess.BY_STRING)
            if holder.kind == "var":  # as a setting, which a framework reads
                self._link(self._usage.definer_of(holder.id), target, Guess.BY_STRING)

    def spelled_by(self, word: str, is_in_code: bool) -> list[str]:
        """What a dotted name or a file's name stands for, in a file that is not read."""
        found = [
            *map(
                Hub.CONTENTS.of if is_in_code else self._as_text, self._files_by_name.get(word, ())
            )
        ]
        if word in self._other_files:
            found.append(Hub.FILE.of(word))
        return found + self._named_by(word.replace(":", "."))

    def _files_named_by(self, string: Spelled) -> list[str]:
        """A script, a worker or a template. The path of a plain import has its edges already."""
        name = posixpath.basename(string.text)
        modules = self._files_by_name.get(name, [])
        if string.text.startswith(("./", "../")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(string.file), string.text))
            stems = (path, posixpath.splitext(path)[0], f"{path}/index")
            if exact := [self._modules_by_stem[s] for s in stems if s in self._modules_by_stem]:
                modules = exact[:1]
        named = [id for id in modules if (string.file, id) not in self._imports]
        found = [self._as_named_from(string.file, id) for id in named]
        return [*found, Hub.FILE.of(name)] if name in self._other_files else found

    def _as_named_from(self, file: str, module: str) -> str:
        here, there = self._own.modules[file], self._own.nodes[module]
        is_foreign = languages.family_of(here.language) != languages.family_of(there.language)
        if not is_foreign or languages.is_template(there.file):
            return Hub.CONTENTS.of(module)
        return self._as_text(module)

    def _as_text(self, module: str) -> str:
        """Its code runs only for those who start a process, or load modules of its language."""
        file = self._own.nodes[module].file
        language = languages.of_file(file)
        if language and language.spelling.is_stub(file):  # declarations never run
            return Hub.TEXT.of(module)
        for runner in (Hub.SPAWNS, self._usage.any_module(self._own.nodes[module])):
            self._link(Hub.TEXT.of(module), Hub.CONTENTS.of(module), Guess.LOADED, runner)
        return Hub.TEXT.of(module)

    def _meanings_of(self, string: Spelled) -> list[str]:
        text = string.text
        if string.part is not Part.WHOLE and len(text) >= _SHORTEST_FRAGMENT and "." not in text:
            is_likely_name = string.is_looked_up or "_" in text
            return [*map(Hub.NAME.of, self._completions_of(string))] if is_likely_name else []
        if string.part is Part.START and text.endswith("."):  # as `f"shop.plugins.{name}"`
            package = f".{text.lstrip('.')}"
            modules = self._own.modules.values()
            return [Hub.CONTENTS.of(each.id) for each in modules if package in f".{each.dotted}"]
        dotted = text.replace(":", ".").replace("#", ".").strip(".")
        if string.is_looked_up:
            return [*self._named_by(dotted), Hub.NAME.of(dotted.rpartition(".")[2])]
        return self._named_by(dotted) if "." in dotted else []

    def _completions_of(self, fragment: Spelled) -> list[str]:
        if fragment.part is Part.START:
            return _starting_with(fragment.text, self._names)
        return [name[::-1] for name in _starting_with(fragment.text[::-1], self._reversed_names)]

    def _named_by(self, dotted: str) -> list[str]:
        node = self._by_dotted.get(dotted) or self._own.modules.get(dotted)
        if not node:  # perhaps by way of a re-export
            package, _, name = dotted.rpartition(".")
            exporter = self._by_dotted.get(package)
            return [exporter.id, Hub.NAME.of(name)] if exporter else []
        if node.kind == "module":
            return [Hub.CONTENTS.of(node.id)]
        module = self._own.module_of(node.id)
        return [node.id, module.id] if module else [node.id]

    def _link_standard_use(self, label: Label, has_own_module: bool) -> None:
        user, name = self._own.nodes[label.src], label.literal or ""
        reflection = self._usage.conventions[user.language].reflection
        if reflection.member_readers.holds(name):
            # A proxy only passes on the names that others use.
            if not self._is_explained(label) and not reflection.catch_alls.holds(user.name):
                self._link_any_member(label, has_own_module)
        elif reflection.global_readers.holds(name):
            self._link_own_module(label)
        elif reflection.importers.holds(name) and not self._is_explained(label):
            self._link(user.id, self._usage.any_module(user), Guess.LOADED)

    def _is_explained(self, label: Label) -> bool:
        return (label.file, label.line) in self._explained_lines

    def _link_any_member(self, label: Label, has_own_module: bool) -> None:
        """It may be any method of the class that asks, or any with no other use."""
        self._link(label.src, Hub.ANY_REFLECTION, Guess.BY_REFLECTION)
        if has_own_module:
            self._link_own_module(label)
        cls = self._usage.class_around(label.src)
        if cls and self._usage.conventions[cls.language].may_read_own_member(label):
            for id in filter(self._own.nodes.__contains__, self._own.lineage(cls.id)):
                self._link(label.src, Hub.METHODS.of(id), Guess.BY_REFLECTION)

    def _link_own_module(self, label: Label) -> None:
        module = self._own.modules[label.file]
        self._link(label.src, Hub.CONTENTS.of(module.id), Guess.BY_REFLECTION)


def _starting_with(start: str, ordered: list[str]) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, f"{start}\U0010ffff")]
