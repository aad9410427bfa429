"""Celery, which loads the modules that hold tasks."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="celery",
    language="python",
    packages=("celery",),
    hops=2,
    rules=Lazy(f"{__name__}.rules:RULES"),
    reflection=Reflection(loaders=Names.under("celery")),
)
