"""Gunicorn, which calls the hooks in its configuration file."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="gunicorn",
    language="python",
    packages=("gunicorn",),
    entry_point=Lazy(f"{__name__}.hooks:is_hook"),
)
