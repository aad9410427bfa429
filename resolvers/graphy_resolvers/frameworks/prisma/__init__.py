"""Prisma's client, whether or not it has been generated. Its types are read from the schema."""

from __future__ import annotations

from graphy_resolvers.languages.prisma import CATALOG
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="prisma",
    language="typescript",
    packages=("@prisma/client",),
    catalog=CATALOG,
    rules=Lazy(f"{__name__}.rules:RULES"),
)
