"""Spring's beans and events: which bean an injection gets, and who hears a published event."""

from __future__ import annotations

from typing import Final

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

NAME: Final = "spring-container"

FRAMEWORK = Framework(
    name=NAME,
    language="java",
    packages=("org.springframework",),
    hops=1,  # a class may have only a stereotype of the repo's own
    rules=Lazy(f"{__name__}.rules:RULES"),
)
