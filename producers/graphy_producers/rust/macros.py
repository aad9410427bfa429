"""Macros are not expanded. Their arguments are read as code wherever they parse as code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import expressions, paths, patterns, terms
from graphy_producers.rust.fragments import inside, split
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

READ = "<read>"  # in place of a macro's name: the item is an invocation whose items have been taken out
HOLD_STATICS = (b"lazy_static!", b"thread_local!", b"lazy_static::", b"std::thread_local!")

_NEVER_RETURN = frozenset({"panic", "unreachable", "unimplemented", "todo", "bail"})
# Their tokens are not code that runs here.
_QUOTING = frozenset({
    "cfg", "cfg_attr", "compile_error", "concat_idents", "env", "option_env", "include", "include_bytes", "include_str",
    "parse_quote", "parse_quote_spanned", "quote", "quote_spanned", "stringify", "Token",
})  # fmt: skip
_FORMATTING = frozenset({
    "anyhow", "assert", "assert_eq", "assert_ne", "bail", "debug", "debug_assert", "debug_assert_eq", "debug_assert_ne",
    "ensure", "eprint", "eprintln", "error", "eyre", "format", "format_args", "format_err", "info", "log", "panic",
    "print", "println", "todo", "trace", "unimplemented", "unreachable", "warn", "write", "writeln",
})  # fmt: skip
_FORMAT_POSITION = {"ensure": 1, "log": 1, "write": 1, "writeln": 1, "assert": 1, "debug_assert": 1}
_GIVE_TEXT = frozenset({"concat", "env", "file", "include_str", "module_path", "stringify"})
_PASS_ON = frozenset({"dbg", "pin"})
_MATCHING = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_PLACEHOLDER = re.compile(r"\{\{|\\u\{|\{\s*(\w*)\s*(?::([^{}]*))?\}")
_ITEM_WORDS = re.compile(
    rb"\b(?:fn|struct|enum|mod|use|impl|trait|static|const|type|macro_rules|extern)\b"
)
_UNWRAPPING = re.compile(
    r"[{(\s]+match\s+\$\w+\s*\{\s*(?:[$\w]+::)*(?:Ok|Some|Ready)\((\w+)\)\s*=>\s*\1\s*,"
)
_RETURNING = re.compile(r"[{(\s]+(?:return\b|panic!|unreachable!)")
_IMPL_FOR_ARGUMENT = re.compile(
    r"\bimpl\b[^{};]{0,200}?\s([$\w:]+)(?:<[^{};]{0,100}>)?\s+for\s+\$(?!crate)"
)
_FUNCTION = re.compile(r"\bfn\s+(\w+)")
_STRINGS = ("string_literal", "raw_string_literal")


def name_of(w: Walk, node: Node) -> str:
    return w.name(paths.last_name(node.child_by_field_name("macro") or node))


def _tree(node: Node) -> Node | None:
    last = node.named_children[-1] if node.named_child_count else None
    return last if last and last.type == "token_tree" else None


def mention(w: Walk, node: Node) -> int:
    written = node.child_by_field_name("macro")
    return paths.denoted(w, written, r.MACRO_SPACE, f.CALLS) if written else f.NO_TERM


def effect(w: Walk, definition: Node) -> int:
    """The flag of what every rule of a macro gives, where its first words show that."""
    bodies = [
        w.text(right) for rule in parts(definition) if (right := rule.child_by_field_name("right"))
    ]
    if bodies and all(map(_UNWRAPPING.match, bodies)):
        return r.UNWRAPS
    return r.RETURNS if bodies and all(map(_RETURNING.match, bodies)) else 0


def held_items(w: Walk, node: Node) -> list[list[Node]] | None:
    """The groups of items that an invocation holds, if that is what it holds."""
    tree, name = _tree(node), name_of(w, node)
    if (
        not tree
        or name in _QUOTING
        or not _ITEM_WORDS.search(w.source, tree.start_byte, tree.end_byte)
    ):
        return None
    trees = (
        [each for each in inside(tree) if w.source.startswith(b"{", each.start_byte)]
        if name == "cfg_if"
        else [tree]
    )
    groups = [w.fragments.items(inside(each)) for each in trees]
    found = [group for group in groups if group is not None]
    statements = (
        each
        for group in found
        for each in group
        if each.type in ("expression_statement", "let_declaration")
    )
    is_code = any(parts(each)[0].type != "macro_invocation" for each in statements)
    return found if found and (name == "cfg_if" or not is_code) else None


def type_heads(w: Walk, node: Node) -> list[tuple[Node, Node, Node]]:
    """Each `struct` or `enum` among an invocation's tokens: that word, the name, and the body."""
    tree = _tree(node)
    tokens = inside(tree) if tree and name_of(w, node) not in _QUOTING else []
    found = []
    for at, token in enumerate(tokens[:-1]):
        if token.type in ("struct", "enum") and (name := tokens[at + 1]).type == "identifier":
            ends = (
                each for each in tokens[at:] if w.source.startswith((b"{", b";"), each.start_byte)
            )
            found.append((token, name, next(ends, name)))
    return found


