"""Which of the repo's files are templates that its Python code renders, and who names each.

A `templates` folder may as well be Helm's or Spring's. So its files are read only in a repo that
imports a package which renders Django's or Jinja's templates.
"""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from typing import Final

from graphy_producers.python import NAMES_TEMPLATE
from graphy_resolvers.binding.layout import Module, Request, Source
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.own import OwnModules

JINJA: Final = "jinja"
DJANGO: Final = "django-template"
ALL: Final = "python:<templates>"  # the key of a module that has them all as its files
FOLDERS: Final = ("templates", "jinja2")

_USERS_OF_JINJA = frozenset(
    {"aiohttp_jinja2", "fastapi", "flask", "jinja2", "litestar", "quart", "starlette"}
)
_SUFFIXES = (".jinja", ".jinja2", ".j2", ".djhtml")
_OF_OTHER_TOOLS = (".yaml", ".yml", ".tpl", ".hbs", ".mustache", ".ejs", ".mako", ".css", ".json")


def key_of(path: str) -> str:
    """Of the module that one template is."""
    return f"python:<template {path}>"


def key_of_namers(last_part: str) -> str:
    """Of a module whose files are those that spell a name which ends so."""
    return f"python:<namers of {last_part}>"


def add(
    request: Request,
    own: OwnModules,
    imported: Collection[str],
    declared: Mapping[str, tuple[str, ...]],
    modules: trees.Modules,
) -> list[Source]:
    """`imported` has the packages that the repo imports, and `declared` is of its Python files."""
    has_django = "django" in imported
    if not request.templates or not (has_django or not _USERS_OF_JINJA.isdisjoint(imported)):
        return []
    namers = _namers(declared)
    sources = [
        _in_its_language(own.template(path), has_django)
        for path in request.templates
        if _is_rendered(path, namers)
    ]
    if not sources:
        return []
    modules[ALL] = Module(ALL, tuple([each.key for each in sources]), {})
    for source in sources:
        modules[key_of(source.key)] = Module(source.place.dotted, (source.key,), {})
    for last_part, files in _namers({**declared, **request.declared(sources)}).items():
        modules[key_of_namers(last_part)] = Module(last_part, tuple(files), {})
    return sources


def _namers(declared: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, entries in sorted(declared.items()):
        for entry in entries:
            if entry.startswith(NAMES_TEMPLATE):
                found.setdefault(entry.removeprefix(NAMES_TEMPLATE), []).append(path)
    return found


def _is_rendered(path: str, namers: Mapping[str, list[str]]) -> bool:
    """Outside the usual folders, it must be named by code that lies around it."""
    if path.endswith(_SUFFIXES):
        return True
    if not set(FOLDERS).isdisjoint(path.split("/")[:-1]):
        return posixpath.basename(path) in namers or not path.endswith(_OF_OTHER_TOOLS)
    top, _, _ = path.rpartition("/")[0].partition("/")
    named_by = namers.get(posixpath.basename(path), ())
    return any("/" not in namer or namer.startswith(f"{top}/") for namer in named_by)


def _in_its_language(source: Source, has_django: bool) -> Source:
    path = source.path
    is_jinja = not has_django or "/jinja2/" in f"/{path}" or path.endswith(_SUFFIXES[:-1])
    return source._replace(place=source.place._replace(language=JINJA if is_jinja else DJANGO))
