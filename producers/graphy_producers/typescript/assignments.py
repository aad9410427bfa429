"""Assignments. One to a member may define it: a field, a prototype's method, a CommonJS export."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.builder import MAX_ITEMS
from graphy_producers.typescript import jsdoc, patterns, prototypes
from graphy_producers.typescript.classes import class_body
from graphy_producers.typescript.exports import exported_value
from graphy_producers.typescript.expressions import dispose, is_module_exports, own_exports, use
from graphy_producers.typescript.functions import Context, function
from graphy_producers.typescript.hoisting import is_using
from graphy_producers.typescript.scopes import Field, Holder, Receiver
from graphy_producers.typescript.walk import FUNCTIONS, WITH_OWN_THIS, Lower, Walk, unwrapped

_LOGICAL = frozenset({"??=", "||=", "&&="})

_ALIASES = frozenset({"identifier", "member_expression", "assignment_expression"})


def _assignment(w: Walk, node: Node, expected: int) -> int:
    target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
    if not target or not source:
        return f.NO_TERM
    if node.type == "augmented_assignment_expression":
        operator = node.child_by_field_name("operator")
        if not operator or operator.type not in _LOGICAL:
            current = use(w, target, f.REFERENCES, f.WRITE)
            w.expr(source)
            return current
        return _logical(w, node, target, source)
    if is_using(w, node):
        value = w.expr(source)
        patterns.initialise(w, target, value)
        dispose(w, value, target, w.source.endswith(b"await ", 0, node.start_byte))
        return value
    if target.type == "member_expression":
        return (
            _to_module(w, node, source)
            if is_module_exports(w, target)
            else _to_member(w, node, target, source)
        )
    if target.type == "subscript_expression":
        return w.expr(source, use(w, target, f.REFERENCES, f.WRITE))
    binding = w.scope.find(w.text(target)) if target.type == "identifier" else None
    value = w.expr(source, (binding.declared or f.NO_TERM) if binding else f.NO_TERM)
    store(w, target, value)
    return value


def _logical(w: Walk, node: Node, target: Node, source: Node) -> int:
    if target.type == "member_expression":
        return _to_member(w, node, target, source)
    current = w.expr(target)
    value = w.join((current, w.expr(source, current)))
    if binding := w.scope.find(w.text(target)):
        patterns.assign(w, binding, value)
    return value


def store(w: Walk, target: Node, value: int) -> None:
    def take(node: Node, part: int) -> None:
        is_name = node.type in ("identifier", "shorthand_property_identifier_pattern")
        binding = w.scope.find(w.text(node)) if is_name else None
        if not binding:
            use(w, node, f.REFERENCES, f.WRITE)
            return
        if binding.is_node:
            w.site(f.REFERENCES, binding.term, w.text(node), w.text(node), node, f.WRITE)
        patterns.assign(w, binding, part)

    patterns.destructure(w, target, value, take)


def _to_module(w: Walk, node: Node, source: Node) -> int:
    """`module.exports = ...`."""
    top = w.scopes[f.TOP]
    top[t.COMMONJS] = f.NO_TERM
    if unwrapped(source).type in FUNCTIONS or unwrapped(source).type == "class":
        value = exported_value(w, source, node, "default")[t.VALUE_SPACE]
    elif _is_made_by_call(w, unwrapped(source)):
        value = _define_whole_export(w, node, source)
    else:
        value = w.expr(source)
    if value != own_exports(w):
        top[t.EXPORTS] = w.join((top[t.EXPORTS], value)) if t.EXPORTS in top else value
    return value


def _is_made_by_call(w: Walk, source: Node) -> bool:
    """`require` and `Object.assign` only hand on what has its own nodes."""
    if source.type != "call_expression" or w.owner != f.TOP:
        return False
    is_handed_on = w.source.startswith((b"require(", b"Object."), source.start_byte)
    return not is_handed_on


def _define_whole_export(w: Walk, node: Node, source: Node) -> int:
    """`module.exports = guarded(() => count())` is a variable, on which its users can depend.

    It takes the uses that would be the module's. The nodes inside it stay the module's own.
    """
    doc, start = w.comment_before(node.start_byte), len(w.sites)
    value = w.expr(source)
    key = w.define_node(f.VARIABLE, "var", "default", source.start_byte, f.CONSTANT)
    w.place(key, source, node, doc)
    w.amend(key, value=value)
    for site in w.sites[start:]:
        if site.edge_type is not f.IMPORTS and _nearest_node(w, site.owner) == f.TOP:
            site.owner = key
    if holder := w.holder(value):
        w.holders[w.defined(key)] = holder
    return w.defined(key)


def _nearest_node(w: Walk, key: str) -> str:
    while key != f.TOP and not w.definitions[key].kind:
        key = w.definitions[key].parent
    return key


def _to_member(w: Walk, node: Node, target: Node, source: Node) -> int:
    base_node = target.child_by_field_name("object")
    name_node = target.child_by_field_name("property")
    if not base_node or not name_node:
        return w.expr(source)
    name = w.text(name_node)
    base = use(w, base_node, f.REFERENCES, f.QUALIFIER)
    member, holder = w.term(f.Member(name, base)), w.holder(w.body.unnarrowed(base))
    if holder and holder.space and name == "prototype" and w.is_javascript:
        prototypes.extend(w, Holder(holder.key), source)
        return member
    doc = w.comment_before(node.start_byte)
    if (
        holder
        and _may_define(w, holder, name, base_node)
        and (term := _define(w, holder, node, name_node, source, doc))
    ):
        return term
    w.site(f.REFERENCES, member, name, w.brief(target), name_node, f.WRITE)
    stated = jsdoc.tags(w, doc).declared()
    if source.type in WITH_OWN_THIS and not source.child_by_field_name("name"):
        key = w.anonymous(f.FUNCTION)
        function(w, source, key, Context(stated or member, receiver=Receiver(base)), doc)
        value = w.defined(key)
    else:
        is_typed_by_assignments = holder is not None and w.is_javascript
        declared = f.NO_TERM if is_typed_by_assignments else member
        value = w.expr(source, stated or declared)
    if holder and _takes_field(w, holder, name):
        field = w.fields.setdefault((holder, name), Field(name_node, node, values=[], declared=[]))
        _note_value(w, field, stated, value)
    if path := w.path_of(target):
        w.body.forget(path)
    return value


def _is_function(w: Walk, holder: Holder) -> bool:
    return bool(holder.space) and w.definitions[holder.key].sort == f.FUNCTION


def _takes_field(w: Walk, holder: Holder, name: str) -> bool:
    """Whether assignments say what this member holds."""
    if holder.key == f.TOP:
        return False
    return w.is_javascript or (holder, name) in w.fields or _is_function(w, holder)


def _note_value(w: Walk, field: Field, stated: int, value: int) -> None:
    if stated:
        field.declared.append(stated)
    elif len(field.values) <= MAX_ITEMS:
        field.values.append(w.widened(value))


def _may_define(w: Walk, holder: Holder, name: str, base: Node) -> bool:
    """Assigning to a member that exists only replaces it, as a mock does, and defines nothing."""
    if not holder.key:
        return True
    if w.scopes.get(holder.key, {}).get(holder.space + name, f.NOTHING) != f.NOTHING:
        return False
    if base.type == "this":  # a class may have a method of this name further down
        return (
            w.is_javascript
            and w.definitions[holder.key].sort == f.FUNCTION
            and w.owner == holder.key
        )
    return w.is_javascript or _is_function(w, holder)


def _define(w: Walk, holder: Holder, node: Node, name_node: Node, source: Node, doc: str) -> int:
    """Gives `NO_TERM`, and walks nothing, where the member is a plain field."""
    held = unwrapped(source)
    is_export = holder.key == f.TOP
    entries = w.entries(holder.key)
    if is_export:
        entries[t.COMMONJS] = f.NO_TERM
    if held.type in FUNCTIONS or held.type == "class":
        return _define_code(w, holder, node, name_node, held, doc)
    is_alias = w.body.outer is None and held.type in _ALIASES
    if not is_alias and not is_export:
        return f.NO_TERM
    # Compilers announce their exports with `exports.a = void 0`.
    is_announcement = held.type in ("unary_expression", "undefined")
    if not (is_alias or is_announcement or w.source.startswith(b"require(", held.start_byte)):
        return _define_exported_variable(w, node, name_node, source, doc)
    value = w.expr(source) or w.term(f.Join((f.NO_TERM,)))  # unknown, and yet defined
    if value != f.NOTHING:
        entries[holder.space + w.text(name_node)] = value
    return value


def _define_code(w: Walk, holder: Holder, node: Node, name_node: Node, held: Node, doc: str) -> int:
    """`Cart.prototype.total = function () {}`, or `exports.Cart = class {}`."""
    name = w.text(name_node)
    if held.type == "class":
        key = w.define_node(f.CLASS, "class", name, holder, parent=holder.key)
    else:
        kind = "func" if holder.key == f.TOP else "method"
        key = w.define_node(f.FUNCTION, kind, name, holder, parent=holder.key)
    w.entries(holder.key)[holder.space + name] = w.defined(key)
    w.place(key, name_node, node, doc, held.child_by_field_name("body"))
    if held.type == "class":
        class_body(w, held, key, doc)
    else:
        receiver = prototypes.receiver_of(w, holder) if holder.key else Receiver(own_exports(w))
        is_constructor = name[:1].isupper()
        function(w, held, key, Context(receiver=None if is_constructor else receiver), doc)
    return w.defined(key)


def _define_exported_variable(w: Walk, node: Node, name_node: Node, source: Node, doc: str) -> int:
    name = w.text(name_node)
    key = w.define_node(f.VARIABLE, "var", name, Holder(f.TOP), f.CONSTANT, f.TOP)
    w.place(key, name_node, node, doc)
    with w.owned_by(key):
        value = w.expr(source)
    w.amend(key, value=jsdoc.tags(w, doc).declared() or value)
    variable = w.entries(f.TOP)[name] = w.defined(key)
    if holder := w.holder(value):
        w.holders[variable] = holder
    return variable


def settle_fields(w: Walk) -> None:
    """Defines the members that only assignments declare, now that every other member is known."""
    for (holder, name), field in w.fields.items():
        entries = w.entries(holder.key)
        value = w.join_items(field.declared[:1] or field.values)
        earlier = entries.get(holder.space + name, f.NOTHING)
        if earlier == f.NOTHING:
            if w.definitions[holder.key].kind:
                key = w.define_node(
                    f.VARIABLE, "var", name, (holder.key, holder.space), f.FIELD, holder.key
                )
                w.place(key, field.name, field.whole)
            else:
                with w.owned_by(holder.key):
                    key = w.anonymous(f.VARIABLE, f.FIELD, name)
            w.amend(key, value=value)
            entries[holder.space + name] = w.defined(key)
        elif declared := w.key_of(earlier):
            member = w.definitions[declared]
            if (
                member.sort == f.VARIABLE
                and member.parent == holder.key
                and not member.flags & f.ANNOTATED
            ):
                w.amend(declared, value=w.join((member.value, value)) if member.value else value)


HANDLERS: dict[str, Lower] = {
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
}
