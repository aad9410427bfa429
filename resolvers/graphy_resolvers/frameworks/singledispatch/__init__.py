"""The generic functions of `functools`."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="singledispatch",
    language="python",
    packages=("functools",),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
