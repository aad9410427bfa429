"""stevedore, which loads plugins by their entry points."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="stevedore",
    language="python",
    packages=("stevedore",),
    reflection=Reflection(loaders=Names.under("stevedore")),
)
