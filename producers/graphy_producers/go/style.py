"""What is only a matter of spelling in Go."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from graphy_producers.go.produce import lower
from graphy_producers.go.strings import STRINGS
from graphy_producers.syntax.directives import Comment, Directive, matching
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

_FILE_DIRECTIVE = re.compile(r"^(?://go:(?:build|debug)|// \+build) .*", re.MULTILINE)
# `go test` compares what an example prints with the rest of its last comment.
_DIRECTIVE = re.compile(
    r"//(?:go:(?!build |debug )[a-z]|export ).*|\A//\s*(?i:(?:unordered )?output:)[\s\S]*"
)
_IMPORT_OF_C = re.compile(rb'import\s*\(?\s*"C"')


def _directives(comment: Comment) -> Iterator[Directive]:
    below = comment.below
    if below and below.type == "import_declaration" and _IMPORT_OF_C.match(below.text or b""):
        yield Directive(" ".join(comment.text.split()), is_for_file=True)  # cgo compiles it
    yield from matching(_FILE_DIRECTIVE, comment, is_for_file=True)
    yield from matching(_DIRECTIVE, comment, is_for_file=False)


def _implied(definition: Node) -> str:
    if definition.type != "const_spec" or not definition.parent:
        return ""
    return _implied_values(definition.parent).get(definition, "")


@lru_cache(maxsize=1)  # each constant of a group asks in turn
def _implied_values(declaration: Node) -> dict[Node, str]:
    """In `const (A = iota; B)`, the value of `B` is the expression of `A`, at position 1."""
    found, expression = {}, ""
    specs = [each for each in declaration.named_children if each.type == "const_spec"]
    for position, spec in enumerate(specs):
        if value := spec.child_by_field_name("value"):
            written = (
                each.text or b"" for each in (spec.child_by_field_name("type"), value) if each
            )
            expression = "".join(b"".join(written).decode().split())
        if "iota" in expression:
            found[spec] = f"{expression} {position}"
        elif not value:
            found[spec] = expression
    return found


STYLE = Style(
    transparent=frozenset(
        {"parenthesized_expression", "parenthesized_type", "statement_list", "var_spec_list"}
    ),
    synonyms={},
    wrappers=frozenset({"type_declaration", "var_declaration", "const_declaration"}),
    imports=frozenset({"import_declaration"}),
    literal=lambda node, text: (node.text or b"").decode() if node.type in STRINGS else None,
    is_inert=lambda node, text: node.type == "empty_statement",
    decorators=frozenset(),
    directives=_directives,
    implied=_implied,
    calls=frozenset({"call_expression"}),
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
