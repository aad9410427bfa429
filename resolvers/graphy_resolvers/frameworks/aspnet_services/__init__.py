""".NET's container: after `AddScoped<ITill, Till>()`, what takes an `ITill` builds a `Till`."""

from __future__ import annotations

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="aspnet-services",
    language="csharp",
    packages=("Microsoft.Extensions.DependencyInjection",),
    is_standard=True,  # the SDKs for the web and for workers import it for all files
    rules=Lazy(f"{__name__}.rules:RULES"),
)
