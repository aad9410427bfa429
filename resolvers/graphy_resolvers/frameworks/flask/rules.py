"""Flask's routes, its test client, and what `g` and `current_user` hold."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Exports, Gives, HasMembers, Rules
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.frameworks.flask import routes
from graphy_resolvers.frameworks.written import classes, hooks
from graphy_resolvers.frameworks.written.code import calls_named, index_of
from graphy_resolvers.plugins.names import Names

GLOBALS: Value = (v.External("flask.g", reasons.FRAMEWORK, is_instance=True),)

_VIEWS = (
    Names.exported("flask", "View", "MethodView")
    | Names.exported("flask_restful", "Resource")
    | Names.exported("flask_restx", "Resource")
)


def _test_client(call: CallTerm) -> Value:
    return classes.library_object(call.file, "flask.testing.FlaskClient")


def _its_receiver(call: CallTerm) -> Value:
    return call.receiver


def _member_of_globals(file: SourceFile, atom: Atom, name: str) -> Value | None:
    """`g.user` is whatever some code puts there."""
    if (atom,) != GLOBALS:
        return None
    if name in ("get", "pop", "setdefault") or name.startswith("__"):
        return file.ev.member(classes.library_object(file, "flask.ctx._AppCtxGlobals"), name)
    values = []
    for home in file.importers_of("flask", with_tests=False):
        if home.ev.uses(home.unit, ("g",)) and home.ev.uses(home.unit, (name,), in_body=True):
            values += _put_in_globals(home, name)
    return v.union(values) or v.UNKNOWN


def _put_in_globals(file: SourceFile, name: str) -> list[Value]:
    file.ev.positions(file.unit)
    return [
        file.value(each.value)
        for (_, target), assignments in index_of(file, f.TOP).assignments.items()
        if target in (f"g.{name}", f"flask.g.{name}")
        for each in assignments
        if each.effect is f.Effect.SET
    ]


def current_user(file: SourceFile) -> Value:
    return file.shared(_loaded_user, v.NOTHING)


def _loaded_user(file: SourceFile) -> Value:
    """What Flask-Login's `user_loader` gives."""
    loaders = [
        call.decorated
        for home in file.importers_of("flask", with_tests=False)
        for call in calls_named(home, ("@user_loader",))
    ]
    loaded = classes.result_of(file, v.union(loaders))
    return tuple([atom for atom in loaded if isinstance(atom, v.Instance)])


RULES = Rules(
    routes=(routes.of_repo,),
    routes_of_test=(routes.of_test,),
    classes=(hooks.of(_VIEWS, "dispatch_request", "validate_payload"),),
    gives=(
        Gives(Names.exported("flask", "Flask.test_client"), _test_client, ("test_client",)),
        Gives(Names.exported("flask", "FlaskClient.__enter__"), _its_receiver),
    ),
    members=(HasMembers(_member_of_globals),),
    exports=(
        Exports("flask", "g", lambda file: GLOBALS),
        Exports("flask_login", "current_user", current_user),
    ),
)
