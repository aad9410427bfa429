"""Tortoise ORM's models."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="tortoise",
    language="python",
    packages=("tortoise",),
    tables=(
        TableSetting(Names.exported("tortoise", "Model"), "Meta.table", schema_path="Meta.schema"),
    ),
)
