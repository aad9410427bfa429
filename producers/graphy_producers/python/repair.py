"""Parses a file, with rewrites that let the grammar read more of it.

None moves a name to another line or column.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.trees import grammar, parse, syntax_problem

MAX_INDENTS = 100  # Python's own limit. The grammar's scanner is not safe far beyond it.

_MAX_COMMENT_LINES = 200
_DEEP_INDENT = re.compile(rf"\n[ \t]{{{MAX_INDENTS}}}")
_BLOCK_OPENER = re.compile(r"^([ \t]*)\S[^\n]*:[ \t]*(?:#[^\n]*)?$", re.MULTILINE)
_MANY_COMMENTS = re.compile(rf"(?:\n[ \t]*#[^\n]*+){{{_MAX_COMMENT_LINES},}}")
# A comment that cannot be the end of a string.
_PLAIN_COMMENT = re.compile(r"""^[ \t]*#(?!.*(?:\'\'\'|\"\"\")).*""", re.MULTILINE)


class Parsed(NamedTuple):
    text: str  # as rewritten
    root: Node
    problem: str  # the syntax error that no respelling removed


def parsed(text: str) -> Parsed:
    text = without_long_comments(text)
    check_indentation(text)
    root = _tree(text)
    if not root.has_error:
        return Parsed(text, root, problem="")

    from graphy_producers.python import respelling  # its patterns are slow to compile

    if (plainer := respelling.without_type_defaults(text)) != text:
        text, root = plainer, _tree(plainer)
    if root.has_error and (plainer := respelling.in_known_forms(text)) != text:
        retried = _tree(plainer)
        if not retried.has_error:
            text, root = plainer, retried
    problem = syntax_problem(root)
    if problem and (closed := respelling.with_brackets_closed(text)) != text:
        text, root = closed, _tree(closed)
    return Parsed(text, root, problem)


def _tree(text: str) -> Node:
    return parse(grammar("python"), text.encode())


def without_long_comments(text: str) -> str:
    """From each comment the grammar looks past all later ones. Thousands in a row take seconds."""
    if text.count("#") <= _MAX_COMMENT_LINES:
        return text
    return _MANY_COMMENTS.sub(lambda run: _PLAIN_COMMENT.sub("", run[0]), text)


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
