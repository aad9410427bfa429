"""The controllers of NestJS."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="nestjs",
    language="typescript",
    packages=(
        "@nestjs/common",
        "@nestjs/core",
    ),
    rules=Lazy(f"{__name__}.routes:RULES"),
    serves_routes=True,
)
