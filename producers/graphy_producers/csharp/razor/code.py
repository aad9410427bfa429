"""Finds where C# ends in a Razor file: after an `@`, and between the tags inside a block."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from graphy_producers.csharp.razor.document import Document, Piece, Word
from graphy_producers.syntax.rewriting import Role

_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | /\*.*?(?:\*/|\Z) | @\*.*?(?:\*@|\Z) | \#[^\n]*
    | \$*(?P<fence>"{3,}).*?(?:(?P=fence)|\Z)
    | (?:\$@|@\$?)"(?:[^"]|"")*+"?
    | \$"(?:\\.|\{\{|\{[^{}\n]*\}|[^"\n])*+"?
    | "(?:\\.|[^"\\\n])*+"? | '(?:\\[^'\n]+|\\'|[^'\\\n])' | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)
_COMMENTS = ("//", "/*", "#")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BEFORE_STATEMENT = ("", "{", "}", ";", ":")
_TAG = re.compile(r"<[A-Za-z!]")
_NAME = re.compile(r"(?!\d)\w+")
_MEMBER = re.compile(r"[?!]?\.(?!\d)\w+")
_BRACKET = re.compile(r"!?\(|[?!]?\[")
_AWAITED = re.compile(r"await\s+(?!\d)\w+")
_STATEMENT = re.compile(r"(?:if|for|foreach|while|switch|lock|using)\s*\(|(?:try|do)\s*\{")
_SEQUEL = re.compile(
    r"(?:\s|@\*.*?\*@)*+(?=else\s*(?:\{|if\b)|(?:catch|finally)\s*[({])", re.DOTALL
)
_CONDITION_OF_DO = re.compile(r"\s*while\s*\(")
_MEMBERS = re.compile(r"(?:code|functions)\s*\{")
_SECTION = re.compile(r"section\s+\w+")
_DIRECTIVE = re.compile(
    r"(page|using|inject|inherits|implements|model|namespace|layout|attribute|typeparam|rendermode"
    r"|preservewhitespace|addTagHelper|removeTagHelper|tagHelperPrefix)(?:[ \t]+([^\n]*)|$)",
    re.MULTILINE,
)


class CodeScanner(ABC):
    """Each method takes the offset at which a thing begins, and gives the one after its end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.document = Document()
        self.out = self.document.template

    @abstractmethod
    def element(self, at: int) -> int: ...

    @abstractmethod
    def markup_line(self, at: int) -> int: ...

    def glue(self, code: str, at: int) -> None:
        self.out.append(Piece(code, min(at, len(self.text) - 1), Role.GLUE))

    def copy(self, start: int, end: int) -> None:
        if (code := self.text[start:end]).strip():
            self.out.append(Piece(code, start))

    def transition(self, at: int) -> int:
        """What follows an `@` where markup or a statement may stand."""
        text, start = self.text, at + 1
        if text.startswith("*", start):
            return self.after("*@", start + 1)
        if text.startswith("{", start):
            return self.code(start + 1, start + 1, "}", keeps_closer=False)
        if _STATEMENT.match(text, start):
            return self._statement(start)
        if opened := _MEMBERS.match(text, start):
            outer, self.out = self.out, self.document.members
            end = self.code(opened.end(), opened.end(), "}", keeps_closer=False)
            self.out = outer
            return end
        if section := _SECTION.match(text, start):
            return section.end()
        directive = _DIRECTIVE.match(text, start)
        if directive and not text[text.rfind("\n", 0, at) + 1 : at].strip():
            argument = (directive[2] or "").partition("@*")[0].rstrip().removesuffix(";")
            word = Word(argument, max(directive.start(2), start))
            self.document.directives.setdefault(directive[1], []).append(word)
            return word.offset + len(argument) if argument else directive.end()
        return self.expression(at)

    def after(self, closer: str, at: int) -> int:
        found = self.text.find(closer, at)
        return found + len(closer) if found >= 0 else len(self.text)

    def expression(self, at: int) -> int:
        """`@(a + b)`, or `@a.b(c)[d]`."""
        text, start = self.text, at + 1
        name = _AWAITED.match(text, start) or _NAME.match(text, start)
        if not name and not text.startswith("(", start):
            return start
        self.glue("__use(", at)
        if name:
            end = self._chain(start, name.end())
        else:
            end = self.code(start + 1, start + 1, ")", keeps_closer=False)
        self.glue(");", end - 1)
        return end

    def _chain(self, start: int, at: int) -> int:
        while found := _MEMBER.match(self.text, at) or _BRACKET.match(self.text, at):
            at = found.end()
            if closer := _CLOSERS.get(self.text[at - 1]):
                start = at = self.code(start, at, closer)
        self.copy(start, at)
        return at

    def _statement(self, start: int) -> int:
        at = self.code(start, start, "{")
        at = self.code(at, at, "}")
        if self.text.startswith("do", start) and _CONDITION_OF_DO.match(self.text, at):
            return self.code(at, at, ";")
        while sequel := _SEQUEL.match(self.text, at):
            at = self.code(sequel.end(), sequel.end(), "{")
            at = self.code(at, at, "}")
        return at

    def code(self, start: int, at: int, closer: str, keeps_closer: bool = True) -> int:
        """Copies from `start`, and reads from `at` up to a closer that is in no other bracket."""
        text, previous = self.text, ""
        awaited: list[str] = []
        while token := _TOKEN.match(text, at):
            if not awaited and text[at] == closer:
                self.copy(start, at + keeps_closer)
                return at + 1
            in_block = (awaited[-1] if awaited else closer) == "}"
            if self._is_interruption(at, in_block and previous in _BEFORE_STATEMENT):
                self.copy(start, at)
                start = at = self._interruption(at)
                continue
            at, word = token.end(), token[0]
            if word in _CLOSERS:
                awaited.append(_CLOSERS[word])
            elif awaited and word == awaited[-1]:
                awaited.pop()
            if not word.isspace() and not word.startswith(_COMMENTS):
                previous = word
        self.copy(start, at)
        return at

    def _is_interruption(self, at: int, begins_statement: bool) -> bool:
        text = self.text
        if text.startswith(("@*", "@<"), at):
            return True
        if text[at] == "@":
            return begins_statement and not text.startswith(('@"', '@$"'), at)
        return begins_statement and bool(_TAG.match(text, at))

    def _interruption(self, at: int) -> int:
        if self.text.startswith("@<", at):  # markup as a value
            self.glue("() => {", at)
            end = self.element(at + 1)
            self.glue("}", end - 1)
            return end
        if self.text.startswith("@:", at):
            return self.markup_line(at + 2)
        return self.transition(at) if self.text[at] == "@" else self.element(at)
