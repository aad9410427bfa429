"""Entry points: code that loads a group may run whatever the repo's projects declare in it."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="entry-points",
    language="python",
    packages=("importlib", "importlib_metadata", "pkg_resources", "stevedore", "pluggy"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
