"""Nuxt. The language's locator knows its aliases and auto-imports, since they shape the layout."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="nuxt",
    language="typescript",
    packages=("nuxt",),  # a `nuxt.config` counts as importing it
    rules=Lazy(f"{__name__}.page_meta:RULES"),
    entry_point=Lazy(f"{__name__}.special_files:is_loaded_by_nuxt"),
)
