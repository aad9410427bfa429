"""Rewrites for a file that the grammar cannot read. None moves a name to another line or column."""

from __future__ import annotations

import re

_MAX_TYPE_PARAMETERS = 2000  # characters
_LOOK_BEHIND = 40  # characters, enough for any operator or keyword

_GENERIC_HEAD = re.compile(
    r"^[ \t]*(?:async[ \t]+def|def|class|type)[ \t]+\w+[ \t]*\[", re.MULTILINE
)
_STATEMENT = (
    r"(?:async[ \t]+def|def|class|return|import|raise|try|while|with|del|pass"
    r"|elif|except|finally)\b"
)
_TOKENS = re.compile(
    r"""(?P<skip>\#[^\n]*|'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"
        |'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*"|\\\n)
      |(?P<quote>['"])[^\n]*|(?P<open>[(\[{])|(?P<close>[)\]}])"""
    rf"|(?P<statement>\n(?=[ \t]*{_STATEMENT}|@\w)|\Z)|(?P<newline>\n)|[^\s'\"\#()\[\]{{}}\\]+",
    re.VERBOSE | re.DOTALL,
)
_HEADER = re.compile(r"\s*(?:async|def|class|if|elif|while|for|with)\b")
# The end of a line that still wants an operand.
_OPEN_END = re.compile(r"(?:[=+\-/%|&<>]|(?<!import )(?<!import)\*|(?:[^\W\d]\w*|[)\]'\"])\.)\Z")
_LAZY = re.compile(r"^([ \t]*)lazy(?= +(?:import|from) +[\w.])", re.MULTILINE)
_SPREAD = re.compile(r"(?:[,=]|\breturn|\byield|\bin)[ \t]*\*\Z")
_INDENT = re.compile(r"[ \t]*")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def without_type_defaults(text: str) -> str:
    """Blanks the `= int` of `def f[T = int]`, valid Python that the grammar does not know."""
    characters = list(text)
    for head in _GENERIC_HEAD.finditer(text):
        depth, in_default = 1, False
        for position in range(head.end(), min(len(text), head.end() + _MAX_TYPE_PARAMETERS)):
            character = text[position]
            if character in "([{":
                depth += 1
            elif character in ")]}":
                depth -= 1
            if depth == 0:
                break
            if depth == 1 and character in "=,":
                in_default = character == "="
            if in_default and character != "\n":
                characters[position] = " "
    return "".join(characters)


def in_known_forms(text: str) -> str:
    """Respells more valid Python that the grammar does not know, for a file with no other error.

    `lazy import a` becomes a plain import. In a bare `a, *(b)` the star becomes a plus, whose
    value is as unknown. A line inside brackets that is indented less than its statement is joined
    to the one before it.
    """
    text = _LAZY.sub(r"\g<1>0;  ", text)
    pieces: list[str] = []
    done = depth = indent = 0
    is_after_comment = False
    for token in _TOKENS.finditer(text):
        kind, end = token.lastgroup, token.end()
        last_character = ""  # what replaces the token's last one
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
        elif token[0] == "\n" and (spaces := _INDENT.match(text, end)):
            has_code = text[spaces.end() : spaces.end() + 1] not in ("#", "\n", "")
            if not depth:
                indent = len(spaces[0])
            elif len(spaces[0]) < indent and has_code and not is_after_comment:
                last_character = "\\\n"
        elif not kind and not depth and _ends_in_bare_star(text, end):
            last_character = "+"
        if last_character:
            pieces.append(text[done : end - 1] + last_character)
            done = end
        is_after_comment = token[0].startswith("#")
    return "".join([*pieces, text[done:]])


def _ends_in_bare_star(text: str, end: int) -> bool:
    """Whether the star of `a, *(b)` or `return *[b]` ends here."""
    if not text.startswith(("(", "[", "{", "'", '"'), end):
        return False
    return bool(_SPREAD.search(text, max(0, end - _LOOK_BEHIND), end))


def with_brackets_closed(text: str) -> str:
    """Ends each half-written line, so that it cannot swallow the definitions after it.

    `total = add(1,` becomes `total = add(1,)`, `cart.` becomes `cart. _`, and `if ready` becomes
    `if ready: pass`.
    """
    insertions: list[tuple[int, str]] = []
    closers: list[str] = []
    line_start = code_end = 0
    has_colon = False  # outside brackets, on this logical line
    for token in _TOKENS.finditer(text):
        kind = token.lastgroup
        if kind == "open":
            closers.append(_CLOSERS[token[0]])
        elif kind == "close" and closers:
            closers.pop()
        elif kind == "quote":
            insertions.append((token.end(), token["quote"]))
        if kind in ("statement", "newline"):
            has_code = code_end > line_start
            lacks_colon = has_code and not has_colon and _HEADER.match(text, line_start)
            tail = max(line_start, code_end - _LOOK_BEHIND)
            is_cut_short = has_code and _OPEN_END.search(text, tail, code_end)
            # Inside brackets a line may go on, until a statement starts.
            is_half_written = kind == "statement" if closers else lacks_colon or is_cut_short
            if is_half_written:
                ending = ": pass" if lacks_colon else ""
                filler = " _" if is_cut_short or (closers and text[code_end - 1] == ":") else ""
                insertions.append((code_end, filler + "".join(reversed(closers)) + ending))
                closers.clear()
            if not closers:
                line_start, has_colon = token.end(), False
        elif not token[0].startswith("#"):
            code_end = token.end()
            has_colon |= not (kind or closers) and ":" in token[0].replace(":=", "")
    pieces, done = [], 0
    for position, insertion in insertions:
        pieces += [text[done:position], insertion]
        done = position
    return "".join([*pieces, text[done:]])
