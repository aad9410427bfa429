"""What the head of any declaration holds: modifiers, parameters, its text and its doc comment."""

from __future__ import annotations

import html
import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import types
from graphy_producers.csharp.walk import Walk, after

_FLAGS = {
    "public": c.PUBLIC, "private": c.HIDDEN, "protected": c.PROTECTED, "static": f.STATIC, "const": f.STATIC,
    "abstract": f.ABSTRACT, "sealed": f.FINAL, "override": c.OVERRIDE, "partial": f.IS_PART, "async": c.ASYNC,
    "file": f.PRIVATE,
}  # fmt: skip
_REFERENCE = re.compile(r'<(?:see|seealso|paramref|typeparamref)\s+\w+="(?:\w:)?([^"]*)"\s*/>')
_PARAMETER = re.compile(r'<(?:param|typeparam|exception)\s+\w+="([^"]*)"\s*>')
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class Declared(NamedTuple):
    """A parameter."""

    name: Node
    type: Node | None
    whole: Node
    words: tuple[str, ...]  # `this`, `params`, `ref` and the like
    default: Node | None

    @property
    def mode(self) -> str:
        """`ref readonly` is passed as `in` is."""
        return (
            "in"
            if "readonly" in self.words
            else next((e for e in self.words if e in ("ref", "out", "in")), "")
        )


def flags_of(w: Walk, node: Node) -> int:
    words = {w.text(each) for each in node.children if each.type == "modifier"}
    flags = sum({_FLAGS.get(word, 0) for word in words})
    return (
        flags & ~c.PROTECTED
        if "internal" in words
        else flags & ~c.HIDDEN
        if "protected" in words
        else flags
    )


def member_flags(w: Walk, node: Node) -> int:
    """A member is private unless it says otherwise, or belongs to an interface."""
    flags = flags_of(w, node)
    if flags & (c.PUBLIC | c.HIDDEN | c.PROTECTED) or any(
        e.type == "modifier" and w.text(e) == "internal" for e in node.children
    ):
        return flags
    return flags | (
        c.PUBLIC if w.types and w.definitions[w.types[-1].key].kind == "interface" else c.HIDDEN
    )


def parameters(w: Walk, listed: Node | None) -> list[Declared]:
    if not listed:
        return []
    if not listed.named_child_count and listed.type in ("implicit_parameter", "identifier"):
        return [Declared(listed, None, listed, (), None)]
    found = []
    for each in listed.children:
        name = each.child_by_field_name("name")
        if each.type in ("parameter", "receiver_parameter") and name:
            words = tuple(
                [w.text(word) for word in each.children if word.type in ("modifier", "params")]
            )
            found.append(
                Declared(name, each.child_by_field_name("type"), each, words, after(each, "="))
            )
        elif each.type == "params" and (name := listed.child_by_field_name("name")):
            found.append(
                Declared(name, listed.child_by_field_name("type"), name, ("params",), None)
            )
    return found


def lowered(w: Walk, parameter: Declared) -> int:
    """Its type."""
    for each in parameter.whole.children:
        if each.type == "attribute_list":
            w.lower(each)
    value = types.typed(w, parameter.type)
    w.lower(parameter.default, value)
    return value


def spelled(w: Walk, listed: list[Declared]) -> list[str]:
    return [f"{each.mode} {types.spelled(w, each.type)}".lstrip() for each in listed]


def of(w: Walk, listed: list[Declared], values: list[int]) -> tuple[f.Parameter, ...]:
    """How one is passed stands before its name. One for the rest is declared as the whole collection."""
    return tuple(
        [
            f.Parameter(
                f"{each.mode} {w.name(each.name)}",
                f.REST if "params" in each.words else f.POSITIONAL,
                value,
                bool(each.default),
            )
            for each, value in zip(listed, values, strict=True)
        ]
    )


def span(
    w: Walk, key: str, name: Node, whole: Node, body: Node | None, declaration: Node | None = None
) -> None:
    """`declaration` is what has the doc comment, where that declares several names."""
    declaration = declaration or whole
    start = next(
        (
            each
            for each in declaration.children
            if each.type != "attribute_list" and not each.is_extra
        ),
        None,
    )
    w.span(
        key, name, whole, w.header(declaration, body, start).rstrip("= \n"), _doc(w, declaration)
    )


def _doc(w: Walk, node: Node) -> str:
    text = w.doc(
        node.parent if node.parent and node.parent.type == "global_statement" else node,
        ("///", "/**"),
    )
    if "<" in text:
        text = _TAG.sub("", _PARAMETER.sub(r"\1: ", _REFERENCE.sub(r"\1", text)))
    return "\n".join(filter(None, map(str.strip, html.unescape(text).split("\n"))))
