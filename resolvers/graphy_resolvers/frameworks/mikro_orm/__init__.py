"""MikroORM's entities."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="mikro-orm",
    language="typescript",
    packages=("@mikro-orm",),
    tables=(
        TableCall(
            Names.exported("@mikro-orm", "Entity", "EntitySchema"),
            position=None,
            keywords=("tableName", "collection"),
        ),
    ),
)
