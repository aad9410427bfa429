"""Routes by their names, as `reverse("cart")` and `url_for("shop.cart")` look them up."""

from __future__ import annotations

from fnmatch import fnmatchcase

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import URL_NAME
from graphy_resolvers.binding.rule_file import BoundFile, Placed, SourceFile
from graphy_resolvers.binding.served import Address
from graphy_resolvers.frameworks.web import table
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, all_calls
from graphy_resolvers.kits.url_matching import Reached
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_BUILDERS = (
    Names.exported("django", "reverse", "reverse_lazy")
    | Names.exported("rest_framework", "reverse", "reverse_lazy")
    | Names.exported("flask", "url_for", "Flask.url_for")
    | Names.exported("quart", "url_for")
    | Names.exported("starlette", "url_for", "url_path_for")
    | Names.exported("fastapi", "url_for", "url_path_for")
    | Names.exported("flask_restx", "Api.url_for")
)
_TAKING_URLS_TOO = Names.exported("django", "shortcuts.redirect", "shortcuts.resolve_url")
_SPELLINGS = ("reverse", "reverse_lazy", "url_for", "url_path_for", "redirect", "resolve_url")
_NOT_IN_NAMES = frozenset("/ \n")


def name_given_to(call: WrittenCall) -> Written | None:
    """The argument, if this builds a URL from a route's name."""
    name = call.argument(0, "viewname", "endpoint", "name", "to")
    return name if name and call.is_of(_BUILDERS) else None


def named(file: SourceFile, name: str) -> Reached:
    """It may have holes. Flask takes `.index` to be in the blueprint of the present request."""
    for routes in (table.of_test(file), table.of_repo(file)):
        if found := routes.by_name.get(name):
            is_one_view = len({route.home for route in found}) == 1
            return Reached(found, is_sure=is_one_view, is_complete=True)
    by_name = table.of_repo(file).by_name
    if name.startswith("."):
        found = [route for each in by_name if each.endswith(name) for route in by_name[each]]
        beside = [route for route in found if route.home == file.unit.key]
        return Reached(beside or found, is_sure=bool(beside), is_complete=True)
    pattern = name.replace(HOLE, "*")
    if HOLE in name and name.strip(HOLE + ":.-_"):
        names = [each for each in by_name if fnmatchcase(each, pattern)]
        return Reached([route for each in names for route in by_name[each]], is_complete=True)
    return Reached([])


def add_reference(file: BoundFile, owner: str, name: str, at: Placed) -> bool:
    """Gives whether some route has the name."""
    found = named(file, name)
    for id in dict.fromkeys(route.id for route in found.routes):
        text = name.replace(HOLE, "…")
        file.add_edge(
            owner, id, at, rule=URL_NAME, text=text, edge_type=f.REFERENCES, is_sure=found.is_sure
        )
    return bool(found.routes)


def add_reference_or_label(file: BoundFile, owner: str, name: str, at: Placed) -> None:
    if not add_reference(file, owner, name, at) and not _is_of_a_library(name):
        file.add_label(owner, reasons.UNKNOWN_ROUTE, at, name.replace(HOLE, "…"), f.REFERENCES)


def _is_of_a_library(name: str) -> bool:
    return name.startswith("admin:") or name.rpartition(".")[2] == "static"


def add_references(file: BoundFile) -> None:
    for call in all_calls(file):
        first = call.site.arguments[0] if call.site.arguments else None
        if not first:
            continue
        if call.name in _SPELLINGS or _may_be_name(first.text):
            _add_for_call(file, call)


def _may_be_name(text: str | None) -> bool:
    return bool(text) and _NOT_IN_NAMES.isdisjoint(text or "")


def _add_for_call(file: BoundFile, call: WrittenCall) -> None:
    owner = call.site.owner
    if name := name_given_to(call):
        if strings.with_marks(name) == [strings.PASSED]:
            return  # its callers have the edges
        for text in strings.with_holes(name):
            add_reference_or_label(file, owner, text, name.expression)
    elif call.is_of(_TAKING_URLS_TOO) and (name := call.argument(0, "to")):
        for text in strings.known(name):
            add_reference(file, owner, text, name.expression)
    elif any(_builds_urls(file, function.unit.key) for function in follow.own_functions(call)):
        _add_through_helper(file, call)


def _builds_urls(file: SourceFile, key: str) -> bool:
    unit = file.ev.unit(key)
    return unit is not None and file.ev.uses(unit, _SPELLINGS, in_body=True)


def _add_through_helper(file: BoundFile, call: WrittenCall) -> None:
    """As `absolute_url("cart")`, which passes its parameter to `reverse`."""
    first = call.site.arguments[0]
    if not first.text or not _routes_named(file, first.text):
        return
    for inner in follow.calls_within(call):
        if inner.name in _SPELLINGS and first.text in strings.known(name_given_to(inner)):
            add_reference(file, call.site.owner, first.text, first)
            return


def _routes_named(file: SourceFile, name: str) -> list[Address]:
    return table.of_repo(file).by_name.get(name, [])
