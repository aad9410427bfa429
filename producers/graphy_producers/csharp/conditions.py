"""`#if`. No build is known, so every branch is read wherever the branches can stand one after another.

Where they cannot, as when each opens the same method in its own way, one is read. Offsets and lines stay as they are.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_TEXT = (
    rb'//[^\n]*|/\*.*?\*/|(?P<quotes>"{3,}).*?(?P=quotes)|@\$?"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"'
    rb"|'(?:[^'\\\n]|\\.)++'"
)
_TOKEN = re.compile(
    rb"^[ \t]*#[ \t]*(?P<word>[a-z]+)(?P<rest>[^\n]*)|" + _TEXT, re.MULTILINE | re.DOTALL
)
_HAS_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*[a-z]", re.MULTILINE)
_SYMBOL = re.compile(rb"(!?)\s*\(?\s*(\w+)")
_FOR_SOME_PLATFORMS = re.compile(rb"!|\bNET|PORTABLE")
_BLANKS = bytes(each if each == ord("\n") else ord(" ") for each in range(256))

Range = tuple[int, int]


@dataclass(slots=True)
class _Group:
    start: int
    conditions: list[bytes] = field(default_factory=list)
    edges: list[int] = field(
        default_factory=list
    )  # where each branch starts, and where the last ends


class Branches:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._directives: list[Range] = []
        self._groups: list[_Group] = []  # inner ones first
        self._code = bytearray()  # without directives, comments and strings
        self.fallbacks: list[Range] = []
        if b"#" in source and _HAS_DIRECTIVE.search(source):
            self._scan()

    @property
    def has_choices(self) -> bool:
        return bool(self._groups)

    def flattened(self, keeps_all: bool) -> bytes:
        """The source without directives, and without the branches that are not read."""
        flat, code = bytearray(self._source), self._code.copy()
        assumed = {b"true": True, b"false": False}
        for start, end in self._directives:
            _blank(flat, start, end)
        for group in self._groups:
            branches = list(zip(group.edges, group.edges[1:], strict=False))
            live = [at for at, condition in enumerate(group.conditions) if condition != b"false"]
            if not (keeps_all and _stand_alone(code, group.start, branches)):
                live = next(([at] for at in live if _assume(group.conditions[at], assumed)), [])
            for at, (start, end) in enumerate(branches):
                if at not in live:
                    _blank(flat, start, end)
                    _blank(code, start, end)
        return bytes(flat)

    def _scan(self) -> None:
        self._code = code = bytearray(self._source)
        opened: list[_Group] = []
        for token in _TOKEN.finditer(self._source):
            start, end = token.span()
            code[start:end] = (b" " if token["word"] or token[0][:1] == b"/" else b'"') * (
                end - start
            )
            if not (word := token["word"]):
                continue
            self._directives.append((start, end))
            if word == b"if":
                opened.append(_Group(start))
            if opened and word in (b"if", b"elif", b"else", b"endif"):
                opened[-1].edges.append(start)
                if word == b"endif":
                    self._close(opened.pop())
                else:
                    opened[-1].conditions.append(
                        token["rest"].partition(b"//")[0].strip() or b"true"
                    )

    def _close(self, group: _Group) -> None:
        self._groups.append(group)
        for at, condition in enumerate(group.conditions):
            if at or _FOR_SOME_PLATFORMS.search(condition):
                self.fallbacks.append((group.edges[at], group.edges[at + 1]))


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)


def _stand_alone(code: bytearray, start: int, branches: list[Range]) -> bool:
    """Whether each branch is a run of whole statements, members, attributes or items of a list."""
    texts = [code[first:last].strip() for first, last in branches]
    if any(
        text.count(left) != text.count(right) for text in texts for left, right in (b"{}", b"()")
    ):
        return False
    before = code[max(0, start - 4000) : start].rstrip()[-1:]
    is_whole = all(
        text[-1:] in b";}]," and not text.startswith((b"=", b".", b":")) for text in texts
    )
    return len(texts) == 1 or (is_whole and before in b";{}]:,")


def _assume(condition: bytes, assumed: dict[bytes, bool]) -> bool:
    """Makes the condition hold, if what was assumed before allows it, so that `#if`s which pair up agree."""
    if condition in assumed:
        return assumed[condition]
    if (only := _SYMBOL.fullmatch(condition)) is None:
        return True
    return assumed.setdefault(only[2], not only[1]) != bool(only[1])
