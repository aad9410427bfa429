"""Alembic, which loads each migration and calls its functions by name."""

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="alembic",
    language="python",
    packages=("alembic",),
    callbacks=Callbacks(entry_points=Names("upgrade", "downgrade")),
    reflection=Reflection(loaders=Names.under("alembic")),
)
