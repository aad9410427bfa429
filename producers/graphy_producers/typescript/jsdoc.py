"""The types that JSDoc comments declare in JavaScript. They carry types, and make no sites."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript.walk import Walk

_TAG = re.compile(r"(?<!\S)@(\w+)\s*")
_NAME = re.compile(r"\s*\[?([\w$.]+)")
_TOKEN = re.compile(r"""\.\.\.|=>|[\w$]+|"[^"]*"|'[^']*'|\S""")
_COMMENT = re.compile(rb"/\*\*(?:[^*]|\*(?!/))*\*/")
_IMPORT = re.compile(r"""(?:\*\s*as\s+([\w$]+)|\{([^}]*)\}|([\w$]+))\s*from\s*["']([^"']+)""")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "<": ">"}
_MAX_TOKENS = 200  # this also bounds the depth of a type


class Tag(NamedTuple):
    word: str
    type: str
    name: str
    text: str


class Tags:
    def __init__(self, w: Walk, listed: list[Tag]) -> None:
        self._w = w
        self._listed = listed

    def declared(self) -> int:
        return next(iter(self._types("type")), f.NO_TERM)

    def result(self) -> int:
        return next(iter(self._types("returns", "return")), f.NO_TERM)

    def bases(self) -> list[int]:
        return [
            self._w.type_of(value) for value in self._types("extends", "augments", "implements")
        ]

    def parameter(self, name: str, position: int) -> int:
        listed = [
            tag
            for tag in self._listed
            if tag.word in ("param", "arg", "argument") and "." not in tag.name
        ]
        named = [tag for tag in listed if tag.name == name]
        if not named and name[:1] in "{[":  # a pattern has no name to match
            named = listed[position : position + 1]
        return lower(self._w, named[0].type) if named else f.NO_TERM

    def type_parameters(self) -> tuple[int, ...]:
        """Binds them in the present scope."""
        w, terms = self._w, []
        for tag in (tag for tag in self._listed if tag.word == "template"):
            for name in re.findall(
                r"(?:^|,)\s*\[?([\w$]+)", tag.text.partition("\n")[0].partition(" - ")[0]
            ):
                terms.append(w.defined(w.anonymous(f.TYPE_PARAMETER, 0, name, lower(w, tag.type))))
                w.bind(f.TYPE_SPACE + name, terms[-1])
        return tuple(terms)

    def _types(self, *words: str) -> list[int]:
        return [
            lower(self._w, tag.type or tag.name)
            for tag in self._listed
            if tag.word in words and tag.type
        ]


def tags(w: Walk, doc: str) -> Tags:
    return Tags(w, _parse(doc) if w.is_javascript and "@" in doc and "@typedef" not in doc else [])


def _parse(doc: str) -> list[Tag]:
    _, *pieces = _TAG.split(doc)
    found = []
    for word, text in zip(pieces[::2], pieces[1::2], strict=True):
        end = _closing(text) if text.startswith("{") and word != "import" else 0
        name = _NAME.match(text, end)
        found.append(
            Tag(word, text[1 : end - 1] if end else "", name[1] if name else "", text[end:].strip())
        )
    return found


def _closing(text: str) -> int:
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return position + 1
    return 0


def declare_types(w: Walk) -> None:
    """`@typedef`, `@callback` and `@import` name types for the whole file, and the first two export them."""
    if not any(word in w.source for word in (b"@typedef", b"@callback", b"@import")):
        return
    definitions: list[tuple[str, Tag, list[Tag]]] = []
    for comment in _COMMENT.finditer(w.source):
        details: list[Tag] = []
        for tag in _parse(w.comment_before(comment.end())):
            if tag.word == "import":
                _import(w, tag.text)
            elif tag.word in ("typedef", "callback") and tag.name:
                key = w.anonymous(f.ALIAS, 0, tag.name)
                w.scopes[f.TOP][f.TYPE_SPACE + tag.name] = w.bind(
                    f.TYPE_SPACE + tag.name, w.defined(key)
                ).term
                details = [each for each in details if each.word == "template"]
                definitions.append((key, tag, details))
            else:
                details.append(tag)
    for key, tag, details in definitions:
        with w.inside():
            own = Tags(w, details).type_parameters()
            w.amend(key, type_parameters=own, value=w.type_of(_defined_type(w, tag, details)))


def _defined_type(w: Walk, tag: Tag, details: list[Tag]) -> int:
    if tag.word == "callback":
        parameters = [lower(w, each.type) for each in details if each.word == "param"]
        return _function(w, parameters, Tags(w, details).result())
    properties = {
        each.name: lower(w, each.type) for each in details if each.word in ("property", "prop")
    }
    return _object(w, properties) if properties else lower(w, tag.type)


