"""Definitions that are probably dead: no edge leads to them, and nothing else suggests a use."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from graphy import git
from graphy.build import sources
from graphy.build.languages import COMPILED
from graphy.build.update import layout_of
from graphy.features.impact import strings
from graphy.features.impact.possible import PLAIN_BASES, PLAIN_DECORATORS, PROTOCOL_NAMES
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_producers.syntax.text import decode
from graphy_resolvers.binding import reasons

_ENTRY_NAMES = frozenset(
    {
        "main",
        "Main",
        "default",
        "create_app",
        "make_app",
        "handler",
        "lambda_handler",
        "setup",
        "load_tests",
        "upgrade",
        "downgrade",
    }
)
_LOADED_BY_TOOLS = re.compile(
    r"(^|/)(docs?|docs_src|examples?|samples?|bench\w*|migrations|_?vendor(ed)?|pages|routes|contrib|test\w*)/|\.(pyi|sql|d\.[cm]?ts)$|\.(config|stories)\.\w+$|(^|/)(setup|noxfile|conf|index|route|page|layout|test|testing)\.\w+$"
)
_HISTORY = re.compile(
    r"(^|/)(change|history|news|release)[^/]*(/|$)|[.-]lock(\.\w+)?$", re.IGNORECASE
)
_MOST_TEXT_BYTES = 1_000_000
_CONVENTION = (
    3  # so many unused definitions of one name are there for something that knows the name
)
_WORD = re.compile(r"[\w$]+")


def findings(own: Own) -> Iterator[dict[str, Any]]:
    evidence = _Evidence(own)
    unused = [
        node
        for node in own.nodes.values()
        if node.kind in (*FUNCTIONS, "class") and node.id not in evidence.used
    ]
    namesakes = Counter(node.name for node in unused)
    suspects = [
        node for node in unused if namesakes[node.name] < _CONVENTION and not evidence.spares(node)
    ]
    spelled = _spelled_elsewhere(own, {node.name for node in suspects}) if suspects else set()
    dead = {
        node.id: node
        for node in suspects
        if node.name not in spelled and not _is_for_outsiders(own, node)
    }
    for node in sorted(
        dead.values(), key=lambda node: (not node.name.startswith("_"), node.file, node.line)
    ):
        if own.parents.get(node.id) not in dead:
            lines = node.end_line - node.line + 1
            yield {
                "id": node.id,
                "kind": node.kind,
                "dotted": node.dotted,
                "file": node.file,
                "line": node.line,
                "lines": lines,
            }


class _Evidence:
    def __init__(self, own: Own) -> None:
        self._own = own
        self.used: set[str] = set()
        self._public: set[str] = set()
        self._escaped: set[str] = set()  # modules that are used as values
        for use in own.uses:
            if use.edge_type == "overrides":
                self.used.update((use.src, use.dst))
            elif use.dst in own.nodes:
                self._note(use.src, use.dst)
                if use.has("reexport"):
                    self._public.add(use.dst)
                if use.edge_type == "references" and own.nodes[use.dst].kind == "module":
                    self._escaped.add(use.dst)
        self._open = {
            x.src
            for x in own.labels
            if x.edge_type == "inherits" and not PLAIN_BASES.fullmatch(x.name)
        }
        dynamic = [
            x
            for x in own.labels
            if x.literal in ("builtins.globals", "builtins.locals", "builtins.eval")
        ]
        self._escaped.update(
            own.modules[label.file].id for label in dynamic if label.file in own.modules
        )
        self._heirs: dict[str, list[str]] = {}
        for id in list(own.bases):
            for base in own.lineage(id)[1:]:
                self._heirs.setdefault(base, []).append(id)
        fragments = [
            each for each in strings.spelled(own) if each.place != "whole" and len(each.text) > 2
        ]
        self._starts = tuple(
            each.text
            for each in fragments
            if each.place == "start" and (each.is_looked_up or "_" in each.text)
        )
        self._ends = tuple(
            each.text for each in fragments if each.place == "end" and each.text.startswith("_")
        )

    def _note(self, src: str, dst: str) -> None:
        """A use of a member is one of what holds it. A use from inside a definition is none of that definition."""
        around, id = {src}, src
        while id := self._own.parents.get(id, ""):
            around.add(id)
        id = dst
        while id and id not in around:
            self.used.add(id)
            id = self._own.parents.get(id, "")

    def spares(self, node: Definition) -> bool:
        own, name, parent = self._own, node.name, self._own.parent(node.id)
        if (
            node.is_test
            or not parent
            or _LOADED_BY_TOOLS.search(node.file)
            or not name.isidentifier()
        ):
            return True
        if (
            name in _ENTRY_NAMES
            or name.startswith(("pytest_", *self._starts))
            or name.endswith(("__", *self._ends))
        ):
            return True
        if any(
            last not in PLAIN_DECORATORS or last == "fixture"
            for last, _ in own.decorators.get(node.id, ())
        ):
            return True
        if node.language in COMPILED and _is_offered(node, parent, own.signatures[node.id]):
            return True
        labels = own.generation.index.labels_named(name)
        is_member = parent.kind not in (*FUNCTIONS, "module")
        if any(
            x.reason not in reasons.SETTLED or (is_member and x.src in own.nodes) for x in labels
        ):
            return True
        if node.kind == "class" and (
            is_member or self._has_foreign_base(node.id) or self._is_listed_by_base(node)
        ):
            return True
        if (
            node.kind == "method" and parent.kind != "class"
        ):  # of an object or an interface, which others fill or call
            return True
        if is_member:
            family = [parent.id, *self._heirs.get(parent.id, ())]
            is_offered = (
                node.language not in COMPILED
                and not name.startswith("_")
                and any(map(self._is_public, family))
            )
            return is_offered or name in PROTOCOL_NAMES or any(map(self._has_foreign_base, family))
        return (
            parent.id in self._escaped
            or self._is_public(node.id)
            or (parent.kind != "module" and node.language != "python")
        )

    def _is_public(self, id: str) -> bool:
        node, parent = self._own.nodes[id], self._own.parent(id)
        if id in self._public or not parent or node.name.startswith("_"):
            return id in self._public
        is_front = (
            posixpath.basename(parent.file).partition(".")[0] in ("__init__", "index")
            or parent.id in self._public
        )
        return (
            is_front
            if parent.kind == "module"
            else parent.kind not in FUNCTIONS and self._is_public(parent.id)
        )

    def _has_foreign_base(self, id: str) -> bool:
        return any(
            each in self._open or each not in self._own.nodes for each in self._own.lineage(id)
        )

    def _is_listed_by_base(self, node: Definition) -> bool:
        """A base with `__init_subclass__` or a metaclass may keep its heirs."""
        lineage = set(self._own.lineage(node.id))
        hooks = (
            member.name == "__init_subclass__"
            for id in lineage
            for member in self._own.members.get(id, ())
        )
        return len(lineage) > 1 and (any(hooks) or not lineage.isdisjoint(self._searched_for))

    @cached_property
    def _searched_for(self) -> set[str]:
        """Classes with a metaclass, and those that code looks for heirs of."""
        metaclasses = {
            x.src
            for x in self._own.labels
            if x.edge_type == "inherits" and x.name in ("type", "ABCMeta")
        }
        listing = {
            x.src
            for x in self._own.labels
            if x.name in ("__subclasses__", "getmembers", "issubclass")
        }
        return {
            use.src if use.src not in listing else use.dst
            for use in self._own.uses
            if use.src in listing
            or (
                use.dst in self._own.nodes
                and not metaclasses.isdisjoint(self._own.lineage(use.dst))
            )
        } | {self._own.parents.get(id, "") for id in listing}


def _is_offered(node: Definition, parent: Definition, signature: str) -> bool:
    """Whether code outside the repo can use it. A private constructor is there so that none can."""
    if node.language == "go":
        is_internal = "/internal/" in f"/{node.file}" and node.kind != "method"
        return node.name in ("init", "_") or (node.name[:1].isupper() and not is_internal)
    words = re.split(r"[({<=]", signature.replace("pub(", "restricted("))[0].split()
    return node.name == parent.name or not {
        "public",
        "protected",
        "pub",
        "extern",
        "native",
    }.isdisjoint(words)


def _is_for_outsiders(own: Own, node: Definition) -> bool:
    """Only what others call is deprecated, or shown with an example."""
    lines = (
        sources.lines_of(own.generation.home.root, layout_of(own.generation).records[node.file])
        or []
    )
    return bool(
        re.search(
            r"deprecat|>>> |@example|@public|code-block::|```",
            "\n".join(lines[node.line - 1 : node.end_line]),
            re.I,
        )
    )


def _spelled_elsewhere(own: Own, names: set[str]) -> set[str]:
    """Those of the names that stand in a string of the code, or in a file that is not read as code."""
    root, found = own.generation.home.root, set()
    for record in layout_of(own.generation).records.values():
        if record.place.origin == "own":
            text = "\n".join(sources.lines_of(root, record) or ())
            quoted = re.findall(
                r"""["'`]([\w$.:]+)["'`]|\{[{%]([^}\n]*)|^\s*>>> (.*)""", text, re.MULTILINE
            )
            found |= names.intersection(
                _WORD.findall(" ".join(piece for pieces in quoted for piece in pieces if piece))
            )
    for path in (
        root / file
        for prefix, root in own.generation.repos.items()
        for file in _other_files(own, prefix, root)
    ):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size < _MOST_TEXT_BYTES:
                text = decode(path.read_bytes())
                if "\0" not in text:
                    found |= names.intersection(_WORD.findall(text))
    return found


def _other_files(own: Own, prefix: str, root: Path) -> list[str]:
    try:
        files = os.fsdecode(
            git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        ).split("\0")
    except git.Failed:
        files = []
    if len(files) < 2:
        for folder, below, names in os.walk(root):
            below[:] = [
                n
                for n in below
                if n[0] != "." and n not in ("node_modules", "site-packages", "__pycache__")
            ]
            files += [
                os.path.relpath(os.path.join(folder, name), root).replace(os.sep, "/")
                for name in names
            ]
    return [
        file
        for file in files
        if file
        and prefix + file not in own.modules
        and not _HISTORY.search(file)
        and not file.endswith(".po")
    ]
