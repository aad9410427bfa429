"""The routes that Next.js, Nuxt, SvelteKit and Astro make of where files lie."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="file-routes",
    language="typescript",
    packages=(),
    rules=Lazy(f"{__name__}.routes:RULES"),
    scopes=(Lazy(f"{__name__}.places:scopes"),),
    is_standard=True,
    serves_routes=True,
)
