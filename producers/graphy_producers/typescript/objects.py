"""Object literals. Each is the one instance of a class that has no name."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.trees import first_part, parts, parts_of_field
from graphy_producers.typescript.expressions import identifier
from graphy_producers.typescript.functions import Context, function
from graphy_producers.typescript.members import Members
from graphy_producers.typescript.scopes import Holder, Receiver
from graphy_producers.typescript.types import asserted
from graphy_producers.typescript.walk import CONTEXTUAL, FUNCTIONS, Lower, Walk, unwrapped

# These mention no type parameter, or already name a node, so they need no definition to hold them.
_PLAIN_FORMS = frozenset({f.Unknown, f.Literal, f.Defined, f.Import})
_TAKING_RESOLVERS = ("query", "mutation", "subscription")


def literal(w: Walk, node: Node, expected: int, name: str = "", this: int | None = None) -> int:
    key = w.anonymous(f.CLASS, name=name)
    term = w.instance(key)
    w.holders[term] = Holder(key)
    fill(w, node, key, Receiver(term if this is None else this), expected)
    return term


def fill(w: Walk, node: Node, key: str, receiver: Receiver, expected: int = f.NO_TERM) -> None:
    """Adds a literal's members to a definition: its own, or a function whose prototype it is."""
    fill_with(w, parts(node), key, receiver, expected)


def fill_with(
    w: Walk, items: list[Node], key: str, receiver: Receiver, expected: int = f.NO_TERM
) -> None:
    spreads = []
    has_methods = False
    with w.owned_by(key):
        members = Members(w, receiver)
        for item in items:
            name_node = item.child_by_field_name("key") or item.child_by_field_name("name")
            if name_node:
                has_methods |= named_item(w, members, item, name_node, expected)
            elif item.type == "shorthand_property_identifier":
                name = w.text(item)
                members.entries[name] = _entry_for(w, name, identifier(w, item))
            elif item.type == "spread_element":
                spreads.append(w.type_of(w.expr(first_part(item), expected)))
            else:
                w.expr(item)
    if spreads:
        w.amend(key, bases=(*reversed(spreads), *w.definitions[key].bases))
    if expected and (has_methods or not w.call_depth):
        w.amend(key, value=expected)  # its members override those of the type that it is given as


def named_item(w: Walk, members: Members, item: Node, name_node: Node, expected: int) -> bool:
    """Adds `name: value` or `name() {}`, and says whether it is a method."""
    source = item.child_by_field_name("value")
    holds_function = source is not None and unwrapped(source).type in FUNCTIONS
    wanted = f.NO_TERM
    if expected and (not source or holds_function or source.type in CONTEXTUAL):
        wanted = w.term(f.Member(w.key_name(name_node), expected))
    is_method = holds_function or item.type == "method_definition"
    if item.type == "method_definition":
        members.method(item, w.comment_before(item.start_byte), [], wanted)
    elif not source:
        w.expr(item)
    elif holds_function:
        _function_property(w, members, item, name_node, source, wanted)
    elif _is_procedure(w, source):
        _procedure(w, members, item, name_node, source)
    else:
        name = members.name(name_node)
        is_literal = source.type == "object"
        value = literal(w, source, wanted, name) if is_literal else w.expr(source, wanted)
        members.entries[name] = _entry_for(w, name, value)
    if is_method:
        _note_handed_over(w, members, name_node)
    return is_method


def _is_procedure(w: Walk, source: Node) -> bool:
    """As in `byId: procedure.input(schema).query(() => ...)`, where the key names the code."""
    callee = source.child_by_field_name("function") if source.type == "call_expression" else None
    method = callee.child_by_field_name("property") if callee else None
    if not method or w.text(method) not in _TAKING_RESOLVERS:
        return False
    arguments = parts_of_field(source, "arguments")
    if len(arguments) != 1:
        return False
    return arguments[0].type in FUNCTIONS or w.body.outer is None


def _procedure(w: Walk, members: Members, item: Node, name_node: Node, source: Node) -> None:
    name = members.name(name_node)
    key = members.define(f.VARIABLE, "method", name)
    members.entries[name] = w.defined(key)
    w.place(key, name_node, item, w.comment_before(item.start_byte))
    with w.owned_by(key):
        w.amend(key, value=w.expr(source))


def _note_handed_over(w: Walk, members: Members, name_node: Node) -> None:
    """Code that builds an object of callbacks depends on them, as on one written in place."""
    if w.body.outer is not None or w.call_depth:
        name = w.key_name(name_node)
        w.site(
            f.REFERENCES, members.entries.get(name, f.NO_TERM), name, name, name_node, f.OPTIONAL
        )


def _function_property(
    w: Walk, members: Members, item: Node, name_node: Node, source: Node, wanted: int
) -> None:
    name, held, doc = members.name(name_node), unwrapped(source), w.comment_before(item.start_byte)
    key = members.define(f.FUNCTION, "method", name)
    members.entries[name] = w.defined(key)
    w.place(key, name_node, item, doc, held.child_by_field_name("body"))
    with w.owned_by(key):
        wanted = asserted(w, source) or wanted
    function(w, held, key, Context(wanted, receiver=members.receiver), doc)


def _entry_for(w: Walk, name: str, value: int) -> int:
    held = w.terms[value]
    is_imported = type(held) is f.Member and w.form(held.base) is f.Import
    if (
        type(held) in _PLAIN_FORMS
        or is_imported
        or value in (f.NOTHING, w.string, w.number, w.boolean)
    ):
        return value
    term = w.defined(w.anonymous(f.VARIABLE, f.CAPTURES, name, value))
    if holder := w.holders.get(value):
        w.holders[term] = holder
    return term


EXPRESSIONS: dict[str, Lower] = {"object": literal}
