"""Drizzle's tables and views."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_FACTORIES = [
    dialect + thing
    for dialect in ("pg", "mysql", "sqlite", "singlestore")
    for thing in ("Table", "View", "MaterializedView")
]

FRAMEWORK = Framework(
    name="drizzle",
    language="typescript",
    packages=("drizzle-orm",),
    tables=(
        TableCall(Names.exported("drizzle-orm", *_FACTORIES), schema_keywords=()),
        TableCall(
            Names.exported("drizzle-orm", "*Schema.table"),
            schema_keywords=(),
            if_unresolved=("table",),
            least_arguments=2,
        ),
    ),
)
