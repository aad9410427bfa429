"""Types what `knex(config)` gives, so that `db("orders")` is known under any name."""

from __future__ import annotations

from graphy_resolvers.binding.rules import Returns, Rules
from graphy_resolvers.kits.results import absent_instance
from graphy_resolvers.plugins.names import Names

RULES = Rules(
    results=(Returns(Names("knex", "knex.default", "knex.knex"), absent_instance("knex.Knex")),)
)
