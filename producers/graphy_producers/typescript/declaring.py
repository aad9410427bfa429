"""Adds a file's definitions: their keys and paths, their spans, and the comments above them."""

from __future__ import annotations

import re
from collections.abc import Hashable

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.ids import segment
from graphy_producers.syntax.builder import MAX_TEXT, Builder
from graphy_producers.typescript.roles import ROLES, SPELLINGS

# On the line of a parameter or a property, the tag is about that.
_DEPRECATED = re.compile(r"^(?!\s*@(?:param|prop))(?:.*\s)?@deprecated(?![\w/-])", re.MULTILINE)


def says_deprecated(doc: str) -> bool:
    return "@deprecated" in doc and _DEPRECATED.search(doc) is not None


class Declaring(Builder):
    def __init__(self, text: str, source: bytes) -> None:
        super().__init__(text, source, ROLES)
        self.read_for_rules(SPELLINGS)
        self._paths: dict[tuple[Hashable, str], str] = {}  # by home and name
        self._counts: dict[str, int] = {}

    def entries(self, key: str) -> dict[str, int]:
        return self.scopes.setdefault(key, {})

    def define_node(
        self,
        sort: f.Sort,
        kind: str,
        name: str,
        home: Hashable,
        flags: int = 0,
        parent: str | None = None,
    ) -> str:
        """Defines a node, and returns its key.

        Two `function next` in different blocks of one function are `next` and `next-2`. Namesakes
        of one `home`, which is a scope or a class, share a path.
        """
        parent = self.owner if parent is None else parent
        path = self._paths.get((home, name))
        if path is None:
            path = plain = self._path_below(parent, name)
            while path in self.definitions:
                path = self._numbered(plain + "-", "").removesuffix("-")
            self._paths[home, name] = path
        key = self._numbered(path + " ", "").rstrip()
        self.definitions[key] = f.Definition(sort, kind, name, path, parent, flags)
        return key

    def anonymous(
        self, sort: f.Sort, flags: int = f.CAPTURES, name: str = "", value: int = f.NO_TERM
    ) -> str:
        """Defines what is no node. Its name, if any, is a step in the paths of the nodes inside."""
        above = self.definitions[self.owner].path if self.owner else ""
        path = self._path_below(self.owner, name) if name else above
        key = self._numbered(f"{path}.<>", " ")
        self.definitions[key] = f.Definition(sort, "", name, path, self.owner, flags, value)
        return key

    def add_flags(self, key: str, flags: int) -> None:
        self.amend(key, flags=self.definitions[key].flags | flags)

    def place(
        self, key: str, name: Node, whole: Node, doc: str = "", body: Node | None = None
    ) -> None:
        """Gives a node its span. Its signature is the text before its body, else its first line."""
        self.note_deprecation(key, says_deprecated(doc))
        self.locate(key, name, whole, doc, body)

    def locate(self, key: str, name: Node, whole: Node, doc: str, body: Node | None) -> None:
        if not self.definitions[key].kind:
            return
        starts = (child.start_byte for child in whole.children if child.type != "decorator")
        start = next(starts, whole.start_byte)
        if body:
            signature = self.between(start, body.start_byte)
        else:
            opening = self.between(start, min(whole.end_byte, start + 2 * MAX_TEXT))
            signature = opening.partition("\n")[0]
        signature = signature.rstrip().removesuffix("=>").removesuffix(";")
        self.span(key, name, whole, signature, doc)

    def comment_before(self, offset: int) -> str:
        """The text of the `/** ... */` that ends just before this offset."""
        source = self.source
        while offset > 0 and source[offset - 1] in b" \t\n":
            offset -= 1
        if not source.endswith(b"*/", 0, offset):
            return ""
        previous = source.rfind(b"*/", 0, offset - 2)
        start = source.find(b"/**", max(previous, 0), offset - 2)
        if start < 0:
            return ""
        lines = self.between(start + 3, offset - 2).split("\n")
        return "\n".join(
            [line.strip().removeprefix("*").removeprefix(" ") for line in lines]
        ).strip()

    def _path_below(self, parent: str, name: str) -> str:
        above = self.definitions[parent].path if parent else ""
        return f"{above}.{segment(name)}" if above else segment(name)

    def _numbered(self, name: str, separator: str) -> str:
        count = self._counts[name] = self._counts.get(name, 0) + 1
        return name if count == 1 else f"{name}{separator}{count}"