def _import(w: Walk, text: str) -> None:
    if found := _IMPORT.match(text):
        whole, listed, default, specifier = found.groups()
        module = w.module(specifier)
        if whole:
            w.bind(f.QUALIFIER_SPACE + whole, module).is_import = True
        names = [("default", default)] if default else []
        names += [
            (words[0], words[-1]) for item in (listed or "").split(",") if (words := item.split())
        ]
        for name, local in names:
            w.bind(
                f.TYPE_SPACE + local, w.term(f.Member(f.TYPE_SPACE + name, module))
            ).is_import = True


def _function(w: Walk, parameters: list[int], result: int) -> int:
    key = w.anonymous(f.FUNCTION)
    declared = tuple(
        [
            f.Parameter(str(position), f.POSITIONAL, term, is_optional=True)
            for position, term in enumerate(parameters)
        ]
    )
    w.amend(key, signatures=(f.Signature(declared, result),))
    return w.defined(key)


def _object(w: Walk, properties: dict[str, int]) -> int:
    key = w.anonymous(f.CLASS, f.CAPTURES | f.STRUCTURAL)
    for name, value in properties.items():
        w.entries(key)[name] = w.defined(w.anonymous(f.VARIABLE, t.MAY_BE_ABSENT, name, value))
    return w.instance(key)


def lower(w: Walk, text: str) -> int:
    tokens = _TOKEN.findall(text)
    return _Reader(w, tokens).union() if 0 < len(tokens) <= _MAX_TOKENS else f.NO_TERM


class _Reader:
    """Reads as much of a type as it understands. Each step takes a token, so it ends on any text."""

    def __init__(self, w: Walk, tokens: list[str]) -> None:
        self.w = w
        self.pending = tokens[::-1]

    def take(self, *wanted: str) -> str:
        return (
            self.pending.pop()
            if self.pending and (not wanted or self.pending[-1] in wanted)
            else ""
        )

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
                value = w.special(t.INTERSECTION, None, value, self._primary())
            elif token == "[":
                keys = [key for _, key in self._items("]")]
                value = (
                    w.special(t.LOOKUP, None, value, keys[0])
                    if keys
                    else w.term(f.Builtin("Array", (value,)))
                )
        return w.term(f.Builtin("Array", (value,))) if is_rest else value

    def _items(self, closer: str) -> list[tuple[str, int]]:
        """Types up to the closing bracket, each with the label that it has in `label: Type`."""
        items = []
        while self.pending and not self.take(closer):
            label = ""
            if self.pending[-2:-1] == [":"] or self.pending[-3:-1] == [":", "?"]:
                label, _, _ = self.take(), self.take("?"), self.take(":")
            items.append((label, self.union()))
            self.take(",", ";")
        return items

    def _primary(self) -> int:
        w, token = self.w, self.take()
        if token == "function" and self.take("("):
            parameters = [value for _, value in self._items(")")]
            return _function(w, parameters, self.union() if self.take(":") else f.NO_TERM)
        if token in _CLOSERS:
            items = self._items(_CLOSERS[token])
            values = [value for _, value in items]
            if token == "(":
                return _function(w, values, self.union()) if self.take("=>") else w.join(values)
            return _object(w, dict(items)) if token == "{" else w.term(f.Tuple(tuple(values)))
        if token[:1] in ("'", '"'):
            return w.term(f.Literal(token[1:-1]))
        if token == "typeof":
            return w.special(t.QUERY, None, self._name(self.take(), t.VALUE_SPACE))
        if token == "this":
            return w.receiver.term
        if predefined := w.predefined(token):
            return predefined
        if not token.replace("$", "_").isidentifier() or token in (
            "any",
            "unknown",
            "object",
            "Function",
        ):
            return f.NO_TERM
        named = self._name(token, f.TYPE_SPACE)
        arguments = [value for _, value in self._items(">")] if self.take("<") else []
        if token == "Object":
            return (
                w.term(f.Builtin("Record", tuple(arguments))) if len(arguments) == 2 else f.NO_TERM
            )
        return w.special(t.NAMED_TYPE, None, named, *arguments)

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
                return w.special(t.REQUIRED, space, module)
            # A constructor function and a required class are values, and types as well.
            return w.lookup(
                first,
                space if w.scope.find(space + first) or not w.scope.find(first) else t.VALUE_SPACE,
            )
        between = space and f.QUALIFIER_SPACE
        term = module or w.lookup(
            first, between if w.scope.find(between + first) else t.VALUE_SPACE
        )
        for name in names[:-1]:
            term = w.term(f.Member(between + name, term))
        return w.term(f.Member(space + names[-1], term))
