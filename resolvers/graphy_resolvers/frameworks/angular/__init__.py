"""Angular. The language reads its templates. These rules tie them to classes."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="angular",
    language="typescript",
    packages=("@angular/core",),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
