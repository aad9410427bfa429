"""Invocations of macros. They are not expanded, but their arguments are read where they parse."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    expressions,
    formatting,
    paths,
    patterns,
    terms,
)
from graphy_producers.rust.fragments import inside, split
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_NEVER_RETURN = frozenset({"panic", "unreachable", "unimplemented", "todo", "bail"})
# Their tokens are not code that runs here.
_QUOTING = frozenset({
    "cfg", "cfg_attr", "compile_error", "concat_idents", "env", "option_env", "include",
    "include_bytes", "include_str", "parse_quote", "parse_quote_spanned", "quote", "quote_spanned",
    "stringify", "Token",
})  # fmt: skip
_GIVE_TEXT = frozenset({"concat", "env", "file", "include_str", "module_path", "stringify"})
_PASS_ON = frozenset({"dbg", "pin"})
_MATCHING = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_BEFORE_CODE = (":", "=", "in", "%", "?")  # in a macro's own syntax, code may follow these
_MAX_RETRIES = 3  # of parsing one piece, each from a later start


def name_of(w: Walk, node: Node) -> str:
    return w.name(paths.last_name(node.child_by_field_name("macro") or node))


def tokens_as_code(w: Walk, node: Node) -> Node | None:
    """An invocation's tree of tokens, unless the macro only quotes them."""
    last = node.named_children[-1] if node.named_child_count else None
    if not last or last.type != "token_tree" or name_of(w, node) in _QUOTING:
        return None
    return last


def mention(w: Walk, node: Node) -> int:
    """Makes the site of the macro's name, and that of what its rules name."""
    written = node.child_by_field_name("macro")
    if not written:
        return f.NO_TERM
    macro = paths.denoted(w, written, r.MACRO_SPACE, f.CALLS)
    expansion = w.term(terms.Expansion(macro, w.scope))
    w.use(f.REFERENCES, expansion, paths.last_name(written), written, f.OPTIONAL)
    return macro


def _invocation(w: Walk, node: Node, expected: int) -> int:
    start = len(w.sites)
    macro = mention(w, node)
    name = name_of(w, node)
    if name in ("env", "option_env") and (quoted := parts(node.named_children[-1])):
        w.note_key(w.site_since(start), quoted[0])
    tree = tokens_as_code(w, node)
    value = f.NO_TERM
    if tree and tree.child_count > 2:  # more than its brackets
        value = _arguments(w, macro, name, tree, expected)
    if name == "vec":
        return w.standard("std.vec.Vec", value or w.expected_part(expected))
    if name == "format":
        return w.standard("std.string.String")
    if name in ("write", "writeln"):
        return w.standard("std.result.Result", w.unit(), f.NO_TERM)
    if name in _GIVE_TEXT:
        return w.term(f.Literal(""))
    return f.NOTHING if name in _NEVER_RETURN else value


def _arguments(w: Walk, macro: int, name: str, tree: Node, expected: int) -> int:
    """Lowers them, and gives the invocation's value. For `vec!` that is the value of an item."""
    if name in _MATCHING:
        return _matches(w, inside(tree))
    if name in ("select", "select_biased"):
        return _select(w, inside(tree))
    first_site = len(w.sites)
    whole = w.fragments.expression([tree])  # with its brackets: a tuple, an array or a block
    if not whole:
        _pieces(w, inside(tree))
        nodes = []
    elif name == "vec" and whole.type == "array_expression":
        return expressions.items_of(w, whole, expected)
    else:
        nodes = [whole] if whole.type == "block" else parts(whole)
    if whole and name in formatting.POSITIONS:
        formatting.lower(w, name, nodes)
        return f.NO_TERM
    passed_on = expected if name in _PASS_ON else f.NO_TERM
    values = [formatting.argument(w, node, passed_on) for node in nodes]
    if name != "vec":
        _make_bare_words_optional(w.sites[first_site:], is_code=bool(whole))
    if name in ("pin", "pin_mut"):
        values = [_pinned(w, node, value) for node, value in zip(nodes, values, strict=True)]
    return _result(w, macro, name, values)


