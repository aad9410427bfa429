"""The languages that graphy reads. Each one's code loads only when one of its files is met."""

from __future__ import annotations

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from graphy_producers.facts import Facts
    from graphy_resolvers.binding.layout import Locator, Request
    from graphy_resolvers.binding.semantics import Semantics


class Family(NamedTuple):
    """Languages that import one another, and so share a producer, a locator and rules."""

    name: str  # of its folder among the producers and the resolvers
    languages: dict[str, str]  # by suffix
    manifests: tuple[str, ...]  # patterns for the names of its project files
    prelude_suffix: str  # empty if it has no prelude
    installs_for_each_repo: bool = False  # so each member of a tenant needs a locator of its own
    is_schema: bool = False  # its files are statements about objects that they share, and are read without a syntax tree


def in_any_case(pattern: str) -> str:
    """`*.cs` becomes `*.[cC][sS]`."""
    return "".join(f"[{each}{each.upper()}]" if each.isalpha() else each for each in pattern)


FAMILIES = (
    Family("sql", {".sql": "sql"}, (), "", is_schema=True),
    Family(
        "python",
        {".py": "python", ".pyi": "python"},
        ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements*.txt"),
        ".pyi",
        installs_for_each_repo=True,
    ),
    Family(
        "typescript",
        dict.fromkeys((".ts", ".tsx", ".mts", ".cts"), "typescript")
        | dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
        ("package.json", "tsconfig*.json", "jsconfig*.json", "pnpm-workspace.yaml", "lerna.json"),
        ".d.ts",
        installs_for_each_repo=True,
    ),
    Family(
        "csharp",
        {".cs": "csharp"},
        (in_any_case("*.csproj"), in_any_case("*.projitems")),
        ".cs",
    ),
    Family("java", {".java": "java"}, ("pom.xml", "*.gradle", "*.gradle.kts"), ".java"),
    Family("go", {".go": "go"}, ("go.mod", "go.work"), ".go"),
    Family("rust", {".rs": "rust"}, ("Cargo.toml",), ".rs"),
)
# The verbs that guess, or that judge a design, must know how these differ.
COMPILED = frozenset(
    {"csharp", "go", "java", "rust"}
)  # a file may use another without importing it

BY_SUFFIX = {suffix: family for family in FAMILIES for suffix in family.languages}
BY_LANGUAGE = {language: family for family in FAMILIES for language in family.languages.values()}
# Databases and MSBuild take `SCHEMA.SQL` and `A.CS`. The others pass over `A.PY` and `A.GO`.
_READ_IN_ANY_CASE = frozenset({".sql", ".cs"})
SOURCE_PATTERNS = [f"*{suffix}" for suffix in BY_SUFFIX]
SOURCE_PATTERNS += [in_any_case(f"*{suffix}") for suffix in sorted(_READ_IN_ANY_CASE)]

# Source code that graphy does not read yet. It is counted, so that its absence is never a surprise.
_OTHER_LANGUAGES = {
    "C": ".c .h", "C++": ".cc .cpp .cxx .hpp .hh", "Cython": ".pyx .pxd", "Dart": ".dart",
    "Elixir": ".ex .exs", "Fortran": ".f .f90", "Haskell": ".hs",
    "Julia": ".jl", "Jupyter": ".ipynb", "Kotlin": ".kt .kts", "Lua": ".lua",
    "Objective-C": ".m .mm", "Perl": ".pl .pm", "PHP": ".php", "R": ".r", "Ruby": ".rb",
    "Scala": ".scala", "shell": ".sh .bash", "SQL": ".sql", "Svelte": ".svelte", "Swift": ".swift",
    "Vue": ".vue", "Zig": ".zig",
}  # fmt: skip
UNREAD = {
    s: name
    for name, suffixes in _OTHER_LANGUAGES.items()
    for s in suffixes.split()
    if s not in BY_SUFFIX
}
UNREAD |= {s.upper(): f"{s.upper()} (not {s})" for s in BY_SUFFIX if s not in _READ_IN_ANY_CASE}


def suffix_of(path: str) -> str:
    """As `BY_SUFFIX` or `UNREAD` spells it."""
    suffix = path[path.rfind(".") :]
    if suffix in BY_SUFFIX:
        return suffix
    return suffix.upper() if suffix.upper() in UNREAD else suffix.lower()


def language_of(path: str) -> str | None:
    family = BY_SUFFIX.get(suffix := suffix_of(path))
    return family.languages[suffix] if family else None


def family_of(language: str) -> str:
    return BY_LANGUAGE[language].name


@cache
def producer(language: str) -> Callable[[bytes, str], Facts]:
    return cast(
        "Callable[[bytes, str], Facts]",
        import_module(f"graphy_producers.{family_of(language)}.produce").produce,
    )


@cache
def semantics(language: str) -> type[Semantics]:
    module = import_module(f"graphy_resolvers.languages.{family_of(language)}.semantics")
    return cast("type[Semantics]", module.SEMANTICS)


def locator(family: Family, request: Request) -> Locator:
    return cast(
        "Locator",
        import_module(f"graphy_resolvers.languages.{family.name}.locator").Locator(request),
    )


def prelude_path(family: Family) -> str:
    return (
        Path(import_module(f"graphy_resolvers.languages.{family.name}").__file__ or "")
        .with_name("prelude.txt")
        .as_posix()
    )


def is_manifest(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for family in FAMILIES for pattern in family.manifests)
