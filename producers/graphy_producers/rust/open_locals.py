"""Locals whose types only their later uses tell.

After `let mut carts = Vec::new(); carts.push(cart);`, `carts` is a `Vec<Cart>`. Such a local's term
is a slot. Each use leaves a hint, and at the end of the file the slot is filled from them all.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.rust import (
    terms,
)
from graphy_producers.rust.walk import MapEntry, OpenLocal, Walk

# A local that begins as one of these may leave a part of its type open.
_OPEN_CALLS = frozenset(
    {"new", "default", "with_capacity", "collect", "into", "channel", "with_hasher", "parse"}
)
_OPEN_TEXTS = ("None", "vec![]", "[]")
_LONGEST_OPEN_TEXT = max(map(len, _OPEN_TEXTS))
# The arguments of these tell what their receiver holds.
_FILLERS = frozenset({
    "push", "push_back", "push_front", "insert", "extend", "extend_from_slice", "get_or_insert",
    "replace", "set",
})  # fmt: skip


def is_open(w: Walk, initial: Node | None) -> bool:
    if not initial or initial.type == "closure_expression":
        return True
    if initial.type == "call_expression" and (callee := initial.child_by_field_name("function")):
        name = callee.child_by_field_name("name") or callee.child_by_field_name("field")
        return bool(name and w.text(name) in _OPEN_CALLS)
    is_short = initial.end_byte - initial.start_byte <= _LONGEST_OPEN_TEXT
    return is_short and w.text(initial) in _OPEN_TEXTS


def begin(w: Walk, declared: int, initial: Node | None) -> int:
    """Lowers an open local's first value, and gives the local's slot."""
    hinted, local = w.slot(), w.slot()
    w.hints[hinted] = w.hints[local] = []
    first = w.lower(initial, w.either([declared, hinted]))
    w.open_locals[local] = OpenLocal(hinted, w.either([declared, first]), _unprompted(w, first))
    return local


def close_all(w: Walk) -> None:
    for slot, local in w.open_locals.items():
        hints = w.hints[slot]
        w.fill(local.hinted, [w.either(hints) if hints else f.NO_TERM])
        w.fill(slot, [w.either([local.initial, local.hinted])])


def _unprompted(w: Walk, term: int) -> int:
    """A value without what is expected of it."""
    found = w.terms[term]
    if isinstance(found, (terms.Call, terms.PathValue)):
        return w.term(f.replace(found, expected=f.NO_TERM))
    if type(found) is terms.Type and found.arguments:  # `vec![]` takes its item from the context
        return w.term(f.replace(found, arguments=(f.NO_TERM, *found.arguments[1:])))
    return term


def note_call(w: Walk, call: int, receiver: int, method: str, arguments: Sequence[int]) -> bool:
    """Takes any hint that a method's call gives of its receiver. Says whether it is such a call."""
    if receiver in w.map_entries:
        _fill_entry(w, call, w.map_entries[receiver], method, arguments)
    elif receiver in w.open_locals and method in _FILLERS:
        _fill(w, receiver, method, arguments)
    elif receiver in w.open_locals and method == "entry" and arguments:
        w.map_entries[call] = MapEntry(receiver, arguments[0])
    else:
        return False
    return True


def _fill(w: Walk, local: int, method: str, arguments: Sequence[int]) -> None:
    # The method is sought on the first value alone, since a hint must not depend on itself.
    callee = w.term(terms.Method(w.open_locals[local].unprompted, w.context, method))
    call = w.term(terms.Call(callee, f.NO_TERM, tuple(arguments)))
    w.hint(local, w.term(terms.Filled(call)))


def _fill_entry(w: Walk, call: int, entry: MapEntry, method: str, arguments: Sequence[int]) -> None:
    """`map.entry(key).or_insert(value)`, and a `push` to what that gives, say what `map` holds."""
    if method.startswith("or_"):
        w.map_entries[call] = entry
    if not arguments:
        return
    if method == "or_insert":
        value = arguments[0]
    elif method == "or_insert_with":
        value = w.term(terms.Call(arguments[0], f.NO_TERM))
    elif method == "push":
        value = w.standard("std.vec.Vec", arguments[0])
    else:
        return
    _fill(w, entry.map, "insert", [entry.key, value])
