"""The calls with which JavaScript builds classes and modules by hand."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import imports, objects, terms
from graphy_producers.typescript.expressions import use
from graphy_producers.typescript.functions import instance_receiver
from graphy_producers.typescript.scopes import Holder, Receiver
from graphy_producers.typescript.walk import Walk

_ON_OBJECT = frozenset(
    {"Object.create", "Object.setPrototypeOf", "Object.assign", "Object.defineProperty"}
)
_INHERITS = frozenset({"inherits", "util.inherits"})
# What compilers wrap around `require`.
_STAR_HELPERS = frozenset({"__exportStar", "tslib_1.__exportStar"})
_IMPORT_HELPERS = frozenset(
    {"__importStar", "__importDefault", "_interopRequireDefault", "_interopRequireWildcard"}
)
_KNOWN = _ON_OBJECT | _INHERITS | _STAR_HELPERS | _IMPORT_HELPERS

_LONGEST_KNOWN = max(map(len, _KNOWN))


def well_known_call(w: Walk, callee: Node, listed: Node) -> int | None:
    """None, with nothing walked, for any other call."""
    name = w.text(callee) if callee.end_byte - callee.start_byte <= _LONGEST_KNOWN else ""
    nodes = parts(listed) if name in _KNOWN and listed.type == "arguments" else []
    if not nodes or (name in _ON_OBJECT and w.scope.find("Object")):
        return None
    first, *others = nodes
    if name in _STAR_HELPERS or name in _IMPORT_HELPERS:
        return _helped_import(w, name, callee, first)
    if any(node.type == "spread_element" for node in nodes):
        return None
    function = use(w, callee, f.CALLS)
    subject = w.expr(first)
    holder = w.holder(subject)
    if name == "Object.assign" and holder and holder.key and not holder.space:
        for node in others:
            extend(w, holder, node)
        return subject
    is_described = name == "Object.defineProperty"
    values = [
        objects.literal(w, node, f.NO_TERM, this=subject)
        if is_described and node.type == "object"
        else w.expr(node)
        for node in others
    ]
    if name == "Object.create":
        return _created(w, subject)
    if holder and holder.key and values and name in _INHERITS:
        inherit(w, holder.key, w.term(terms.Extended(values[0])), others[0])
    elif holder and holder.key and values and name == "Object.setPrototypeOf" and not holder.space:
        inherit(w, holder.key, w.type_of(values[0]), others[0])
    elif holder and is_described and len(values) == 2 and (member := w.string_value(others[0])):
        w.entries(holder.key)[holder.space + member] = _described(w, values[-1])
    return w.term(f.Call(function, (subject, *values)))


def _created(w: Walk, prototype: int) -> int:
    """`Object.create(prototype)` is the one instance of a class that has no name."""
    key = w.anonymous(f.CLASS)
    if prototype != f.NOTHING:
        w.amend(key, bases=(w.type_of(prototype),))
    w.holders[w.instance(key)] = Holder(key)
    return w.instance(key)


def _described(w: Walk, descriptor: int) -> int:
    """What reading a property with this descriptor gives."""
    holder = w.holder(descriptor)
    entries = w.entries(holder.key) if holder else {}
    return w.term(f.Call(entries["get"])) if "get" in entries else entries.get("value", f.NO_TERM)


def _helped_import(w: Walk, name: str, callee: Node, argument: Node) -> int | None:
    source = imports.required_source(w, argument)
    if not source:
        return None
    use(w, callee, f.CALLS)
    is_star = name in _STAR_HELPERS
    module = imports.module_at(w, source, f.REEXPORT | f.EVERY_EXPORT if is_star else 0)
    if is_star:
        w.stars.append(module)
    return module


def receiver_of(w: Walk, holder: Holder) -> Receiver:
    """`this` in a function that is assigned to a member."""
    if holder.space:
        return Receiver(w.defined(holder.key))
    return (
        instance_receiver(w, holder.key)
        if w.definitions[holder.key].kind
        else Receiver(w.instance(holder.key))
    )


def extend(w: Walk, holder: Holder, node: Node) -> None:
    """Gives a prototype the members of an object."""
    if node.type == "object":
        objects.fill(w, node, holder.key, receiver_of(w, holder))
    else:
        inherit(w, holder.key, w.type_of(w.expr(node)), node)


def inherit(w: Walk, key: str, base: int, at: Node) -> None:
    w.amend(key, bases=(*w.definitions[key].bases, base))
    if w.definitions[key].kind:
        with w.owned_by(key):
            w.site(
                f.INHERITS,
                w.term(terms.NearestNamed(base)),
                w.brief(at),
                w.brief(at),
                at,
                f.OPTIONAL,
            )
