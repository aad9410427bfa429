"""What a file's path means to each framework: `app/(shop)/carts/[id]/route.ts` is `/carts/{id}`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_resolvers.binding.url_shapes import Parameter, Pattern
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
)

_PARAMETER = re.compile(r"\[(?P<optional>\[)?(?P<rest>\.\.\.)?(?P<name>[\w-]*)(?:=\w+)?\]\]?")
_VERB = "|".join(VERBS)


class Convention(NamedTuple):
    package: str
    framework: str
    files: re.Pattern[str]  # its group `path` is the route's
    is_page: bool = False
    by_verb: bool = False  # it exports a function for each method, and not a default
    handler: str = "default"  # the export that serves it


def _files(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


# The first that fits a file counts.
CONVENTIONS = (
    Convention(
        "next", "nextjs", _files(r"(src/)?app/(?P<path>(.*/)?)route\.[jt]sx?"), by_verb=True
    ),
    Convention("next", "nextjs", _files(r"(src/)?app/(?P<path>(.*/)?)page\.[jt]sx?"), is_page=True),
    Convention("next", "nextjs", _files(r"(src/)?pages/(?P<path>api/.*?)(/index)?\.[jt]sx?")),
    Convention(
        "next",
        "nextjs",
        _files(r"(src/)?pages/(?P<path>(?!_).*?)(\bindex)?\.[jt]sx?"),
        is_page=True,
    ),
    Convention(
        "nuxt",
        "nuxt",
        _files(
            rf"""(src/)?server/(routes/|(?=api/))(?P<path>.*?)(\bindex)?
            (\.(?P<verb>{_VERB}))?(\.(dev|prod))?\.[cm]?[jt]s"""
        ),
    ),
    Convention(
        "nuxt", "nuxt", _files(r"(app/|src/)?pages/(?P<path>.*?)(\bindex)?\.vue"), is_page=True
    ),
    Convention(
        "@sveltejs/kit",
        "sveltekit",
        _files(r"src/routes/(?P<path>(.*/)?)\+server\.[jt]s"),
        by_verb=True,
    ),
    Convention(
        "@sveltejs/kit",
        "sveltekit",
        _files(r"src/routes/(?P<path>(.*/)?)\+page(@.*)?\.svelte"),
        is_page=True,
    ),
    Convention(
        "@sveltejs/kit",
        "sveltekit",
        _files(r"src/routes/(?P<path>(.*/)?)\+page(\.server)?\.[jt]s"),
        is_page=True,
        handler="load",
    ),
    Convention("astro", "astro", _files(r"src/pages/(?P<path>.*?)(\bindex)?\.astro"), is_page=True),
    Convention("astro", "astro", _files(r"src/pages/(?P<path>.*?)(\bindex)?\.[jt]s"), by_verb=True),
)


def pattern_of(convention: Convention, path: str) -> Pattern | None:
    """None for a file that its framework does not serve by itself."""
    framework = convention.framework
    parts: list[str | Parameter] = []
    for name in filter(None, path.split("/")):
        if framework in ("nextjs", "astro") and name.startswith(("_", "(.", "@")):
            return None  # a private folder, or a part of another page
        if framework == "nuxt" and convention.is_page and name.startswith("_"):
            name = f"[{name[1:] or '...'}]"  # as Nuxt 2 writes a parameter
        if not (name.startswith("(") and name.endswith(")")):
            parts += ["/", *_parts(framework, name)]
    return Pattern(tuple(parts))


def _parts(framework: str, name: str) -> Iterator[str | Parameter]:
    start = 0
    for match in _PARAMETER.finditer(name):
        yield name[start : match.start()]
        start, is_rest = match.end(), bool(match["rest"])
        is_optional = bool(match["optional"]) or (is_rest and framework != "nextjs")
        yield Parameter(match["name"] or "path", ".*" if is_rest else "[^/]+", is_rest, is_optional)
    yield name[start:]
