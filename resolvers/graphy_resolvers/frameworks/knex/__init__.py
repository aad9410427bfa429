"""Knex's query builder, which Objection, Bookshelf and Lucid hand out too."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_TAKE_TABLES = ("from", "into", "table", "leftJoin", "rightJoin", "innerJoin")
_STEPS = ("select", "insert", "update", "delete", "del", "where", "count", "first", "withSchema")

FRAMEWORK = Framework(
    name="knex",
    language="typescript",
    packages=("knex", "objection", "bookshelf", "@adonisjs/lucid"),
    rules=Lazy(f"{__name__}.rules:RULES"),
    tables=(
        TableCall(
            Names.exported("knex", "Knex", "Knex.Transaction"),
            if_unresolved=("knex",),
            schema_keywords=(),
        ),
        TableCall(
            Names.exported("knex", *_TAKE_TABLES),
            schema_keywords=(),
            if_unresolved=_TAKE_TABLES,
            steps=_STEPS,
            schema_steps=("withSchema",),
        ),
    ),
)
