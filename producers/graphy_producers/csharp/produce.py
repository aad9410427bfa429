"""One C# file's bytes to its facts."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import (
    calls,
    creation,
    expressions,
    lambdas,
    literals,
    names,
    namespaces,
    patterns,
    queries,
    statements,
    types,
)
from graphy_producers.csharp.conditions import Branches
from graphy_producers.csharp.nodes import KEYWORD_VALUES
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, syntax_problem

# The grammar rejects a variable that is called `async`.
_ASYNC_AS_NAME = re.compile(rb"\basync(?=\s*[)?,;=&|:.!])")
# A web project's files use this namespace without naming it, so their text must tell.
_OF_WEB_PROJECTS = "Microsoft.AspNetCore.Builder"
_MAY_SERVE = re.compile(
    rb"\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group)\b|\bWebApplication\.|Controller(?:Base|Route)?\b"
)


class _Parsed(NamedTuple):
    source: bytes
    root: Node


@cache
def _handlers() -> list[Lower]:
    by_type: dict[str, Lower] = {}
    for module in (
        types,
        names,
        literals,
        calls,
        lambdas,
        creation,
        expressions,
        patterns,
        queries,
        statements,
    ):
        by_type |= module.HANDLERS
    language = grammar("csharp")
    table = handlers(language, by_type)
    for kind in range(language.node_kind_count):
        if (name := language.node_kind_for_id(kind)) in KEYWORD_VALUES:
            table[kind] = by_type[name]
    return table


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    w, root = walk(source_text(data).encode(), path)
    return w, root, w.finish("", syntax_problem(root))


def walk(code: bytes, path: str) -> tuple[Walk, Node]:
    branches = Branches(code)
    source, root = _parsed(branches)
    w = Walk(source.decode(), source, _handlers(), path.rpartition("/")[2])
    w.fallbacks = branches.fallbacks
    w.module(c.ROOT)
    w.module(c.PROJECT)
    if _MAY_SERVE.search(source):
        w.module(_OF_WEB_PROJECTS)
    namespaces.lower_file(w, root)
    w.note_bodies(grammar("csharp"), root)
    return w, root


def _parsed(branches: Branches) -> _Parsed:
    """With every branch of each `#if`, or with one if only that parses."""
    language = grammar("csharp")
    source = branches.flattened(keeps_all=True)
    root = parse(language, source)
    if root.has_error and branches.has_choices:
        single = branches.flattened(keeps_all=False)
        if not (retried := parse(language, single)).has_error:
            return _Parsed(single, retried)
    if root.has_error and (repaired := _ASYNC_AS_NAME.sub(b"_sync", source)) != source:
        # It has the same length, so text is still read from the source.
        root = parse(language, repaired)
    return _Parsed(source, root)
