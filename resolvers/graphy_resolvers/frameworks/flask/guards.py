"""The callbacks that Flask-Login, Flask-HTTPAuth and Flask-JWT-Extended run for a request."""

from __future__ import annotations

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.frameworks.written.code import WrittenCall, calls_named, decorators_of
from graphy_resolvers.plugins.names import Names

_PACKAGES = Names.under("flask_login", "flask_httpauth", "flask_jwt_extended")
# Any page may look the user up.
_OF_ANY_ROUTE = (
    *("user_loader", "request_loader", "unauthorized_handler", "user_lookup_loader"),
    *("user_identity_loader", "token_in_blocklist_loader"),
)
# These run under the `login_required` of the same object.
_OF_GUARDED_ROUTE = ("verify_password", "verify_token", "get_user_roles", "error_handler")
_SPELLINGS = [f"@{name}" for name in (*_OF_ANY_ROUTE, *_OF_GUARDED_ROUTE)]


class Guards:
    def __init__(self, files: list[SourceFile]) -> None:
        calls = [call for file in files for call in calls_named(file, _SPELLINGS)]
        self._callbacks = [call for call in calls if call.is_of(_PACKAGES)]

    def added_to(self, route: Route) -> Route:
        if not self._callbacks:
            return route
        guards = [
            _owner_of(call)
            for atom in route.handler
            if isinstance(atom, v.Function)
            for call in decorators_of(self._callbacks[0].file, atom.definition)
            if call.name == "login_required"
        ]
        steps = [
            Step(call.decorated, is_sure=False)
            for call in self._callbacks
            if call.name in _OF_ANY_ROUTE or _owner_of(call) in guards
        ]
        return route._replace(steps=(*route.steps, *steps))


def _owner_of(call: WrittenCall) -> v.Value:
    return call.receiver.denoted if call.receiver else v.NOTHING
