"""Hono, whose applications are mounted on one another."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="hono",
    language="typescript",
    packages=(
        "hono",
        "@hono/zod-openapi",
    ),
    rules=Lazy(f"{__name__}.routes:RULES"),
    hops=1,
    serves_routes=True,
)
