"""A file depends on each variable that it sets, since a new name would have to be written there."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding.edge_rules import ENVIRONMENT
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.world import Unit


class EnvironmentSemantics(Semantics):
    family = "dotenv"

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        rows = super().rows(unit, positions)
        rows.adj[:] = [
            f.replace(edge, rule=ENVIRONMENT) if edge.edge_type is f.REFERENCES else edge
            for edge in rows.adj
        ]
        return rows
