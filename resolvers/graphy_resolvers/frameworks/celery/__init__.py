"""Celery, which loads the modules that hold tasks."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="celery",
    language="python",
    packages=("celery",),
    reflection=Reflection(loaders=Names.under("celery")),
)
