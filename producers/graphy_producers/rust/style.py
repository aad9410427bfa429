"""What is only a matter of spelling in Rust."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy_producers.rust.produce import lower
from graphy_producers.syntax.directives import Comment, Directive
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

# `cargo test` runs the code in a doc comment, unless its fence says that it is something else.
_FENCED = re.compile(r"```(?P<kind>[^\n`]*)\n(?P<code>.*?)```", re.DOTALL)
_RUST_CODE = re.compile(r"(?:rust|should_panic|no_run|compile_fail|edition\d+|[, \r])*")


def _directives(comment: Comment) -> Iterator[Directive]:
    if not comment.text.startswith(("///", "//!", "/**", "/*!")):
        return
    is_inner = comment.text.startswith(("//!", "/*!"))
    for fenced in _FENCED.finditer(comment.text):
        if _RUST_CODE.fullmatch(fenced["kind"]):
            yield Directive(" ".join(fenced[0].split()), is_for_file=is_inner)


STYLE = Style(
    transparent=frozenset({"parenthesized_expression", "expression_statement"}),
    synonyms={},
    wrappers=frozenset(),
    imports=frozenset({"use_declaration"}),
    literal=lambda node, text: (
        (node.text or b"").decode() if node.type.endswith("string_literal") else None
    ),
    is_inert=lambda node, text: False,
    decorators=frozenset({"attribute_item"}),
    directives=_directives,
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
