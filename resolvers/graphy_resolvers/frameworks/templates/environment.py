"""What the repo gives all of its templates: filters, tags, globals and context processors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.jinja import CONTEXT, FILTER, LOADED, TAG
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.django import places, querysets, settings
from graphy_resolvers.frameworks.flask import rules as flask
from graphy_resolvers.frameworks.written import classes, follow, names, strings
from graphy_resolvers.frameworks.written.code import (
    Written,
    WrittenCall,
    calls_named,
    index_of,
)
from graphy_resolvers.languages.python.templates import DJANGO
from graphy_resolvers.plugins.names import Names

_LIBRARY = Names.exported("django", "Library.*")
_SCOPES_OF_LIBRARY = {
    "filter": FILTER,
    **dict.fromkeys(("simple_tag", "simple_block_tag", "inclusion_tag", "tag"), TAG),
}
_SCOPES_OF_FLASK = {
    f"{prefix}template_{kind}": scope
    for prefix in ("", "app_", "add_", "add_app_")
    for kind, scope in (("filter", FILTER), ("global", CONTEXT))
}
_SCOPES_OF_JINJA = {"filters": FILTER, "globals": CONTEXT}
_PROCESSORS = ("@context_processor", "@app_context_processor")


class _Entry(NamedTuple):
    scope: str
    name: str
    value: Value


def _spellings(methods: dict[str, str]) -> list[str]:
    return [*methods, *(f"@{name}" for name in methods)]


def filter_named(template: SourceFile, name: str) -> Value:
    return _registered(template, FILTER, name)


def tag_named(template: SourceFile, name: str) -> Value:
    return _registered(template, TAG, name)


def _registered(template: SourceFile, scope: str, name: str) -> Value:
    if template.unit.place.language != DJANGO:
        return template.shared(_of_jinja, {}).get((scope, name), v.NOTHING)
    loaded = template.ev.names(template.unit, LOADED)
    libraries = [each for one in loaded for each in places.files(template, places.TAGS + one)]
    entries: list[_Entry] = []
    for library in libraries:
        registered: list[_Entry] = library.remembered(_of_library, [], _of_library, library)
        entries += registered
    return v.union([e.value for e in entries if (e.scope, e.name) == (scope, name)])


def _of_library(library: SourceFile) -> list[_Entry]:
    calls = calls_named(library, _spellings(_SCOPES_OF_LIBRARY))
    return [_entry(_SCOPES_OF_LIBRARY[c.name], c) for c in calls if c.is_of(_LIBRARY)]


def _entry(scope: str, call: WrittenCall) -> _Entry:
    """A function is registered under the string that is given, or else under its own name."""
    given = [*call.positional, *call.keywords]
    functions = [a for e in given for a in e.denoted if isinstance(a, (v.Function, v.Class))]
    function = call.decorated or tuple(functions[:1])
    own_name = "".join(
        a.definition.fact.name for a in function if isinstance(a, (v.Function, v.Class))
    )
    first_string = next((each for each in call.positional if each.expression.text), None)
    named = call.argument(None, "name") or (first_string if call.name != "inclusion_tag" else None)
    return _Entry(scope, strings.first(named, default=own_name), function)


def _of_jinja(file: SourceFile) -> dict[tuple[str, str], Value]:
    frameworks = ("flask", "fastapi", "template-engines")
    keys = [key for each in frameworks for key in file.importer_keys(each)]
    found: dict[tuple[str, str], Value] = {}
    for home in file.files(dict.fromkeys(keys), with_tests=False):
        for scope, name, value in (*_by_flask(home), *_put_in_environment(home)):
            found[scope, name] = v.union([found.get((scope, name), v.NOTHING), value])
    return found


def _by_flask(home: SourceFile) -> Iterator[_Entry]:
    for call in calls_named(home, _spellings(_SCOPES_OF_FLASK)):
        yield _entry(_SCOPES_OF_FLASK[call.name], call)
    for call in calls_named(home, _PROCESSORS):
        yield from _returned_by(home, call.decorated)


def _put_in_environment(home: SourceFile) -> Iterator[_Entry]:
    """As by `env.filters["money"] = money` and `env.globals.update(now=now)`."""
    if not home.ev.uses(home.unit, _SCOPES_OF_JINJA):
        return
    home.ev.positions(home.unit)
    for (scope, target), assignments in index_of(home, f.TOP).assignments.items():
        if table := _SCOPES_OF_JINJA.get(target.rpartition(".")[2] if "." in target else ""):
            entered = [each.value for each in assignments if each.effect is f.Effect.ENTER]
            yield from (_named(table, Written(home, scope, each)) for each in entered)
    for call in calls_named(home, ("update",)):
        if table := _SCOPES_OF_JINJA.get(call.site.text.removesuffix(".update").rpartition(".")[2]):
            listed = [each for given in call.positional for each in follow.read_items(given)]
            yield from (_named(table, each) for each in (*listed, *call.keywords))


def _named(scope: str, written: Written) -> _Entry:
    """A use of a global is a use of the variable or function that was put there."""
    return _Entry(scope, written.keyword, written.denoted)


def _returned_by(file: SourceFile, processors: Value) -> Iterator[_Entry]:
    for function in [atom.definition for atom in processors if isinstance(atom, v.Function)]:
        for returned in names.returned_by(function, None, file):
            yield from (_Entry(CONTEXT, e.keyword, e.value) for e in follow.read_items(returned))


def context_processors(file: SourceFile) -> Value:
    """The repo's own, among those that Django's settings list."""
    return file.shared(_context_processors, v.NOTHING)


def _context_processors(file: SourceFile) -> Value:
    found = [
        engine for each in settings.written(file, "TEMPLATES") for engine in follow.read_items(each)
    ]
    for key in ("OPTIONS", "context_processors"):
        found = [
            entry for each in found for entry in follow.read_items(each) if entry.keyword == key
        ]
    return v.union([step.target for listed in found for step in settings.listed_code(listed)])


def _of_django(file: SourceFile) -> dict[str, Value]:
    given = {each.name: each.value for each in _returned_by(file, context_processors(file))}
    request = classes.library_object(file, "django.http.HttpRequest")
    return {"request": request, "user": querysets.user_object(file) or v.NOTHING} | given


def global_value(template: SourceFile, name: str) -> Value:
    if template.unit.place.language == DJANGO:
        return template.shared(_of_django, {}).get(name, v.NOTHING)
    if template.uses_framework("flask") and name in ("g", "current_user"):
        return flask.GLOBALS if name == "g" else flask.current_user(template)
    return template.shared(_of_jinja, {}).get((CONTEXT, name), v.NOTHING)
