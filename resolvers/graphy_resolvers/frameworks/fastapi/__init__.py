"""FastAPI, and Starlette on which it stands."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="fastapi",
    language="python",
    packages=("fastapi", "starlette"),
    hops=3,
    rules=Lazy(f"{__name__}.rules:RULES"),
)