def constants(w: Walk, body: Node, is_enum: bool) -> Iterator[Node]:
    """The names of the flags or the variants in such a body."""
    for piece in split(inside(body), (",", ";")):
        words = [each for each in piece if each.type in ("identifier", "const")]
        if len(words) > 1 and words[0].type == "const":
            yield words[1]
        elif is_enum and words and w.text(words[0])[:1].isupper():
            yield words[0]


def definition(w: Walk, node: Node) -> None:
    """A macro depends on what it names from the crate's root. Any other name means what it does where it is used."""
    text = w.text(node)
    for path in _IMPL_FOR_ARGUMENT.findall(text):
        names = [name for name in path.split("::") if name]
        trait = paths.spelled(w, names, f.TYPE_SPACE) if names else f.NO_TERM
        w.bind(r.WRITTEN_SPACE + f.TYPE_SPACE + path.rpartition(":")[2], trait, scope=w.owner)
    for name in _FUNCTION.findall(text):
        w.bind(r.WRITTEN_SPACE + name, f.NO_TERM, scope=w.owner)
    pending = [right for rule in parts(node) if (right := rule.child_by_field_name("right"))]
    while pending:
        tokens = pending.pop().children
        for at, token in enumerate(tokens):
            if token.type in ("token_tree", "token_repetition"):
                pending.append(token)
            elif token.type in ("metavariable", "crate") and w.text(token) in ("$crate", "crate"):
                _anchored(w, tokens, at)
            elif (
                token.type == "!"
                and at > 1
                and tokens[at - 1].type == "identifier"
                and tokens[at - 2].type != "::"
            ):
                name = tokens[at - 1]
                w.use(
                    f.REFERENCES,
                    paths.first(w, w.name(name), r.MACRO_SPACE, False),
                    name,
                    flags=f.OPTIONAL,
                )


def _anchored(w: Walk, tokens: Sequence[Node], at: int) -> None:
    names = ["crate"]
    while (
        at + 2 < len(tokens) and tokens[at + 1].type == "::" and tokens[at + 2].type == "identifier"
    ):
        names.append(w.name(tokens[at := at + 2]))
    after = w.text(tokens[at + 1])[:1] if at + 1 < len(tokens) else ""
    spaces = (r.MACRO_SPACE,) if after == "!" else ("", f.TYPE_SPACE)
    if len(names) > 1:
        term = w.term(terms.Imported(tuple([paths.spelled(w, names, space) for space in spaces])))
        w.site(f.REFERENCES, term, names[-1], "::".join(names), tokens[at], f.QUALIFIER)


def _invocation(w: Walk, node: Node, expected: int) -> int:
    macro, name, tree = mention(w, node), name_of(w, node), _tree(node)
    value = f.NO_TERM
    if tree and tree.child_count > 2 and name not in _QUOTING:
        value = _arguments(w, macro, name, tree, expected)
    if name == "vec":
        return w.standard("std.vec.Vec", value or (expected and w.term(terms.Part(expected, None))))
    if name == "format":
        return w.standard("std.string.String")
    if name in ("write", "writeln"):
        return w.standard("std.result.Result", w.shape("tuple"), f.NO_TERM)
    if name in _GIVE_TEXT:
        return w.term(f.Literal(""))
    return f.NOTHING if name in _NEVER_RETURN else value


def _arguments(w: Walk, macro: int, name: str, tree: Node, expected: int) -> int:
    if name in _MATCHING:
        return _matches(w, inside(tree))
    if name in ("select", "select_biased"):
        return _select(w, inside(tree))
    whole = w.fragments.expression([tree])
    if whole and name == "vec" and whole.type == "array_expression":
        return expressions.items_of(w, whole, expected)
    nodes = [] if not whole else [whole] if whole.type == "block" else parts(whole)
    if whole and name in _FORMATTING:
        _formatted(w, name, nodes)
        return f.NO_TERM
    # A bare word may belong to the macro's own syntax, so it is no use unless it is a name in scope.
    start = len(w.sites)
    values = [_argument(w, each, expected if name in _PASS_ON else f.NO_TERM) for each in nodes]
    if not whole:
        _pieces(w, inside(tree))
    if name != "vec":
        for site in w.sites[start:]:
            _make_optional(site, bool(whole))
    if len(values) == 1 and name in ("try", "ready"):
        return w.term(terms.Try(values[0]))
    if name in ("join", "try_join"):
        done = [w.term(f.Await(each)) for each in values]
        unwrapped = w.shape("tuple", *[w.term(terms.Try(each)) for each in done])
        return (
            w.shape("tuple", *done)
            if name == "join"
            else w.standard("std.result.Result", unwrapped, f.NO_TERM)
        )
    if name in ("pin", "pin_mut"):
        values = [w.standard("std.pin.Pin", w.shape(r.MUTABLE, each)) for each in values]
        w.locals[-1].update(
            {
                w.name(at): each
                for at, each in zip(nodes, values, strict=True)
                if at.type == "identifier"
            }
        )
    first = values[0] if values else f.NO_TERM
    return first if len(values) == 1 and name in _PASS_ON else w.term(terms.Expanded(macro, first))


