"""Pony ORM's entities."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="pony",
    language="python",
    packages=("pony",),
    tables=(TableSetting(Names.under("pony"), "_table_"),),
)
