"""Reads a Razor file's tags and text, for the code and the components that are in them."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers.csharp.razor.code import CodeScanner
from graphy_producers.csharp.razor.document import Document, Parameter, Piece, Tag, Word
from graphy_producers.syntax.rewriting import Role

_NOTABLE = re.compile(r"@|<!--|</?!?[A-Za-z][\w.:-]*")
_ATTRIBUTE = re.compile(r"""\s*(@?[\w.:-]+)(?:\s*=\s*(["']?))?""")
_TAG_END = re.compile(r"\s*(/?)>")
_UNQUOTED_END = re.compile(r"@|\s|/?>|\Z")
_VOID = frozenset(
    [
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "source",
        "track",
        "wbr",
    ]
)
_RAW = ("script", "style")
_BARE = re.compile(r"!?(?!\d)\w+(?:[?!]?\.(?!\d)\w+)*")
_LAMBDA = re.compile(r"\s*(?:async\s*)?(?:\w+|\([\w\s,.<>?]*\))\s*=>")
# By convention these parameters take a function, so their value is code whoever declares them.
_TAKES_FUNCTION = re.compile(r"On[A-Z]\w*|\w+(?:Changed|Func)")
_TAKES_TEXT = re.compile(r"@(?:bind.*:(?:event|format)|formname)")
_BOUND = re.compile(r"@bind-(\w+)")
_OF_MODEL = re.compile(r"asp-(?:validation-)?for")


class _Opened(NamedTuple):
    name: str
    end: int
    is_closed: bool
    context: str  # the name that `Context="item"` gives to what its content is called with


class _Scanner(CodeScanner):
    def __init__(self, text: str, is_component: bool) -> None:
        super().__init__(text)
        self._is_component = is_component
        self._open_tags: list[str] = []

    def markup(self, at: int, end: int, within: str = "") -> int:
        """Up to the end of the element of this name. Other tags need not be balanced."""
        text, depth = self.text, 1
        while found := _NOTABLE.search(text, at, end):
            self.document.markup += text[at : found.start()].split()
            if found[0] == "@":
                at = self._in_text(found.start())
            elif within in _RAW and found[0] != f"</{within}":
                self.document.markup.append(found[0])
                at = found.end()
            elif found[0] == "<!--":  # a view runs the code in it
                at = self.after("-->", found.end()) if self._is_component else found.end()
            elif found[0].startswith("</"):
                self.document.markup.append(found[0])
                at = self.after(">", found.end())
                depth -= found[0][2:] == within
                if not depth:
                    return at
            else:
                opened = self._open(found)
                if not opened.is_closed and self._has_own_content(opened.name):
                    at = self._content(opened)
                else:
                    at = opened.end
                    depth += opened.name == within and not opened.is_closed
        self.document.markup += text[at:end].split()
        return max(at, end)

    def element(self, at: int) -> int:
        found = _NOTABLE.match(self.text, at)
        if not found or found[0] == "<!--":
            return self.after("-->" if found else ">", at)
        opened = self._open(found)
        return opened.end if opened.is_closed else self._content(opened)

    def markup_line(self, at: int) -> int:
        return self.markup(at, self.after("\n", at))

    def _names_component(self, name: str) -> bool:
        return self._is_component and name[0].isupper()

    def _has_own_content(self, name: str) -> bool:
        return name in _RAW or self._names_component(name)

    def _content(self, opened: _Opened) -> int:
        self._open_tags.append(opened.name)
        if opened.context:
            self.glue(f"{{ dynamic {opened.context} = null;", opened.end)
        end = self.markup(opened.end, len(self.text), opened.name)
        if opened.context:
            self.glue("}", end - 1)
        self._open_tags.pop()
        return end

    def _is_plain_sign(self, at: int) -> bool:
        """In `@@`, and in `ada@example.org`."""
        before, after = self.text[at - 1 : at], self.text[at + 1 : at + 2]
        return after == "@" or (before.isalnum() and after.isalnum())

    def _in_text(self, at: int) -> int:
        return at + 2 if self._is_plain_sign(at) else self.transition(at)

    def _open(self, found: re.Match[str]) -> _Opened:
        text, name, at = self.text, found[0][1:], found.end()
        self.document.markup.append(found[0])
        parent = self._open_tags[-1] if self._open_tags else ""
        tag = Tag(Word(name, found.start() + 1), parent, [])
        if self._names_component(name):
            self.document.tags.append(tag)
        context = ""
        while at < len(text) and text[at] != "<":
            if end := _TAG_END.match(text, at):
                return _Opened(name, end.end(), bool(end[1]) or name in _VOID, context)
            attribute = _ATTRIBUTE.match(text, at)
            if attribute and (self._is_component or not attribute[1].startswith("@")):
                at = self._attribute(tag, attribute)
                value = text[attribute.end() : at].rstrip("\"'")
                if attribute[1] == "Context" and value.isidentifier():
                    context = value
            else:
                at = self._in_text(at) if text[at] == "@" else at + 1
        return _Opened(name, at, True, "")

    def _attribute(self, tag: Tag, attribute: re.Match[str]) -> int:
        text, name, quote, start = self.text, attribute[1], attribute[2], attribute.end()
        self.document.markup.append(name)
        bare = _BARE.match(text, start) if quote is not None else None
        value = Word(bare[0], start) if bare and text.startswith(quote, bare.end()) else None
        is_code = self._is_code(tag, name, start, is_bare=value is not None)
        if bound := _BOUND.fullmatch(name):
            tag.parameters.append(Parameter(Word(bound[1], attribute.end(1) - len(bound[1])), None))
        elif name.isidentifier():
            tag.parameters.append(
                Parameter(Word(name, attribute.start(1)), None if is_code else value)
            )
        if quote is None:
            return start
        if not quote and is_code and value:
            self._use("", value)
            return start + len(value.text)
        if quote and is_code:
            self.glue("__use(", start)
            begin = start + text.startswith("@", start)
            end = self.code(begin, begin, quote, keeps_closer=False)
            self.glue(");", end - 1)
            return end
        is_of_model = _OF_MODEL.fullmatch(name) or (tag.name.text, name) == ("partial", "for")
        if is_of_model and value and not self._is_component:
            self._use("Model.", value)
        return self._value(start, quote)

    def _is_code(self, tag: Tag, name: str, start: int, is_bare: bool) -> bool:
        if not self._is_component:
            return name == "asp-items" or (tag.name.text, name) == ("partial", "model")
        if name.startswith("@"):
            return not _TAKES_TEXT.fullmatch(name)
        if not self._names_component(tag.name.text):
            return False
        return bool(
            _LAMBDA.match(self.text, start) or (is_bare and _TAKES_FUNCTION.fullmatch(name))
        )

    def _use(self, receiver: str, value: Word) -> None:
        self.glue(f"__use({receiver}", value.offset)
        self.out.append(Piece(value.text, value.offset, Role.CODE))
        self.glue(");", value.offset)

    def _value(self, at: int, quote: str) -> int:
        stop = re.compile(rf"@|{quote}|\Z") if quote else _UNQUOTED_END
        while found := stop.search(self.text, at):
            self.document.markup += self.text[at : found.start()].split()
            if found[0] != "@":
                return found.end() if quote else found.start()
            at = self._in_text(found.start())
        return at


def scan(text: str, is_component: bool) -> Document:
    scanner = _Scanner(text, is_component)
    scanner.markup(0, len(text))
    return scanner.document
