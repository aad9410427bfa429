"""SQL has no values to evaluate: a name in a schema is all that a use can mean."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_resolvers.binding.bridges import Reach
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.world import Unit, World
from graphy_resolvers.languages.sql.bridged import reached
from graphy_resolvers.languages.sql.rows import rows_of


class SqlSemantics(Semantics):
    family = "sql"

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        return rows_of(self, unit, positions)

    @staticmethod
    def bridged(world: World, file: str, bridge: f.Bridge) -> Iterable[Reach]:
        return reached(world, file, bridge)


SEMANTICS = SqlSemantics
