"""`settings.X`, and the code that the settings name by its dotted path."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import modules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import SETTING
from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.frameworks.django import places
from graphy_resolvers.frameworks.written import classes, follow, paths, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names

OBJECT = Names("django.conf.settings", "django.conf.LazySettings")
OVERRIDING = Names.exported("django", "override_settings", "SimpleTestCase.settings") | Names(
    "django.test.*TestCase.settings"
)
_TELLING = ("INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE", "DATABASES", "SECRET_KEY")
_DOTTED_PATH = re.compile(r"\w+(\.\w+)+")


def _modules(file: SourceFile) -> list[SourceFile]:
    """Those of tests count only if the repo has no others."""
    found = [each for each in places.files(file, places.SETTINGS) if _is_settings(each)]
    return [each for each in found if not each.unit.place.is_test] or found


def _is_settings(file: SourceFile) -> bool:
    return any(_defined_in(file, name) for name in _TELLING)


def _defined_in(file: SourceFile, name: str) -> Value:
    found = modules.name_in_file(file.ev, file.unit, name)
    return tuple([atom for atom in found if isinstance(atom, v.Variable)])


def variables(file: SourceFile, name: str) -> Value:
    """Of that name, in each of the repo's modules of settings."""
    return v.union([_defined_in(each, name) for each in file.shared(_modules, [])])


def written(file: SourceFile, name: str) -> list[Written]:
    by_id = {
        a.definition.id: a.definition for a in variables(file, name) if isinstance(a, v.Variable)
    }
    return [Written.of_variable(file, each) for each in by_id.values()]


def listed_code(listed: Written) -> list[Step]:
    """What a list of dotted paths names in the repo."""
    return [
        Step(paths.own_definitions(item.written.file, path), item.is_sure)
        for item in follow.items(listed)
        for path in strings.known(item.written)
    ]


def member(file: SourceFile, atom: Atom, name: str) -> Value | None:
    if not name.isupper() or not classes.is_among(file, (atom,), OBJECT):
        return None
    if found := variables(file, name):
        return found
    default = classes.library(file, f"django.conf.global_settings.{name}")
    return default if any(isinstance(each, v.Variable) for each in default) else None


def add_named_in_call(file: BoundFile, call: WrittenCall) -> None:
    """`override_settings(X=1)` and `getattr(settings, "X")`."""
    if call.name in ("getattr", "hasattr"):
        subject, name = call.argument(0), call.argument(1)
        if subject and name and classes.is_among(file, subject.denoted, OBJECT):
            _add_use(file, call, name.expression.text or "", name.expression)
    elif call.is_of(OVERRIDING):
        for argument in call.site.arguments:
            _add_use(file, call, argument.keyword, argument)


def _add_use(file: BoundFile, call: WrittenCall, name: str, at: f.Expression) -> None:
    if name.isupper() and (found := variables(file, name)):
        file.add_use(call.site.owner, found, at, rule=SETTING, text=name)


def add_dotted_paths(file: BoundFile) -> None:
    """In a module of settings, Django imports what such a string names."""
    if not places.has(file, places.SETTINGS) or not _is_settings(file):
        return
    for owner, expression in _values_in(file):
        for each in _strings_in(expression):
            if each.text and _DOTTED_PATH.fullmatch(each.text):
                paths.add_reference(file, owner, each.text, each, SETTING)


def _values_in(file: BoundFile) -> Iterator[tuple[str, f.Expression]]:
    """Each with the variable that it goes into, if there is one."""
    positions, variables_here = file.positions, file.unit.summary.definitions

    def owner_of(name: str, otherwise: str) -> str:
        root = re.split(r"[.\[]", name)[0]
        return root if root in variables_here and not otherwise else otherwise

    yield from ((span.key, span.value) for span in positions.spans if span.value)
    yield from ((owner_of(e.target, e.scope), e.value) for e in positions.assignments)
    for site in positions.sites:
        if site.edge_type is f.CALLS:
            yield from ((owner_of(site.text, site.owner), each) for each in site.arguments)


def _strings_in(expression: f.Expression) -> Iterator[f.Expression]:
    yield expression
    for inner in (*(expression.items or ()), *expression.operands):
        yield from _strings_in(inner)
