"""Takes the directives out of a file, as the grammar cannot read them just anywhere.

No build is known, so both of these are read:

    #if NET8_0
        UseSpans();
    #else
        UseArrays();
    #endif

Where the branches cannot stand one after another, as when each opens the same method in its own
way, one is read. What is taken out becomes spaces, so offsets and lines stay as they are.
"""

from __future__ import annotations

import re
from typing import NamedTuple

# Comments and strings are matched too, so that no `#` in one passes for a directive.
_TOKEN = re.compile(
    rb"""
    ^ [ \t]* \# [ \t]* (?P<directive> [a-z]+ ) (?P<rest> [^\n]* )
    | (?P<comment> // [^\n]* | /\* .*? \*/ )
    | (?P<quotes> "{3,} ) .*? (?P=quotes)
    | @ \$? " (?: [^"] | "" )*+ "
    | " (?: [^"\\\n] | \\. )*+ "
    | ' (?: [^'\\\n] | \\. )++ '
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_HAS_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*[a-z]", re.MULTILINE)
_ONE_SYMBOL = re.compile(rb"(?P<negation>!?)\s*\(?\s*(?P<symbol>\w+)")
_FOR_SOME_PLATFORMS = re.compile(rb"!|\bNET|PORTABLE")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_MAX_LOOK_BACK = 4000  # bytes


class Range(NamedTuple):
    start: int
    end: int


class _Directive(NamedTuple):
    start: int
    condition: bytes  # `true` for an `#else`


class _Branch(NamedTuple):
    condition: bytes
    range: Range


class Branches:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._directives: list[Range] = []
        self._conditionals: list[list[_Branch]] = []  # each `#if` to its `#endif`, inner ones first
        self._code = bytearray()  # without directives, comments and the content of strings
        self.fallbacks: list[Range] = []  # the branches that hold for some platforms only
        if b"#" in source and _HAS_DIRECTIVE.search(source):
            self._scan()

    @property
    def has_choices(self) -> bool:
        return bool(self._conditionals)

    def flattened(self, keeps_all: bool) -> bytes:
        """The source without directives, and without the branches that are not read."""
        flat, code = bytearray(self._source), self._code.copy()
        assumed = {b"true": True, b"false": False}
        for directive in self._directives:
            _blank(flat, directive)
        for branches in self._conditionals:
            kept = [branch for branch in branches if branch.condition != b"false"]
            if not (keeps_all and _can_follow_each_other(code, branches)):
                kept = _first_that_holds(kept, assumed)
            for branch in branches:
                if branch not in kept:
                    _blank(flat, branch.range)
                    _blank(code, branch.range)
        return bytes(flat)

    def _scan(self) -> None:
        self._code = bytearray(self._source)
        unclosed: list[list[_Directive]] = []
        for token in _TOKEN.finditer(self._source):
            start, end = token.span()
            word = token["directive"]
            filler = b" " if word or token["comment"] else b'"'
            self._code[start:end] = filler * (end - start)
            if not word:
                continue
            self._directives.append(Range(start, end))
            if word == b"if":
                unclosed.append([])
            if unclosed and word in (b"if", b"elif", b"else"):
                condition = token["rest"].partition(b"//")[0].strip()
                unclosed[-1].append(_Directive(start, condition or b"true"))
            elif unclosed and word == b"endif":
                self._close(unclosed.pop(), start)

    def _close(self, directives: list[_Directive], endif: int) -> None:
        ends = [*(directive.start for directive in directives[1:]), endif]
        branches = [
            _Branch(directive.condition, Range(directive.start, end))
            for directive, end in zip(directives, ends, strict=True)
        ]
        self._conditionals.append(branches)
        for position, branch in enumerate(branches):
            if position or _FOR_SOME_PLATFORMS.search(branch.condition):
                self.fallbacks.append(branch.range)


def _blank(text: bytearray, where: Range) -> None:
    text[where.start : where.end] = text[where.start : where.end].translate(_BLANKS)


def _can_follow_each_other(code: bytearray, branches: list[_Branch]) -> bool:
    """Whether each branch is a run of whole statements, members, attributes or items of a list."""
    texts = [code[branch.range.start : branch.range.end].strip() for branch in branches]
    if not all(map(_is_balanced, texts)):
        return False
    if len(texts) == 1:
        return True
    start = branches[0].range.start
    last_before = code[max(0, start - _MAX_LOOK_BACK) : start].rstrip()[-1:]
    return last_before in b";{}]:," and all(map(_is_whole, texts))


def _is_balanced(text: bytearray) -> bool:
    return text.count(b"{") == text.count(b"}") and text.count(b"(") == text.count(b")")


def _is_whole(text: bytearray) -> bool:
    return text[-1:] in b";}]," and not text.startswith((b"=", b".", b":"))


def _first_that_holds(branches: list[_Branch], assumed: dict[bytes, bool]) -> list[_Branch]:
    for branch in branches:
        if _assume(branch.condition, assumed):
            return [branch]
    return []


def _assume(condition: bytes, assumed: dict[bytes, bool]) -> bool:
    """Makes the condition hold, if what was assumed before allows it.

    So where one `#if DEBUG` opens a block and a later one closes it, both are read or neither is.
    """
    if condition in assumed:
        return assumed[condition]
    simple = _ONE_SYMBOL.fullmatch(condition)
    if not simple:
        return True
    needed = not simple["negation"]
    return assumed.setdefault(simple["symbol"], needed) == needed
