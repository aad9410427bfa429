"""What the head of any declaration holds: modifiers, parameters, its text and its doc comment."""

from __future__ import annotations

import html
import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import types
from graphy_producers.csharp.nodes import after
from graphy_producers.csharp.walk import Walk

_FLAGS = {
    "public": c.PUBLIC,
    "private": c.HIDDEN,
    "protected": c.PROTECTED,
    "file": f.PRIVATE,
    "static": f.STATIC,
    "const": f.STATIC,
    "abstract": f.ABSTRACT,
    "sealed": f.FINAL,
    "override": c.OVERRIDE,
    "partial": f.IS_PART,
    "async": c.ASYNC,
}
_ACCESS_MODIFIERS = frozenset({"public", "private", "protected", "internal"})
_OBSOLETE = re.compile(r"(?:global::)?(?:System\.)?Obsolete(?:Attribute)?")
_DOC_REFERENCE = re.compile(r'<(?:see|seealso|paramref|typeparamref)\s+\w+="(?:\w:)?([^"]*)"\s*/>')
_DOC_PARAMETER = re.compile(r'<(?:param|typeparam|exception)\s+\w+="([^"]*)"\s*>')
_DOC_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class Parameter(NamedTuple):
    whole: Node
    name: Node
    type: Node | None = None
    modifiers: tuple[str, ...] = ()  # `this`, `params`, `ref` and the like
    default: Node | None = None

    @property
    def mode(self) -> str:
        """`ref`, `out`, `in` or nothing. `ref readonly` is passed as `in` is."""
        if "readonly" in self.modifiers:
            return "in"
        return next((word for word in self.modifiers if word in ("ref", "out", "in")), "")


def flags_of(w: Walk, node: Node) -> int:
    return _flags(_modifiers(w, node))


def member_flags(w: Walk, node: Node) -> int:
    """A member is private unless it says otherwise, or belongs to an interface."""
    modifiers = _modifiers(w, node)
    if modifiers & _ACCESS_MODIFIERS:
        return _flags(modifiers)
    is_in_interface = w.types and w.definitions[w.types[-1].key].kind == "interface"
    return _flags(modifiers) | (c.PUBLIC if is_in_interface else c.HIDDEN)


def _modifiers(w: Walk, node: Node) -> set[str]:
    return {w.text(each) for each in node.children if each.type == "modifier"}


def _flags(modifiers: set[str]) -> int:
    """Of `protected internal` and `private protected`, the wider word counts."""
    flags = 0
    for modifier in modifiers:
        flags |= _FLAGS.get(modifier, 0)
    if "internal" in modifiers:
        return flags & ~c.PROTECTED
    return flags & ~c.HIDDEN if "protected" in modifiers else flags


def parameters_of(w: Walk, declaration: Node) -> list[Parameter]:
    return parameters(w, declaration.child_by_field_name("parameters"))


def parameters(w: Walk, holder: Node | None) -> list[Parameter]:
    """Those of a list or an `extension` block, or the lone `x` of `x => x`."""
    if not holder:
        return []
    if not holder.named_child_count and holder.type in ("implicit_parameter", "identifier"):
        return [Parameter(whole=holder, name=holder)]
    found = []
    for node in holder.children:
        if node.type in ("parameter", "receiver_parameter"):
            if name := node.child_by_field_name("name"):
                words = [
                    w.text(word) for word in node.children if word.type in ("modifier", "params")
                ]
                written_type = node.child_by_field_name("type")
                found.append(Parameter(node, name, written_type, tuple(words), after(node, "=")))
        elif node.type == "params" and (name := holder.child_by_field_name("name")):
            # The grammar puts the parts of this one in the list itself.
            found.append(Parameter(name, name, holder.child_by_field_name("type"), ("params",)))
    return found


def lower_parameter(w: Walk, parameter: Parameter) -> int:
    """Gives a value of its type."""
    for part in parameter.whole.children:
        if part.type == "attribute_list":
            w.lower(part)
    value = types.typed(w, parameter.type)
    w.lower(parameter.default, value)
    return value


def spelled_types(w: Walk, parameters: list[Parameter]) -> list[str]:
    """Such as `out int`."""
    return [f"{each.mode} {types.spelled(w, each.type)}".lstrip() for each in parameters]


def declared(w: Walk, parameters: list[Parameter], values: list[int]) -> tuple[f.Parameter, ...]:
    """As the facts have them. One with `params` is declared as the whole collection."""
    found = []
    for parameter, value in zip(parameters, values, strict=True):
        name = c.with_mode(parameter.mode, w.name(parameter.name))
        passing = f.REST if "params" in parameter.modifiers else f.POSITIONAL
        found.append(f.Parameter(name, passing, value, is_optional=bool(parameter.default)))
    return tuple(found)


def by_name(w: Walk, parameters: list[Parameter], values: list[int]) -> dict[str, int]:
    return {w.name(each.name): value for each, value in zip(parameters, values, strict=True)}


def span(
    w: Walk, key: str, name: Node, whole: Node, body: Node | None, declaration: Node | None = None
) -> None:
    """`declaration` is what has the doc comment, where that declares several names."""
    declaration = declaration or whole
    words = (part for part in declaration.children if part.type != "attribute_list")
    start = next((word for word in words if not word.is_extra), None)
    header = w.header(declaration, body, start).rstrip("= \n")
    w.span(key, name, whole, header, _doc(w, declaration))
    if any(_has_obsolete(w, part) for part in declaration.children):
        w.amend_deprecation(key, is_stated=True)


def _has_obsolete(w: Walk, node: Node) -> bool:
    if node.type != "attribute_list":
        return False
    names = (attribute.child_by_field_name("name") for attribute in node.named_children)
    return any(name and _OBSOLETE.fullmatch(w.text(name)) for name in names)


def _doc(w: Walk, node: Node) -> str:
    """Without its XML: `<param name="id">Its key.</param>` becomes `id: Its key.`."""
    if node.parent and node.parent.type == "global_statement":
        node = node.parent
    text = w.doc(node, ("///", "/**"))
    if "<" in text:
        text = _DOC_REFERENCE.sub(r"\1", text)
        text = _DOC_PARAMETER.sub(r"\1: ", text)
        text = _DOC_TAG.sub("", text)
    lines = [line.strip() for line in html.unescape(text).split("\n")]
    return "\n".join(filter(None, lines))
