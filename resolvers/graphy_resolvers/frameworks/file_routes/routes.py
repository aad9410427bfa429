"""Each file's routes, with the layouts, loaders and middleware that run for them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Position, Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.file_routes import paths, places
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
)
from graphy_resolvers.frameworks.written.code import Written
from graphy_resolvers.kits.folders import upward

_VERBS = {verb.upper(): verb.upper() for verb in VERBS} | {
    "ALL": ANY_METHOD,
    "fallback": ANY_METHOD,
}
# By framework: the files beside or above a page that it is made of, and their exports that run.
_AROUND_PAGES: dict[str, dict[str, tuple[str, ...]]] = {
    "nextjs": {"layout": ("default", "generateMetadata"), "template": ("default",)},
    "sveltekit": dict.fromkeys(("+layout", "+layout.server"), ("default", "load")),
}
_BESIDE_PAGES = {"sveltekit": dict.fromkeys(("+page", "+page.server"), ("load",))}
_IN_PAGES = ("generateMetadata", "getServerSideProps", "getStaticProps", "getStaticPaths")
_MIDDLEWARE = re.compile(
    r"(src/)?(middleware|proxy|hooks\.server|server/middleware/[^/]+)(/index)?\.[cm]?[jt]s"
)
_OF_MIDDLEWARE = ("default", "middleware", "proxy", "handle", "onRequest")


class _Project:
    def __init__(self, package: str, files: Mapping[str, SourceFile]) -> None:
        """`files` are by their paths in the project."""
        self._package, self._files = package, files
        self._by_stem: dict[str, list[SourceFile]] = {}
        for path, file in files.items():
            self._by_stem.setdefault(posixpath.splitext(path)[0], []).append(file)
        middleware = [file for path, file in files.items() if _MIDDLEWARE.fullmatch(path)]
        # Which paths it runs for is up to its own code or settings.
        self._middleware = [e._replace(is_sure=False) for e in _steps(middleware, _OF_MIDDLEWARE)]

    def routes(self) -> Iterator[Route]:
        conventions = [each for each in paths.CONVENTIONS if each.package == self._package]
        for path, file in self._files.items():
            for convention in conventions:
                if match := convention.files.fullmatch(path):
                    yield from self._routes_of(file, convention, match)
                    break

    def _routes_of(
        self, file: SourceFile, convention: paths.Convention, match: re.Match[str]
    ) -> Iterator[Route]:
        pattern = paths.pattern_of(convention, match["path"])
        beside = [
            each.unit.key for each in self._by_stem.get(f"{posixpath.dirname(match[0])}/+page", [])
        ]
        is_loader = convention.handler == "load" and any(key.endswith(".svelte") for key in beside)
        if not pattern or is_loader or file.unit.place.is_test:
            return
        verb = (
            "GET" if convention.is_page else (match.groupdict().get("verb") or ANY_METHOD).upper()
        )
        exports = _VERBS if convention.by_verb else {convention.handler: verb}
        steps = list(self._middleware)
        if convention.is_page:
            steps += self._steps_of_page(file, convention.framework, match[0])
        for name, method in exports.items():
            if handler := _exported(file, name):
                is_here = isinstance(handler[0], (v.Function, v.Variable, v.Class))
                yield Route(
                    framework=convention.framework,
                    method=method,
                    pattern=pattern,
                    name="",
                    home=file.unit,
                    at=Position(_line_of(file, handler)),
                    handler=handler if is_here else v.NOTHING,
                    steps=tuple(steps),
                    service=file.unit.key.removesuffix(match[0]),
                    is_page=convention.is_page,
                )

    def _steps_of_page(self, page: SourceFile, framework: str, path: str) -> Iterator[Step]:
        folder = posixpath.dirname(path)
        for above in reversed(list(upward(folder))):
            for stem, names in _AROUND_PAGES.get(framework, {}).items():
                yield from _steps(self._by_stem.get(f"{above}/{stem}", []), names)
        for stem, names in _BESIDE_PAGES.get(framework, {}).items():
            yield from _steps(self._by_stem.get(f"{folder}/{stem}", []), names)
        yield from _steps([page], _IN_PAGES)


def _exported(file: SourceFile, name: str) -> v.Value:
    written = Written.exported_by(file, name)
    return written.denoted if written else v.NOTHING


def _steps(files: list[SourceFile], names: tuple[str, ...]) -> list[Step]:
    return [Step(value) for file in files for name in names if (value := _exported(file, name))]


def _line_of(file: SourceFile, handler: v.Value) -> int:
    named = [e.definition for e in handler if isinstance(e, (v.Function, v.Variable, v.Class))]
    spans = [file.span(each.key) for each in named if each.unit is file.unit]
    return next((span.line for span in spans if span), 1)


def of_repo(asker: SourceFile) -> list[Route]:
    projects: dict[tuple[str, str], dict[str, SourceFile]] = {}
    for file in asker.files(asker.ev.holder_keys(places.SCOPE, asker.unit.place.member)):
        package, _, path = file.unit.place.served_as.partition(" ")
        projects.setdefault((package, file.unit.key.removesuffix(path)), {})[path] = file
    return [
        route
        for (package, _), files in projects.items()
        for route in _Project(package, files).routes()
    ]


RULES = Rules(routes=(of_repo,))
