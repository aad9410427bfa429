"""SvelteKit. The language's locator knows `$lib` and `./$types`, since they shape the layout."""

from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="sveltekit",
    language="typescript",
    packages=("@sveltejs/kit",),
    callbacks=Callbacks(loaded_files=Names("+page*", "+layout*", "+error.*", "+server.*")),
    entry_point=Lazy(f"{__name__}.special_files:is_loaded_by_sveltekit"),
)
