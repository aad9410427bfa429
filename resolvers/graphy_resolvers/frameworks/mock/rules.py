"""An edge to what a patch replaces, since the patch fails once that is renamed."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import PATCH
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.written import classes, paths, strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.plugins.names import Names

_PATCH = Names("unittest.mock.patch") | Names.exported("mock", "patch")
_OF_FIXTURES = Names.exported("pytest", "MonkeyPatch") | Names(
    "_pytest.monkeypatch.MonkeyPatch", "pytest_mock.*"
)
_FIXTURES = ("monkeypatch", "mocker", "class_mocker", "module_mocker", "session_mocker")
_METHODS = ("object", "dict", "multiple", "setattr", "delattr", "patch", "spy")


def _add_patches(file: BoundFile) -> None:
    if not file.unit.place.is_test:
        return
    for site in file.positions.sites:
        if site.edge_type is not f.CALLS or not site.arguments:
            continue
        first = site.arguments[0]
        if site.name in _METHODS or (first.text and "." in first.text):
            call = WrittenCall.at(file, site)
            if _is_patch(call):
                _add_target(file, call)


def _is_patch(call: WrittenCall) -> bool:
    receiver = call.receiver
    if call.is_of(_PATCH):
        return True
    if not receiver or call.name not in _METHODS:
        return False
    if classes.is_among(call.file, receiver.denoted, _PATCH):
        return True
    if receiver.expression.name.endswith(".patch") and receiver.base:
        receiver = receiver.base
    is_fixture = receiver.expression.name in _FIXTURES and not v.is_known(receiver.value)
    return is_fixture or classes.is_among(call.file, receiver.value, _OF_FIXTURES)


def _add_target(file: BoundFile, call: WrittenCall) -> None:
    owner, target = call.site.owner, call.argument(0, "target", "in_dict")
    if not target:
        return
    if named := [path for path in strings.known(target) if "." in path]:
        for path in named:
            paths.add_reference(file, owner, path, target.expression, PATCH)
        return
    attribute = call.argument(1, "attribute", "name")
    name = attribute.expression.text if attribute else None
    if attribute and name and name.isidentifier() and v.is_known(target.value):
        found = file.ev.member(target.value, name)
        paths.add_named(file, owner, found, name, attribute.expression, PATCH)


RULES = Rules(files=(_add_patches,))
