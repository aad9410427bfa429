"""Vue. The language reads its component files. These rules add what an application registers."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="vue",
    language="typescript",
    packages=("vue",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    hops=1,  # a plugin is handed the application, and imports only its components
)
