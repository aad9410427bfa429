"""What is only a matter of spelling in TypeScript and JavaScript."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers.syntax.directives import Comment, Directive, matching
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of, unquoted
from graphy_producers.typescript.produce import lower

_FILE_DIRECTIVE = re.compile(
    r"@(?:jest|vitest)-environment-options\s+\{.*\}"
    r"|@(?:(?:jest|vitest)-environment|jest-config-loader|jsx\w*)[ \t]+[^\s*]+"
    r"|@(?:ts-nocheck|ts-check|flow|noflow)\b"
    r"|///\s*<(?:reference|amd-\w+)\b[^>]*>"
)
_DIRECTIVE = re.compile(
    r"@(?:ts-expect-error|ts-ignore|vite-ignore)\b|[@#]__(?:PURE|NO_SIDE_EFFECTS)__"
    r"|\b(?:webpack|turbopack)[A-Z]\w+:[^*\n]*"
)


def _literal(node: Node, text: str) -> str | None:
    if node.type == "string":
        content = unquoted((node.text or b"").decode()[1:-1])
        is_key = bool(node.parent and node.parent.child_by_field_name("key") == node)
        return content if is_key else f'"{content}'
    if node.type == "template_string" and not any(
        child.type == "template_substitution" for child in node.children
    ):
        return (node.text or b"").decode()
    if node.type == "number":
        return text.lower().replace("_", "")
    return " ".join(text.split()) if node.type == "jsx_text" else None


def _is_inert(node: Node, text: str) -> bool:
    return node.type == "empty_statement" or (
        node.type == "jsx_text" and not text.strip() and "\n" in text
    )


def _directives(comment: Comment) -> Iterator[Directive]:
    yield from matching(_FILE_DIRECTIVE, comment, is_for_file=True)
    yield from matching(_DIRECTIVE, comment, is_for_file=False)


def _registers(definition: Node) -> bool:
    """A method's decorators are its children in JavaScript, and its siblings in TypeScript."""
    nearby = [definition.prev_named_sibling, *definition.named_children]
    return any(node and node.type == "decorator" for node in nearby)


STYLE = Style(
    transparent=frozenset({
        "parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter",
    }),
    synonyms={},
    wrappers=frozenset({
        "export_statement", "lexical_declaration", "variable_declaration", "expression_statement",
        "ambient_declaration",
    }),
    imports=frozenset({"import_statement"}),
    literal=_literal,
    is_inert=_is_inert,
    directives=_directives,
    calls=frozenset({"call_expression", "new_expression"}),
    runs_in_order=True,
    registers=_registers,
)  # fmt: skip


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
