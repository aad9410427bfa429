"""What the decorators and marks around a test say about its parameters and fixtures."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.plugins.names import Names


def _mark(name: str) -> Names:
    return Names(f"pytest.mark.{name}", f"_pytest.mark.*.{name}")


def _of_mock(name: str) -> Names:
    return Names(f"unittest.mock.{name}") | Names.exported("mock", name)


_USE_FIXTURES = _mark("usefixtures")
_PARAMETRIZE = _mark("parametrize") | Names.exported("pytest_cases", "parametrize")
_GIVEN = Names.exported("hypothesis", "given")
_PATCH = _of_mock("patch")
_PATCH_OBJECT = _of_mock("patch.object")


def used_fixtures(file: SourceFile, test: Def) -> Iterator[f.Expression]:
    for mark in _marks(file, test):
        if _is(file, mark, _USE_FIXTURES, "usefixtures"):
            yield from mark.arguments


def given_parameters(file: SourceFile, test: Def) -> set[str]:
    """The parameters that a mark fills with plain values, so that no fixture does."""
    given: set[str] = set()
    for mark in _marks(file, test):
        if _is(file, mark, _GIVEN, "given"):
            given.update(argument.keyword for argument in mark.arguments)
        elif mark.arguments and _is(file, mark, _PARAMETRIZE, "parametrize"):
            given.update(_parametrized(file, mark))
    return given


def mocks_passed(file: SourceFile, function: Def) -> int:
    """`@patch("a.b")` passes a mock as the first argument, unless it is given a replacement."""
    count = 0
    for term in function.fact.decorators:
        call = file.unit.terms[term]
        if not isinstance(call, f.Call) or "new" in call.keywords:
            continue
        positional = len(call.arguments) - len(call.keywords)
        identity = qualified_names.of_decorator(file.ev, function, term)
        if (positional == 1 and identity.is_among(_PATCH)) or (
            positional == 2 and _is_patch_object(file, call)
        ):
            count += 1
    return count


def _is_patch_object(file: SourceFile, call: f.Call) -> bool:
    """Where `mock` is installed, `object` is only an attribute that is assigned to `patch`."""
    callee = file.unit.terms[call.callee]
    if isinstance(callee, f.Member) and callee.name == "object":
        return file.identity(callee.base).is_among(_PATCH)
    return file.identity(call.callee).is_among(_PATCH_OBJECT)


def _marks(file: SourceFile, test: Def) -> Iterator[f.Site]:
    """Its own, then those of each class around it and of the module, `pytestmark` included."""
    around: Def | None = test
    while around:
        yield from (site for site in file.sites_of(around.key) if site.edge_type is f.DECORATES)
        if around.fact.sort == f.CLASS:
            yield from _listed(file, around.key)
        around = file.ev.parent(around)
    yield from _listed(file, f.TOP)


def _listed(file: SourceFile, scope: str) -> list[f.Site]:
    return file.sites_of(f"{scope}.pytestmark" if scope else "pytestmark")


def _is(file: SourceFile, mark: f.Site, names: Names, last_name: str) -> bool:
    """Marks are made by `__getattr__`, so an old pytest's source does not resolve them."""
    identity = file.identity(mark.term)
    return identity.is_among(names) or (identity.is_unknown and mark.name == last_name)


def _parametrized(file: SourceFile, mark: f.Site) -> set[str]:
    by_keyword = {argument.keyword: argument for argument in mark.arguments}
    names = _names(file, by_keyword.get("argnames", mark.arguments[0]))
    indirect = by_keyword.get("indirect")
    if indirect is None:
        return names
    return set() if indirect.constant == "True" else names - _names(file, indirect)


def _names(file: SourceFile, listed: f.Expression) -> set[str]:
    """Of `"a, b"` or `["a", "b"]`."""
    strings = (listed,) if listed.items is None else listed.items
    return {name.strip() for each in strings for name in (file.text(each) or "").split(",")}
