"""Astro."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="astro",
    language="typescript",
    packages=("astro",),
    entry_point=Lazy(f"{__name__}.special_files:is_loaded_by_astro"),
)
