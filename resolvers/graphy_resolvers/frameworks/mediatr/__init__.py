"""MediatR: whoever sends a request or publishes a notification calls what handles it."""

from __future__ import annotations

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="mediatr",
    language="csharp",
    packages=("MediatR",),
    is_standard=True,  # a project file can import it for all files
    scopes=(Lazy(f"{__name__}.files:scopes"),),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
