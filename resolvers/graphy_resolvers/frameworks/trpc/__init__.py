"""tRPC: a client's `trpc.guests.byId.useQuery()` calls the procedure `byId` of a nested router."""

from __future__ import annotations

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="trpc",
    language="typescript",
    packages=("@trpc",),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
