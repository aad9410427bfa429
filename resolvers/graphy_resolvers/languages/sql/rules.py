"""SQL has no values to evaluate: a name in a schema is all that a use can mean."""

from graphy_resolvers.binding.rules import Rules, unknown
from graphy_resolvers.languages.sql.bridged import reached
from graphy_resolvers.languages.sql.rows import rows_of

RULES = Rules(family="sql", global_name=unknown, rows=rows_of, bridged=reached)
