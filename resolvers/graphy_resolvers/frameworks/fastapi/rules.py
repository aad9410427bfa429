"""FastAPI's routes, dependencies and middleware, and its test client."""

from __future__ import annotations

from graphy_resolvers.binding.rules import Gives, OnCall, Rules
from graphy_resolvers.frameworks.fastapi import dependencies, routes
from graphy_resolvers.frameworks.written import hooks
from graphy_resolvers.plugins.names import Names

_CALLED_BACK = Names.exported(
    "starlette", "BaseHTTPMiddleware", "HTTPEndpoint", "WebSocketEndpoint"
) | Names.exported("fastapi", "APIRoute")
_ENTERING = (
    Names.exported("starlette", "TestClient.__enter__")
    | Names.exported("fastapi", "TestClient.__enter__")
    | Names.exported("httpx", "Client.__enter__")
)

RULES = Rules(
    routes=(routes.of_repo,),
    routes_of_test=(routes.of_test,),
    calls=(OnCall(dependencies.DEPENDS, dependencies.add_call),),
    classes=(hooks.of(_CALLED_BACK, "dispatch", "on_*", "get_route_handler"),),
    gives=(
        Gives(dependencies.DEPENDS, dependencies.value_of),
        Gives(_ENTERING, lambda call: call.receiver),
    ),
)
