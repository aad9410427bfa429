"""The verb `estate`: SQL over the estate or over an export of it, and making that export."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, Annotated

from graphy.errors import GraphyError
from graphy.features.sql import text
from graphy.query.estate import OpenEstate, StrPath
from graphy.query.flags import DEFAULT_LIMIT, Limit, OnStale, Where
from graphy.query.output import chosen_format, print_json, print_lines
from graphy.query.parameters import Argument, Option
from graphy.query.verbs import Job, Server, Tool, Verb

if TYPE_CHECKING:
    from graphy.features.export.results import ExportResult
    from graphy.features.sql.results import Schema
    from graphy.query.table import SqlResult, TextTable

_PLACE = "DIR|s3://..."


def sql(estate: OpenEstate, query: str) -> SqlResult:
    """One read-only SELECT."""
    from graphy.features.sql.sql import sql

    return sql(estate.view(), query)


def export(estate: OpenEstate, location: StrPath) -> ExportResult:
    """Publishes the estate as Parquet, in a folder or at `s3://BUCKET/PREFIX`.

    Only what changed is sent.
    """
    from graphy.features.export.publish import publish

    return publish(estate.view(), os.fspath(location))


def _estate_command(
    where: Where,
    as_json: bool,
    query: Annotated[str | None, Argument("[SQL | FILE]")] = None,
    flagged: Annotated[str | None, Option("The query.", "SQL", flags=("--sql",))] = None,
    file: Annotated[
        str | None, Option("A file that holds the query; - is standard input.", "FILE")
    ] = None,
    format: Annotated[
        str | None, Option("How to write the rows.", choices=("table", "csv", "json", "parquet"))
    ] = None,
    out: Annotated[
        str | None, Option("Write to this file. Its suffix sets the format.", "FILE")
    ] = None,
    raw: Annotated[
        bool, Option("In CSV, do not guard cells that a spreadsheet would run.")
    ] = False,
    limit: Annotated[
        int | None,
        Option(f"Rows to show ({DEFAULT_LIMIT}; all in a file, CSV and Parquet).", "N", minimum=0),
    ] = None,
    export_to: Annotated[
        str | None, Option("Publish the estate there, as Parquet.", _PLACE, flags=("--export",))
    ] = None,
    source: Annotated[
        str | None, Option("Query what was published there.", _PLACE, flags=("--from",))
    ] = None,
    on_stale: OnStale = "refresh",
) -> int:
    from graphy.features.sql import command

    if source is not None:
        if export_to or where.repo or where.tenant or where.tenant_id:
            raise GraphyError(
                "usage",
                "--from names the estate, so drop --export, --repo, --tenant and --tenant-id",
            )
        from graphy.features.export.query import sql as over_export

        database = command.Database(select=partial(over_export, source), root=None)
    else:
        estate = where.open(on_stale)
        if export_to is not None:
            has_query = any(each is not None for each in (query, flagged, file))
            if not export_to or has_query or format or out or raw or limit:
                raise GraphyError(
                    "usage",
                    "--export takes a place, and no query; to save a query's rows, use --out",
                )
            _print_export(export(estate, export_to), as_json)
            return 0
        database = command.Database(select=partial(sql, estate), root=estate.root)
    output = command.Output.chosen(chosen_format(format, as_json), out, raw, limit)
    command.answer(database, command.statement(query, flagged, file), output)
    return 0


def _print_export(result: ExportResult, as_json: bool) -> None:
    from graphy.features.export import text

    if as_json:
        print_json(result.to_dict())
    else:
        print_lines(text.export(result))


def _estate_tool(
    server: Server, sql: Annotated[str, Argument()] = "", limit: Limit = DEFAULT_LIMIT
) -> TextTable | Schema:
    from graphy.features.sql.results import Schema
    from graphy.store import views

    if sql.strip():
        return server.select(f"FROM {sql}" if sql in views.EVERY_VIEW else sql, limit)
    counts = server.select(views.COUNTS, 1)
    return Schema.of({view: int(count) for view, count in counts.rows[0].items()}, counts)


ESTATE = Verb(
    job=Job.FIND,
    help="Run read-only SQL. With none, show the views and examples.",
    examples=('graphy estate "SELECT kind, count(*) FROM nodes GROUP BY 1"',),
    run=_estate_command,
    methods=(sql, export),
    tool=Tool(
        "One read-only DuckDB SELECT over nodes, adj (edges), labels (unresolved uses), files. "
        "No sql: the schema.",
        run=_estate_tool,
        text=text.table_or_schema,
    ),
)
