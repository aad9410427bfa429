"""Next.js, which finds routes by the names of their files."""

from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="nextjs",
    language="typescript",
    packages=("next",),
    callbacks=Callbacks(loaded_files=Names("layout.*", "page.*", "route.*")),
    entry_point=Lazy(f"{__name__}.special_files:is_in_special_file"),
)
