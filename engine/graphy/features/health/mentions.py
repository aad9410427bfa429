"""The reasons, in the repo's text, to think that a definition with no edge to it is used."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy.build import sources
from graphy.build.stored_layout import layout_of
from graphy.query import repo_files
from graphy.store.own import Definition, Own
from graphy_resolvers.binding.layout import OWN

_WORD = re.compile(r"[\w$]+")
# A quoted name, a tag of a template, or a line of an example.
_NAMES_IN_CODE = re.compile(r"""["'`]([\w$.:]+)["'`]|\{[{%]([^}\n]*)|^\s*>>> (.*)""", re.MULTILINE)
_FOR_OUTSIDERS = re.compile(r"deprecat|>>> |@example|@public|code-block::|```", re.IGNORECASE)
# These name what once was, or are made from the code.
_NO_EVIDENCE = re.compile(
    r"(^|/)(change|history|news|release)[^/]*(/|$)|[.-]lock(\.\w+)?$|\.po$", re.IGNORECASE
)
_MOST_TEXT_BYTES = 1_000_000


def is_for_outsiders(own: Own, node: Definition) -> bool:
    """Only what others call is deprecated, or shown with an example."""
    record = layout_of(own.generation).records[node.file]
    lines = sources.lines_of(own.generation.home.root, record) or []
    return bool(_FOR_OUTSIDERS.search("\n".join(lines[node.line - 1 : node.end_line])))


def mentioned(own: Own, names: set[str]) -> set[str]:
    """Those of the names that stand in a string of the code, or in a file that is not code."""
    found: set[str] = set()
    if names:
        for text in _texts(own):
            found |= names.intersection(_WORD.findall(text))
    return found


def _texts(own: Own) -> Iterator[str]:
    for record in layout_of(own.generation).records.values():
        if record.place.origin == OWN:
            code = "\n".join(sources.lines_of(own.generation.home.root, record) or ())
            yield " ".join(map("".join, _NAMES_IN_CODE.findall(code)))
    for prefix, root in own.generation.repos.items():
        for file in repo_files.listed(root):
            if prefix + file not in own.modules and not _NO_EVIDENCE.search(file):
                yield repo_files.text_of(root / file, _MOST_TEXT_BYTES)
