"""Kysely's query builder."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_TAKE_TABLES = (
    *("selectFrom", "insertInto", "updateTable", "deleteFrom"),
    *("leftJoin", "rightJoin", "innerJoin"),
)

FRAMEWORK = Framework(
    name="kysely",
    language="typescript",
    packages=("kysely",),
    tables=(
        TableCall(
            Names.exported("kysely", *_TAKE_TABLES),
            schema_keywords=(),
            if_unresolved=_TAKE_TABLES,
            schema_steps=("withSchema",),
        ),
    ),
)
