"""The controllers and minimal APIs of ASP.NET Core."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="aspnet",
    language="csharp",
    packages=("Microsoft.AspNetCore",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    serves_routes=True,
)
