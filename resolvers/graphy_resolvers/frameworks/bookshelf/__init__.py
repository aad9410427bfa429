"""Bookshelf's models."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="bookshelf",
    language="typescript",
    packages=("bookshelf",),
    tables=(
        TableCall(
            Names.exported("bookshelf", "extend", "model"),
            position=None,
            keywords=("tableName",),
            if_unresolved=("extend", "model"),
        ),
    ),
)
