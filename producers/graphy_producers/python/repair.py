"""Rewrites that let the grammar read more of a file. None moves a name to another line or column."""

from __future__ import annotations

import re

from graphy_producers.facts import Unreadable

MAX_INDENTS = 100  # Python's own limit. The grammar's scanner is not safe far beyond it.

_GENERIC_HEAD = re.compile(
    r"^[ \t]*(?:async[ \t]+def|def|class|type)[ \t]+\w+[ \t]*\[", re.MULTILINE
)
_STATEMENT = r"(?:async[ \t]+def|def|class|return|import|raise|try|while|with|del|pass|elif|except|finally)\b"
_TOKENS = re.compile(
    r"""(?P<skip>\#[^\n]*|'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"
        |'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*"|\\\n)
      |(?P<quote>['"])[^\n]*|(?P<open>[(\[{])|(?P<close>[)\]}])"""
    rf"|(?P<statement>\n(?=[ \t]*{_STATEMENT}|@\w)|\Z)|(?P<newline>\n)|[^\s'\"\#()\[\]{{}}\\]+",
    re.VERBOSE | re.DOTALL,
)
_HEADER = re.compile(r"\s*(?:async|def|class|if|elif|while|for|with)\b")
_OPEN_END = re.compile(
    r"(?:[=+\-/%|&<>]|(?<!import )(?<!import)\*|(?:[^\W\d]\w*|[)\]'\"])\.)\Z"
)  # wants an operand
_LAZY = re.compile(r"^([ \t]*)lazy(?= +(?:import|from) +[\w.])", re.MULTILINE)
_SPREAD = re.compile(r"(?:[,=]|\breturn|\byield|\bin)[ \t]*\*\Z")
_INDENT = re.compile(r"[ \t]*")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEP_INDENT = re.compile(rf"\n[ \t]{{{MAX_INDENTS}}}")
_BLOCK_OPENER = re.compile(r"^([ \t]*)\S[^\n]*:[ \t]*(?:#[^\n]*)?$", re.MULTILINE)
_MANY_COMMENTS = re.compile(r"(?:\n[ \t]*#[^\n]*+){200,}")
_PLAIN_COMMENT = re.compile(
    r"""^[ \t]*#(?!.*(?:\'\'\'|\"\"\")).*""", re.MULTILINE
)  # it cannot be the end of a string


def without_long_comments(text: str) -> str:
    """The grammar looks past all later comments from each one, which takes seconds for a few thousand in a row."""
    return (
        _MANY_COMMENTS.sub(lambda run: _PLAIN_COMMENT.sub("", run[0]), text)
        if text.count("#") > 200
        else text
    )


def check_indentation(text: str) -> None:
    if not _DEEP_INDENT.search(text):
        return
    open_blocks: list[int] = []
    for match in _BLOCK_OPENER.finditer(text):
        width = len(match[1])
        while open_blocks and open_blocks[-1] >= width:
            open_blocks.pop()
        open_blocks.append(width)
        if len(open_blocks) > MAX_INDENTS:
            raise Unreadable(f"blocks nested more than {MAX_INDENTS} deep")


def without_type_defaults(text: str) -> str:
    """Blanks the `= int` of `def f[T = int]`, which is valid Python that the grammar does not know."""
    characters = list(text)
    for head in _GENERIC_HEAD.finditer(text):
        depth, in_default = 1, False
        for position in range(head.end(), min(len(text), head.end() + 2000)):
            character = text[position]
            depth += (character in "([{") - (character in ")]}")
            if depth == 0:
                break
            if depth == 1 and character in "=,":
                in_default = character == "="
            if in_default and character != "\n":
                characters[position] = " "
    return "".join(characters)


def in_known_forms(text: str) -> str:
    """Respells more valid Python that the grammar does not know. It is for files that have no other error.

    `lazy import a` becomes a plain import. In a bare `a, *(b)` the star becomes a plus, which is no more known a
    value. A line inside brackets that is indented less than its statement is joined to the one before it.
    """
    text = _LAZY.sub(r"\g<1>0;  ", text)
    pieces: list[str] = []
    done = depth = indent = 0
    is_after_comment = False
    for token in _TOKENS.finditer(text):
        kind, end = token.lastgroup, token.end()
        depth += (kind == "open") - (kind == "close")
        if token[0] == "\n" and (spaces := _INDENT.match(text, end)):
            if not depth:
                indent = len(spaces[0])
            elif (
                len(spaces[0]) < indent
                and not is_after_comment
                and text[spaces.end() : spaces.end() + 1] not in "#\n"
            ):
                pieces.append(text[done : end - 1] + "\\\n")
                done = end
        elif (
            not (kind or depth)
            and text.startswith(tuple("([{'\""), end)
            and _SPREAD.search(text, max(0, end - 20), end)
        ):
            pieces.append(text[done : end - 1] + "+")
            done = end
        is_after_comment = token[0].startswith("#")
    return "".join([*pieces, text[done:]])


def with_brackets_closed(text: str) -> str:
    """Ends each half-written line, so that it cannot swallow the definitions after it."""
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
            lacks_colon = (
                not has_colon and code_end > line_start and _HEADER.match(text, line_start)
            )
            is_cut_short = code_end > line_start and _OPEN_END.search(
                text, max(line_start, code_end - 40), code_end
            )
            if kind == "statement" if closers else lacks_colon or is_cut_short:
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
