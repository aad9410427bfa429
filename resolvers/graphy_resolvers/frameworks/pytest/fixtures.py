"""Finds a fixture as pytest does: in the class, the module, each conftest.py above, then plugins.

    # tests/conftest.py                 # tests/api/test_orders.py
    @fixture(name="db")                 def test_list(db): ...
    def make_db(): ...

Each scope has a registry of what it offers, here `{"db": make_db}`. That is made from the file's
summary, so an edit inside a fixture's body rebinds only the tests that use its result.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.python import INSTALLED_PLUGINS, PLUGINS, TRUTH_VALUES
from graphy_resolvers.binding import modules, qualified_names
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Class, Function, ModuleValue
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.frameworks.pytest import FIXTURES


class Offer(NamedTuple):
    function: Def
    is_autouse: bool


class _Scope(NamedTuple):
    file: SourceFile
    key: str  # of a class, or of the file's top


def declaration(ev: Semantics, function: Def) -> int | None:
    """The term of the decorator that makes a function a fixture."""
    for term in function.fact.decorators:
        identity = qualified_names.of_decorator(ev, function, term)
        if identity.is_among(FIXTURES):
            return term
    return None


def nearest(file: SourceFile, cls: Def | None, name: str, asker: Def | None) -> list[Def]:
    """The fixture that a function in this class, or at the top of this file, gets for a name."""
    for scope in _scopes(file, cls):
        # A fixture that asks for its own name gets the one that it overrides.
        if found := [each for each in _offered(scope, name) if each is not asker]:
            return found
    return []


def autoused(file: SourceFile, cls: Def | None) -> list[Def]:
    """What every test in this class, or at the top of this file, gets without asking."""
    names = [
        name
        for scope in _scopes(file, cls)
        for name, offer in _registry(scope).items()
        if offer.is_autouse
    ]
    return [each for name in dict.fromkeys(names) for each in nearest(file, cls, name, None)]


def _scopes(file: SourceFile, cls: Def | None) -> Iterator[_Scope]:
    ev = file.ev
    while cls:
        for ancestor in ev.ancestors(cls):
            if isinstance(ancestor, Class):
                yield _Scope(SourceFile(ev, ancestor.definition.unit), ancestor.definition.key)
        cls = ev.parent(cls)
    units: list[Unit] = file.remembered("fixture files", [], _files_in_reach, ev, file.unit)
    for unit in units:
        yield _Scope(SourceFile(ev, unit), f.TOP)


def _files_in_reach(ev: Semantics, unit: Unit) -> list[Unit]:
    chain = [unit, *(each for each in _conftests_above(ev, unit) if each is not unit)]
    for each in chain:  # it grows: a plugin may name more plugins
        if (term := ev.entry(each, f.TOP, PLUGINS)) is not None:
            for module in ev.value(each, term):
                if isinstance(module, ModuleValue):
                    chain += [new for new in modules.units(ev, module.key) if new not in chain]
    for each in chain:
        if each.place.origin == OWN and isinstance(key := ev.link(each, INSTALLED_PLUGINS), str):
            return [*chain, *modules.units(ev, key)]
    return chain


def _conftests_above(ev: Semantics, unit: Unit) -> Iterator[Unit]:
    """The key of one of the repo's files is its path."""
    folder = unit.key
    while folder:
        folder = posixpath.dirname(folder)
        if conftest := ev.unit(posixpath.join(folder, "conftest.py")):
            yield conftest


def _offered(scope: _Scope, name: str) -> list[Def]:
    if offer := _registry(scope).get(name):
        return [offer.function]
    if scope.key != f.TOP:
        return []
    return scope.file.remembered(("imported fixture", name), [], _imported, scope.file, name)


def _imported(file: SourceFile, name: str) -> list[Def]:
    """Importing a fixture offers it too."""
    return [
        atom.definition
        for atom in modules.name_in_file(file.ev, file.unit, name)
        if isinstance(atom, Function) and atom.definition.unit is not file.unit
        if declaration(file.ev, atom.definition) is not None
    ]


def _registry(scope: _Scope) -> dict[str, Offer]:
    by_scope: dict[str, dict[str, Offer]]
    by_scope = scope.file.remembered("fixtures", {}, _read_offers, scope.file)
    return by_scope.get(scope.key, {})


def _read_offers(file: SourceFile) -> dict[str, dict[str, Offer]]:
    by_scope: dict[str, dict[str, Offer]] = {}
    for function in file.ev.decorated(file.unit):
        # A nested function is none, and its decorator may well be a member of a fixture's value.
        if function.fact.sort != f.FUNCTION or _is_in_function(file.ev, function):
            continue
        term = declaration(file.ev, function)
        if term is None:
            continue
        options = _keyword_terms(file.unit, term)
        name = _given_name(file, function, options["name"]) if "name" in options else None
        never = f.Literal(TRUTH_VALUES["false"])
        offer = Offer(function, is_autouse=options.get("autouse", never) != never)
        by_scope.setdefault(function.fact.parent, {})[name or function.fact.name] = offer
    return by_scope


def _is_in_function(ev: Semantics, definition: Def) -> bool:
    parent = ev.parent(definition)
    return parent is not None and (parent.fact.sort == f.FUNCTION or _is_in_function(ev, parent))


def _keyword_terms(unit: Unit, decorator: int) -> dict[str, f.Term]:
    call = unit.terms[decorator]
    if not isinstance(call, f.Call):
        return {}
    pairs = zip(reversed(call.keywords), reversed(call.arguments), strict=False)
    return {keyword: unit.terms[argument] for keyword, argument in pairs}


def _given_name(file: SourceFile, function: Def, name: f.Term) -> str | None:
    """The summary holds only a short word. Anything else is read from the file's sites."""
    if isinstance(name, f.Literal):
        return str(name.value)
    for site in file.sites_of(function.key):
        for argument in site.arguments:
            if argument.keyword == "name" and file.identity(site.term).is_among(FIXTURES):
                return file.text(argument)
    return None
