"""Calls and their arguments."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python.annotations import type_of
from graphy_producers.python.expressions import attribute, use
from graphy_producers.python.functions import Argument, lambda_function
from graphy_producers.python.imports import imported_by_call
from graphy_producers.python.walk import Lower, Walk

# Builtins that do nothing but call a method of their argument.
_PROTOCOLS = {
    name: f"__{name}__"
    for name in ("abs", "bool", "bytes", "hash", "iter", "len", "next", "repr", "reversed", "str")
} | dict.fromkeys(("enumerate", "frozenset", "list", "set", "sorted", "tuple"), "__iter__")
_WELL_KNOWN = frozenset({"super", "cast", "TypeVar", *_PROTOCOLS})
_SPLATS = frozenset({"list_splat", "dictionary_splat"})
_LITERALS = frozenset({"string", "true", "false"})


def call(w: Walk, node: Node, is_used: bool = True) -> int:
    children = node.named_children
    callee_node, arguments = children[0], children[-1]
    if callee_node.type == "attribute":  # the commonest callee, so it skips a step
        callee = attribute(w, callee_node, f.CALLS)
    else:
        callee = use(w, callee_node, f.CALLS)
    site = w.sites[-1]
    name, text = site.name, site.text
    nodes = arguments.named_children if arguments.type == "argument_list" else [arguments]
    is_well_known = name in _WELL_KNOWN
    keeps_arguments = w.is_for_rules or w.may_import_by_call
    values: list[int] = []
    keywords: list[str] = []
    written: list[f.Expression] = []
    slot = None  # stands for this call in the terms of the lambdas that it takes
    for child in nodes:
        kind, keyword = child.type, ""
        if kind == "comment":
            continue
        if kind == "keyword_argument":
            pair = child.named_children
            keyword, child = w.text(pair[0]), pair[-1]
            keywords.append(keyword)
            kind = child.type
        elif keywords or kind in _SPLATS:
            keywords.append(f.SPREAD)
        if kind == "lambda":
            slot = slot or w.slot()
            value = lambda_function(w, child, Argument(slot, len(values)))
        elif is_well_known and kind == "string" and _holds_type(name, len(values), keywords):
            value = type_of(w, child)
        elif is_used and kind in _LITERALS:
            value = w.literal(child)
        else:
            value = w.expressions[child.kind_id](w, child)
        values.append(value)
        if keeps_arguments and not child.is_extra:
            written.append(w.literals.read_lowered(child, kind, value, keyword))
    site.arguments = tuple(written)
    if w.may_import_by_call and (module := imported_by_call(w, callee, site, arguments)):
        return module
    if is_well_known and text == "super":
        return _super(w, values)
    is_protocol = is_well_known and text in _PROTOCOLS and len(values) == 1
    if is_protocol and w.implicit(_PROTOCOLS[text], values[0], callee_node):
        w.protocol_calls[len(w.sites) - 1] = text
    made = f.Call(callee, tuple(values), tuple(keywords))
    if values:
        w.calls.append(made)
    if slot:
        w.terms[slot] = made
        return slot
    return w.term(made) if is_used else f.NO_TERM


def _holds_type(callee: str, position: int, keywords: list[str]) -> bool:
    """Whether a string here is a type, as in `cast("Cart", x)` and `TypeVar("T", bound="Cart")`."""
    if callee == "cast":
        return position == 0
    return callee == "TypeVar" and position > 0 and keywords[-1:] != ["name"]


def _super(w: Walk, arguments: list[int]) -> int:
    scope = w.scope
    while not scope.receiver and scope.parent:
        scope = scope.parent
    if len(arguments) == 2:
        start, receiver = arguments
        return w.term(f.Super(receiver, start))
    if not scope.class_scope:
        return f.NO_TERM
    return w.term(f.Super(scope.receiver_term, w.term(f.Defined(scope.class_scope.key))))


HANDLERS: dict[str, Lower] = {"call": call, "lambda": lambda_function}
