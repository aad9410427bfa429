"""What the text of a `macro_rules!` shows without being expanded."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    paths,
    terms,
)
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts

# `match $e { Ok(value) => value, ..`
_UNWRAPPING = re.compile(
    r"[{(\s]+match\s+\$\w+\s*\{\s*(?:[$\w]+::)*(?:Ok|Some|Ready)\((\w+)\)\s*=>\s*\1\s*,"
)
_RETURNING = re.compile(r"[{(\s]+(?:return\b|panic!|unreachable!)")
# `impl Display for $t`
_IMPL_FOR_ARGUMENT = re.compile(
    r"\bimpl\b[^{};]{0,200}?\s([$\w:]+)(?:<[^{};]{0,100}>)?\s+for\s+\$(?!crate)"
)
_FUNCTION = re.compile(r"\bfn\s+(\w+)")
_DECLARED = re.compile(
    r"\b(?:fn|let|struct|enum|const|static|type|trait|mod)\s+(?:mut\s+)?(?=(\w+))"
)
_USE = re.compile(r"\buse\s[^;]{0,500}")
_PATH_STARTS = ("identifier", "self", "super")


def _bodies(definition: Node) -> list[Node]:
    return [body for rule in parts(definition) if (body := rule.child_by_field_name("right"))]


def effect(w: Walk, definition: Node) -> int:
    """`UNWRAPS` or `RETURNS`, where the first words of every rule show that."""
    bodies = [w.text(body) for body in _bodies(definition)]
    if not bodies:
        return 0
    if all(map(_UNWRAPPING.match, bodies)):
        return r.UNWRAPS
    return r.RETURNS if all(map(_RETURNING.match, bodies)) else 0


def scan(w: Walk, definition: Node) -> None:
    """A macro depends on the macros that it invokes, and on what it names from the crate's root.

    Any other name means what it does where the macro is used, so it is only entered here.
    """
    text = w.text(definition)
    _note_written(w, text)
    own_names = set(_DECLARED.findall(text))
    own_names.update(word for use in _USE.findall(text) for word in re.findall(r"\w+", use))
    pending = _bodies(definition)
    while pending:
        tokens = pending.pop().children
        for position, token in enumerate(tokens):
            if token.type in ("token_tree", "token_repetition"):
                pending.append(token)
            elif token.type in ("metavariable", "crate") and w.text(token) in ("$crate", "crate"):
                _path_from_root(w, tokens, position)
            elif token.type == "!" and position > 1:
                before, name = tokens[position - 2 : position]
                if name.type == "identifier" and before.type != "::":
                    macro = paths.first(w, w.name(name), r.MACRO_SPACE)
                    w.use(f.REFERENCES, macro, name, flags=f.OPTIONAL)
                    w.bind(r.INVOKED_SPACE + w.name(name), macro, scope=w.owner)
            elif token.type in _PATH_STARTS and w.name(token) not in own_names:
                _note_free_path(w, tokens, position)


def _note_free_path(w: Walk, tokens: Sequence[Node], start: int) -> None:
    """Of what is called, or is capitalised as types and constants are. The rest may be locals."""
    if start and (tokens[start - 1].type in ("::", ".", "'") or w.text(tokens[start - 1]) == "$"):
        return
    last = start
    while last + 2 < len(tokens) and tokens[last + 1].type == "::":
        if tokens[last + 2].type not in _PATH_STARTS:
            break
        last += 2
    names = [w.name(token) for token in tokens[start : last + 1 : 2]]
    is_called = last + 1 < len(tokens) and w.starts_with(tokens[last + 1], (b"(", b"::"))
    if is_called or len(names) > 1 or names[0][:1].isupper():
        w.bind(r.FREE_SPACE + "::".join(names), f.NO_TERM, scope=w.owner)


def _note_written(w: Walk, text: str) -> None:
    """Enters the traits that it implements for an argument, and the functions that it writes."""
    for path in _IMPL_FOR_ARGUMENT.findall(text):
        names = [name for name in path.split("::") if name]
        trait = paths.spelled(w, names, f.TYPE_SPACE) if names else f.NO_TERM
        w.bind(r.WRITTEN_SPACE + f.TYPE_SPACE + path.rpartition(":")[2], trait, scope=w.owner)
    for name in _FUNCTION.findall(text):
        w.bind(r.WRITTEN_SPACE + name, f.NO_TERM, scope=w.owner)


def _path_from_root(w: Walk, tokens: Sequence[Node], start: int) -> None:
    """Makes the site of `$crate::a::b`, whose first token is at `start`."""
    names = ["crate"]
    last = start
    while [token.type for token in tokens[last + 1 : last + 3]] == ["::", "identifier"]:
        last += 2
        names.append(w.name(tokens[last]))
    if last == start:
        return
    is_macro = last + 1 < len(tokens) and w.starts_with(tokens[last + 1], b"!")
    spaces = (r.MACRO_SPACE,) if is_macro else (r.VALUE_SPACE, f.TYPE_SPACE)
    term = w.term(terms.Imported(tuple([paths.spelled(w, names, space) for space in spaces])))
    w.site(f.REFERENCES, term, names[-1], "::".join(names), tokens[last], f.QUALIFIER)
