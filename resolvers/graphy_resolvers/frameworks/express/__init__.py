"""Express, whose routers are mounted on one another."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="express",
    language="typescript",
    packages=("express",),
    rules=Lazy(f"{__name__}.routes:RULES"),
    hops=1,
    serves_routes=True,
)
