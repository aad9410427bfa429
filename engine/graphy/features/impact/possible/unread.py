"""The links through text that made no edges: other files, and imports that lead nowhere known."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from graphy.build import languages
from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.usage import Usage
from graphy.store.mentions import TEMPLATE, UNREAD_FILE, Source, pieces_of
from graphy.store.own import Label
from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.names import Names

_WORD = re.compile(r"[^\W\d]\w*")
_DOTTED = re.compile(r"(?<![\w-])[\w-]++(?:[.:][\w-]++)+")
_DECLARED_TYPE = re.compile(r"\b(?:class|enum|interface|object|struct|trait)\s+([A-Z]\w*)")
# CI, containers, task runners and builders of documentation read these. The product does not,
# unless it names them.
_FOR_TOOLS = Names(
    *("/.git*", "/.circleci/*", "/doc/*", "/docs/*", "*/mkdocs.yml", "*/docker/*", "*Dockerfile*"),
    *("*compose*.yml", "*compose*.yaml", "*/Procfile", "*/Makefile", "*/Taskfile.*", "*/justfile"),
)
_MAY_MEAN_OWN_CODE = (
    reasons.NOT_INSTALLED,
    reasons.NO_SUCH_MODULE,
    reasons.AMBIGUOUS_MODULE,
    reasons.COMPILED,
    reasons.UNDEFINED,
    reasons.NOT_EXPORTED,
)


class UnreadLinker:
    def __init__(
        self, usage: Usage, links: Links, meanings_of: Callable[[str, bool], list[str]]
    ) -> None:
        """`meanings_of` gives the nodes and hubs that a dotted name or a file's name stands for."""
        self._usage = usage
        self._own = own = usage.own
        self._link = links.add
        self._meanings_of = meanings_of
        self._ids_by_name: dict[str, list[str]] = defaultdict(list)
        for node in own.nodes.values():
            self._ids_by_name[node.name].append(node.id)
        self._defined_by_unread_code: set[str] = set()
        self._modules_by_part: dict[str, list[str]] = defaultdict(list)
        for file, module in own.modules.items():
            for part in posixpath.splitext(file)[0].split("/"):
                self._modules_by_part[part].append(module.id)

    def link_all(self) -> None:
        self._link(Hub.ANY_PROCESS, Hub.ANY_SCRIPT, Guess.NONE)
        self._link(Hub.ANY_SCRIPT, Hub.ANY_IMPORT, Guess.NONE)
        self._link(Hub.ANY_IMPORT, Hub.ANY_TEMPLATE, Guess.NONE)
        for stored in self._own.generation.mentions():
            for source, data in stored.by_source().items():
                if source.file not in self._own.modules:
                    self._link_file(source, "".join(piece.text for piece in pieces_of(data)))
        for label in self._own.labels:
            self._link_unresolved(label)
        for family, language in self._usage.conventions.families.items():
            self._link(Hub.ANY_SCRIPT, Hub.ANY_MODULE.of(family), Guess.NONE)
            self._link(Hub.ANY_MODULE.of(family), Hub.ANY_IMPORT, Guess.NONE)
            for holder in language.computed_imports():
                self._link(holder.id, Hub.ANY_CODE.of(family), Guess.LOADED)
            for holder, text in language.unparsed():
                for id in self._spelled_in(text):
                    self._link(holder.id, id, Guess.IN_UNREAD_TEXT)

    def _link_file(self, source: Source, text: str) -> None:
        name = posixpath.basename(source.file)
        is_template, is_code = source.kind == TEMPLATE, source.kind == UNREAD_FILE
        hub, stem = Hub.FILE.of(name), name.partition(".")[0]
        words = set(_DOTTED.findall(text))
        if languages.platforms_of_project_file(source.file):  # which lists files for its tools
            words = {word for word in words if not languages.of_file(word)}
        targets = [each for word in words for each in self._meanings_of(word, is_code)]
        if is_template:
            targets += map(Hub.NAME.of, self._ids_by_name.keys() & _WORD.findall(text))
            user = Hub.ANY_SCRIPT if _FOR_TOOLS.holds(f"/{source.file}") else Hub.ANY_TEMPLATE
            self._link(user, hub, Guess.IN_UNREAD_TEXT)
        elif is_code:
            targets += self._spelled_in(text)
            self._defined_by_unread_code.update((stem, f"{stem}Kt"), _DECLARED_TYPE.findall(text))
            self._link(Hub.ANY_SCRIPT, hub, Guess.IN_UNREAD_TEXT)
        else:
            user = Hub.ANY_SCRIPT if _FOR_TOOLS.holds(f"/{source.file}") else Hub.ANY_IMPORT
            self._link(user, hub, Guess.IN_UNREAD_TEXT)
        if targets or is_template:
            targets.append(Hub.ANY_MENTION)
        for target in targets:
            self._link(hub, target, Guess.IN_UNREAD_TEXT)

    def _spelled_in(self, text: str) -> Iterator[str]:
        for name in self._ids_by_name.keys() & _WORD.findall(text):
            yield from self._ids_by_name[name]

    def _link_unresolved(self, label: Label) -> None:
        is_import = label.edge_type == "imports"
        if not is_import and label.reason not in _MAY_MEAN_OWN_CODE:
            return
        user = self._own.nodes[label.src]
        language = self._usage.conventions[user.language]
        any_code = Hub.ANY_CODE.of(languages.family_of(user.language))
        if is_import and language.may_lead_anywhere(label):
            self._link(user.id, any_code, Guess.UNFOLLOWED)
        elif label.reason in _MAY_MEAN_OWN_CODE:
            parts = _WORD.findall(label.literal or label.name)
            # Where imports run nothing, it is the use of a name that runs code.
            may_run_code = is_import or not language.needs_imports
            if may_run_code and not self._defined_by_unread_code.isdisjoint(parts[-2:]):
                self._link(user.id, any_code, Guess.IN_UNREAD_TEXT)
            if is_import and parts and language.needs_imports:
                # Where the package was found, only the rest of the name is in doubt.
                is_found = label.reason in (reasons.NO_SUCH_MODULE, reasons.NOT_EXPORTED)
                self._link_namesakes(user.id, parts[-1] if is_found else parts[0])

    def _link_namesakes(self, importer: str, package: str) -> None:
        """A search path that is set at run time may find a module or folder of this name."""
        hub = Hub.NAMESAKES.of(package)
        self._link(importer, hub, Guess.UNFOLLOWED)
        for module in self._modules_by_part.pop(package, ()):
            self._link(hub, Hub.CONTENTS.of(module), Guess.UNFOLLOWED)
