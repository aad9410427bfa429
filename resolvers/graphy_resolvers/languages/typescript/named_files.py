"""The files that a URL, a glob or webpack's `require.context` names."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from graphy_producers import typescript as t
from graphy_resolvers.kits import globs, regexes
from graphy_resolvers.languages.typescript import suffixes
from graphy_resolvers.languages.typescript.resolution import Importer, Resolver

_AFTER_ANY_NAME = chr(0x10FFFF)


def named_files(
    resolver: Resolver, importer: Importer, specifier: str, files: Sequence[str]
) -> list[str]:
    """`files` are the repo's, sorted. The producer's `FILE` describes the specifiers."""
    _, *pieces = specifier.split("\t")
    if specifier.startswith(t.FILE):
        path = resolver.resolve(importer, pieces[0])
        return [path] if path else []
    if specifier.startswith(t.CONTEXT):
        return _in_context(resolver.pattern_in_repo(importer, pieces[0]), pieces[-1], files)
    found: set[str] = set()
    left_out: set[str] = set()
    for written in pieces:
        matching = _matching(resolver.pattern_in_repo(importer, written.removeprefix("!")), files)
        (left_out if written.startswith("!") else found).update(matching)
    return sorted(found - left_out)


def _matching(pattern: str | None, files: Sequence[str]) -> list[str]:
    if pattern is None:
        return []
    start = globs.fixed_start(pattern)
    near = files[bisect_left(files, start) : bisect_left(files, start + _AFTER_ANY_NAME)]
    matching = [path for path in near if globs.matches(pattern, path, globs.Syntax.SHELL)]
    return [path for path in matching if not suffixes.is_declaration(path)]


def _in_context(pattern: str | None, expression: str, files: Sequence[str]) -> list[str]:
    """The expression is tried on each path as it reads from the folder: `./forms/input.js`."""
    test = regexes.compiled(expression)
    if pattern is None or not test:
        return []
    depth = pattern.count("/")
    return [
        path
        for path in _matching(pattern, files)
        if test.search("/".join([".", *path.split("/")[depth:]]))
    ]
