"""Lowers the text of a JSDoc type, such as the `Cart[] | null` of `@type {Cart[] | null}`."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript import terms
from graphy_producers.typescript.walk import Walk

_TOKEN = re.compile(r"""\.\.\.|=>|[\w$]+|"[^"]*"|'[^']*'|\S""")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "<": ">"}
_MAX_TOKENS = 200  # this also bounds the depth of a type
_UNINFORMATIVE = frozenset({"any", "unknown", "object", "Function"})


class _Item(NamedTuple):
    label: str  # of `label: Type`
    value: int


def lower(w: Walk, text: str) -> int:
    tokens = _TOKEN.findall(text)
    return _Reader(w, tokens).union() if 0 < len(tokens) <= _MAX_TOKENS else f.NO_TERM


def function_type(w: Walk, parameters: list[int], result: int) -> int:
    key = w.anonymous(f.FUNCTION)
    declared = tuple(
        [
            f.Parameter(str(position), f.POSITIONAL, term, is_optional=True)
            for position, term in enumerate(parameters)
        ]
    )
    w.amend(key, signatures=(f.Signature(declared, result),))
    return w.defined(key)


def object_type(w: Walk, properties: dict[str, int]) -> int:
    key = w.anonymous(f.CLASS, f.CAPTURES | f.STRUCTURAL)
    for name, value in properties.items():
        w.entries(key)[name] = w.defined(w.anonymous(f.VARIABLE, t.MAY_BE_ABSENT, name, value))
    return w.instance(key)


class _Reader:
    """Reads as much of a type as it understands. Each step takes a token, so it always ends."""

    def __init__(self, w: Walk, tokens: list[str]) -> None:
        self.w = w
        self.pending = tokens[::-1]  # the next is the last

    def take(self, *wanted: str) -> str:
        """Takes the next token, if it is one of these or none are given."""
        if self.pending and (not wanted or self.pending[-1] in wanted):
            return self.pending.pop()
        return ""

    def union(self) -> int:
        arms = [self._postfixed()]
        while self.take("|"):
            arms.append(self._postfixed())
        return self.w.join(arms)

    def _postfixed(self) -> int:
        w = self.w
        is_rest = self.take("?", "!", "...", "readonly") == "..."
        value = self._primary()
        while token := self.take("[", "=", "?", "!", "&"):
            if token == "&":
                value = w.term(terms.Intersection((value, self._primary())))
            elif token == "[":
                keys = self._values("]")
                value = w.term(
                    terms.Lookup(value, keys[0]) if keys else f.Builtin("Array", (value,))
                )
        return w.term(f.Builtin("Array", (value,))) if is_rest else value

    def _items(self, closer: str) -> list[_Item]:
        """The types up to the closing bracket."""
        items = []
        while self.pending and not self.take(closer):
            label = ""
            if self.pending[-2:-1] == [":"] or self.pending[-3:-1] == [":", "?"]:
                label = self.take()
                self.take("?")
                self.take(":")
            items.append(_Item(label, self.union()))
            self.take(",", ";")
        return items

    def _values(self, closer: str) -> list[int]:
        return [item.value for item in self._items(closer)]

    def _primary(self) -> int:
        w, token = self.w, self.take()
        if token == "function" and self.take("("):
            parameters = self._values(")")
            return function_type(w, parameters, self.union() if self.take(":") else f.NO_TERM)
        if token in _CLOSERS:
            items = self._items(_CLOSERS[token])
            values = [item.value for item in items]
            if token == "(":
                return function_type(w, values, self.union()) if self.take("=>") else w.join(values)
            return object_type(w, dict(items)) if token == "{" else w.term(f.Tuple(tuple(values)))
        if token[:1] in ("'", '"'):
            return w.term(f.Literal(token[1:-1]))
        if token == "typeof":
            return w.term(terms.TypeQuery(self._name(self.take(), t.VALUE_SPACE)))
        if token == "this":
            return w.receiver.term
        if predefined := w.predefined(token):
            return predefined
        if not token.replace("$", "_").isidentifier() or token in _UNINFORMATIVE:
            return f.NO_TERM
        named = self._name(token, f.TYPE_SPACE)
        arguments = self._values(">") if self.take("<") else []
        if token == "Object":
            return (
                w.term(f.Builtin("Record", tuple(arguments))) if len(arguments) == 2 else f.NO_TERM
            )
        return w.term(terms.NamedType(named, tuple(arguments)))

    def _name(self, first: str, space: str) -> int:
        w, module = self.w, f.NO_TERM
        if first == "import" and self.take("("):
            module = w.module(self.take().strip("'\""))
            self.take(")")
        names = []
        while self.take(".") and self.pending[-1:] != ["<"]:
            names.append(self.take())
        if not names:
            if module:
                return w.term(terms.Required(module, space))
            # A constructor function and a required class are values, and types as well.
            is_only_value = not w.scope.find(space + first) and w.scope.find(first)
            return w.lookup(first, t.VALUE_SPACE if is_only_value else space)
        between = t.qualifier_space(space)
        term = module or w.lookup(
            first, between if w.scope.find(between + first) else t.VALUE_SPACE
        )
        for name in names[:-1]:
            term = w.term(f.Member(between + name, term))
        return w.term(f.Member(space + names[-1], term))
