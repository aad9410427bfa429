"""Runs any read-only SQL, with the views that other features work out on demand."""

from __future__ import annotations

from typing import Any

from graphy.build.freshness import View
from graphy.query.output import say
from graphy.query.results import envelope
from graphy.query.table import SqlResult


def sql(view: View, query: str) -> SqlResult:
    from graphy.features.history import shard
    from graphy.store import database

    def derive(name: str) -> list[dict[str, Any]]:
        from graphy.features.draw import pillars
        from graphy.features.health.findings import rows_of
        from graphy.query import owners
        from graphy.store.own import own_rows

        if name == "owners":
            return list(owners.rows(view.generation))
        if name == "dependencies":
            from graphy.query import inventory

            return [dict(row) for row in inventory.rows(view.generation, say)]
        if name == "pillars":
            return list(pillars.rows(own_rows(view.generation)))
        return rows_of(view.generation, name)

    def history(*, with_links: bool, is_required: bool) -> dict[str, list[str]]:
        read = shard.current if is_required else shard.as_far_as_readable
        return read(view.generation, with_links).tables

    with database.connect(view.generation, query, database.Extras(derive, history)) as connection:
        rows = database.select(connection, query)
    return SqlResult(envelope(view, rows.num_rows, limit=0), rows)