def _select(w: Walk, tokens: list[Node]) -> int:
    """Each arm is `pattern = future => handler`."""
    heads, *arms = split(tokens, ("=>",)) or [[]]
    values = []
    for arm in arms:
        is_block = w.source.startswith(b"{", arm[0].start_byte)
        end = (
            1
            if is_block
            else next((at for at, each in enumerate(arm) if each.type == ","), len(arm))
        )
        with w:
            for piece in split(heads, (",", ";")):
                _selected(w, piece)
            values.append(w.lower(w.fragments.expression(arm[:end])))
        heads = arm[end:]
    return w.either(values) if values else f.NO_TERM


def _selected(w: Walk, piece: list[Node]) -> None:
    at = next((at for at, each in enumerate(piece) if each.type in ("=", "if", "->")), None)
    if at is None or piece[at].type == "->":  # a channel's `recv(receiver) -> message`
        for each in piece[:at]:
            _pieces(w, inside(each))
        patterns.bind(w, w.fragments.pattern(piece[at + 1 :]) if at else None, f.NO_TERM)
    else:
        value = w.lower(w.fragments.expression(piece[at + 1 :]))
        patterns.bind(w, w.fragments.pattern(piece[:at]), w.term(f.Await(value)))


def _make_optional(site: f.Site, is_code: bool) -> None:
    if site.name == site.text and (site.edge_type is f.REFERENCES or not is_code):
        site.flags |= f.OPTIONAL


def _argument(w: Walk, node: Node, expected: int = f.NO_TERM) -> int:
    left = node.child_by_field_name("left") if node.type == "assignment_expression" else None
    return w.field(node, "right") if left and left.type == "identifier" else w.lower(node, expected)


def _matches(w: Walk, tokens: list[Node]) -> int:
    pieces: list[list[Node]] = [*split(tokens), [], []]
    subject, pattern, *rest = pieces
    value = w.lower(w.fragments.expression(subject))
    with w:
        patterns.bind(w, w.fragments.pattern(pattern), value)
    for piece in rest:
        w.lower(w.fragments.expression(piece))
    return w.standard("bool")


def _pieces(w: Walk, tokens: Sequence[Node]) -> None:
    """Of tokens that are not code as a whole, such as `"key": f(x)`, the stretches that are."""
    for piece in split(tokens, (",", ";", "=>")):
        starts = [
            0,
            *[at + 1 for at, each in enumerate(piece) if each.type in (":", "=", "in", "%", "?")][
                :3
            ],
        ]
        found = next(
            filter(None, (w.fragments.expression(piece[start:]) for start in starts)), None
        )
        for each in piece:
            if each.type == "token_tree" and (not found or each.end_byte <= found.start_byte):
                if block := w.source.startswith(b"{", each.start_byte) and w.fragments.expression(
                    [each]
                ):
                    w.lower(block)
                else:
                    _pieces(w, inside(each))
        if found:
            _argument(w, found)


def _formatted(w: Walk, macro: str, nodes: Sequence[Node]) -> None:
    position = 2 if macro.endswith(("_eq", "_ne")) else _FORMAT_POSITION.get(macro, 0)
    template = (
        nodes[position] if position < len(nodes) and nodes[position].type in _STRINGS else None
    )
    given: dict[str, int] = {}
    values: list[int] = []
    for at, node in enumerate(nodes):
        is_compared = at == 1 and position == 2
        values.append(
            f.NO_TERM
            if node == template
            else _argument(w, node, values[0] if is_compared else f.NO_TERM)
        )
        left = node.child_by_field_name("left") if node.type == "assignment_expression" else None
        given[w.name(left) if left else str(at - position - 1)] = values[-1]
    if not template:
        return
    holes: list[int] = []
    unnamed = iter(range(len(nodes) + template.end_byte))
    for found in _PLACEHOLDER.finditer(w.text(template)):
        if found[1] is not None:
            name, style = found[1] or str(next(unnamed)), found[2] or ""
            holes.append(
                given[name] if name in given else _captured(w, name, template, found.start(1))
            )
            w.implicit(
                "std.fmt.Debug" if "?" in style else "std.fmt.Display", "fmt", template, holes[-1]
            )
            for width in re.findall(r"([^\W\d]\w*)\$", style):
                if width not in given:
                    _captured(w, width, template, found.start(2))
    if macro == "format":
        text = _PLACEHOLDER.sub(
            lambda m: m[0] if m[1] is None else bridges.HOLE, expressions.content(w, template)
        )
        bridges.string(w, text, template, holes)


def _captured(w: Walk, name: str, template: Node, offset: int) -> int:
    if (local := w.local(name)) is not None or not name.isidentifier():
        return local or f.NO_TERM
    path = paths.first(w, name, "", False)
    site = w.site(f.REFERENCES, path, name, name, template)
    *above, before = w.text(template)[:offset].split("\n")
    site.column = len(before) + (1 if above else site.column)
    site.line += len(above)
    return w.term(terms.PathValue(path, f.NO_TERM))


HANDLERS: dict[str, Lower] = {"macro_invocation": _invocation}
