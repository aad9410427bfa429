"""Sphinx, which reads `conf.py` and loads the extensions that it names."""

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="sphinx",
    language="python",
    packages=("sphinx",),
    callbacks=Callbacks(loaded_files=Names("conf.py")),
    reflection=Reflection(loaders=Names.under("sphinx")),
)
