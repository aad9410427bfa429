"""The types that JSDoc comments declare in JavaScript. They carry types, and make no sites."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.typescript.jsdoc_types import function_type, lower, object_type
from graphy_producers.typescript.walk import Walk

_TAG = re.compile(r"(?<!\S)@(\w+)\s*")
_NAME = re.compile(r"\s*\[?([\w$.]+)")
_COMMENT = re.compile(rb"/\*\*(?:[^*]|\*(?!/))*\*/")
_IMPORT = re.compile(r"""(?:\*\s*as\s+([\w$]+)|\{([^}]*)\}|([\w$]+))\s*from\s*["']([^"']+)""")

_TEMPLATE_NAME = re.compile(r"(?:^|,)\s*\[?([\w$]+)")


class Tag(NamedTuple):
    """`@word {type} text`. The name is the first word of the text."""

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
        w, parameters = self._w, []
        for tag in self._listed:
            if tag.word != "template":
                continue
            names = tag.text.partition("\n")[0].partition(" - ")[0]  # a description may follow
            for name in _TEMPLATE_NAME.findall(names):
                parameter = w.defined(w.anonymous(f.TYPE_PARAMETER, 0, name, lower(w, tag.type)))
                w.bind(f.TYPE_SPACE + name, parameter)
                parameters.append(parameter)
        return tuple(parameters)

    def _types(self, *words: str) -> list[int]:
        return [lower(self._w, tag.type) for tag in self._listed if tag.word in words and tag.type]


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
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        if depth == 0:
            return position + 1
    return 0


def declare_types(w: Walk) -> None:
    """`@typedef`, `@callback` and `@import` name types for the whole file. The first two export."""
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
                binding = w.bind(f.TYPE_SPACE + tag.name, w.defined(key))
                w.scopes[f.TOP][f.TYPE_SPACE + tag.name] = binding.term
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
        return function_type(w, parameters, Tags(w, details).result())
    properties = {
        each.name: lower(w, each.type) for each in details if each.word in ("property", "prop")
    }
    return object_type(w, properties) if properties else lower(w, tag.type)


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
            imported = w.term(f.Member(f.TYPE_SPACE + name, module))
            w.bind(f.TYPE_SPACE + local, imported).is_import = True
