"""Fastify, whose plugins add routes under a prefix."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="fastify",
    language="typescript",
    packages=(
        "fastify",
        "fastify-plugin",
        "@fastify",
    ),
    rules=Lazy(f"{__name__}.routes:RULES"),
    scopes=(Lazy(f"{__name__}.autoload:scopes"),),
    hops=1,
    serves_routes=True,
)
