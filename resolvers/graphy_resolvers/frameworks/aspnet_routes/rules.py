"""Both ways in which ASP.NET Core is given routes."""

from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.aspnet_routes import controllers, minimal

RULES = Rules(routes=(controllers.of_repo, minimal.of_repo))
