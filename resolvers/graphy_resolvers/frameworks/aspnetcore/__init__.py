"""ASP.NET Core, and the containers that it builds services with."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="aspnetcore",
    language="csharp",
    packages=("Microsoft.AspNetCore", "Microsoft.Extensions.DependencyInjection", "MediatR"),
    reflection=Reflection(
        service_containers=Names.under(
            "Microsoft.AspNetCore", "Microsoft.Extensions.DependencyInjection", "MediatR"
        )
    ),
)
