"""FastAPI, and Starlette on which it stands."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="fastapi",
    language="python",
    packages=("fastapi", "starlette"),
    hops=3,
    rules=Lazy(f"{__name__}.rules:RULES"),
    serves_routes=True,
    reflection=Reflection(
        redirectors=Names("starlette.*.RedirectResponse", "fastapi.*.RedirectResponse")
    ),
)