def _make_bare_words_optional(sites: list[f.Site], is_code: bool) -> None:
    """A bare word may belong to the macro's own syntax, so it is a use only if it is in scope."""
    for site in sites:
        if site.name == site.text and (site.edge_type is f.REFERENCES or not is_code):
            site.flags |= f.OPTIONAL


def _pinned(w: Walk, node: Node, value: int) -> int:
    """`pin_mut!(future)` declares `future` anew."""
    pinned = w.standard("std.pin.Pin", w.shaped(r.MUTABLE, value))
    if node.type == "identifier":
        w.declare(w.name(node), pinned)
    return pinned


def _result(w: Walk, macro: int, name: str, values: list[int]) -> int:
    if len(values) == 1 and name in ("try", "ready"):
        return w.term(terms.Try(values[0]))
    if len(values) == 1 and name in _PASS_ON:
        return values[0]
    if name == "join":
        return w.shaped(r.TUPLE, *[w.term(f.Await(value)) for value in values])
    if name == "try_join":
        outputs = [w.term(terms.Try(w.term(f.Await(value)))) for value in values]
        return w.standard("std.result.Result", w.shaped(r.TUPLE, *outputs), f.NO_TERM)
    return w.term(terms.Expanded(macro, values[0] if values else f.NO_TERM))


def _position_of(tokens: Sequence[Node], *types: str) -> int:
    """Of the first token of one of these types. Without one, the end."""
    found = (position for position, token in enumerate(tokens) if token.type in types)
    return next(found, len(tokens))


def _select(w: Walk, tokens: list[Node]) -> int:
    """Each arm is `pattern = future => handler`, so a handler is followed by the next head."""
    head, *rests = split(tokens, ("=>",)) or [[]]
    values = []
    for rest in rests:
        handler_end = 1 if w.starts_with(rest[0], b"{") else _position_of(rest, ",")
        with w:
            for piece in split(head, (",", ";")):
                _select_head(w, piece)
            values.append(w.lower(w.fragments.expression(rest[:handler_end])))
        head = rest[handler_end:]
    return w.either(values) if values else f.NO_TERM


def _select_head(w: Walk, tokens: list[Node]) -> None:
    """`pattern = future`, `if condition`, or a channel's `recv(receiver) -> pattern`."""
    mark = _position_of(tokens, "=", "if", "->")
    before, after = tokens[:mark], tokens[mark + 1 :]
    if mark < len(tokens) and tokens[mark].type != "->":
        future = w.lower(w.fragments.expression(after))
        patterns.bind(w, w.fragments.pattern(before), w.term(f.Await(future)))
    elif before:
        for token in before:
            _pieces(w, inside(token))
        patterns.bind(w, w.fragments.pattern(after), f.NO_TERM)


def _matches(w: Walk, tokens: list[Node]) -> int:
    """`matches!(subject, pattern)`, perhaps with a message after them."""
    pieces = iter(split(tokens))
    subject = w.lower(w.fragments.expression(next(pieces, [])))
    with w:
        patterns.bind(w, w.fragments.pattern(next(pieces, [])), subject)
    for piece in pieces:
        w.lower(w.fragments.expression(piece))
    return w.standard("bool")


def _pieces(w: Walk, tokens: Sequence[Node]) -> None:
    """`json!({"total": sum(cart)})` is no code as a whole, but its `sum(cart)` is."""
    for piece in split(tokens, (",", ";", "=>")):
        code = _code_at_end(w, piece)
        for token in piece:
            if token.type == "token_tree" and (not code or token.end_byte <= code.start_byte):
                _nested_tree(w, token)
        if code:
            formatting.argument(w, code)


def _code_at_end(w: Walk, piece: list[Node]) -> Node | None:
    marks = [position for position, token in enumerate(piece) if token.type in _BEFORE_CODE]
    for start in [0, *[mark + 1 for mark in marks[:_MAX_RETRIES]]]:
        if found := w.fragments.expression(piece[start:]):
            return found
    return None


def _nested_tree(w: Walk, tree: Node) -> None:
    block = w.fragments.expression([tree]) if w.starts_with(tree, b"{") else None
    if block:
        w.lower(block)
    else:
        _pieces(w, inside(tree))


HANDLERS: dict[str, Lower] = {"macro_invocation": _invocation}
