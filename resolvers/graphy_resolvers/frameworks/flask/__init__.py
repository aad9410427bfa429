"""Flask, whose command finds an application's factory by name."""

from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="flask",
    language="python",
    packages=("flask",),
    callbacks=Callbacks(
        plain_decorators=Names("werkzeug.utils.cached_property"),
        entry_points=Names("create_app", "make_app"),
    ),
)
