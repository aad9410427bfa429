"""Holds a DuckDB connection to reading the estate, whatever SQL it is given.

DuckDB's own settings are not enough: a path that may be read may be written too, and a `COPY` can
hide in a `SELECT`. So a query must also parse as one plain `SELECT` that uses only the table
functions listed here.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from graphy.errors import GraphyError

WALKS = frozenset({"blast", "descend"})
_TABLE_FUNCTIONS = WALKS | {
    *("range", "generate_series", "unnest", "repeat", "json_each", "json_tree"),
    *("duckdb_columns", "duckdb_functions", "duckdb_keywords", "duckdb_tables"),
    *("duckdb_types", "duckdb_views", "pragma_table_info"),
}
_SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def opened() -> Connection:
    """In memory, and not yet confined, so that views can be made."""
    connection = duckdb.connect(config=dict(_SETTINGS))  # type: ignore[arg-type]
    connection.execute("SET enable_progress_bar = false")
    return connection


def confined(connection: Connection, readable: Iterable[str]) -> Connection:
    paths = ", ".join(map(quoted, dict.fromkeys(readable)))
    connection.execute(f"SET allowed_paths = [{paths}]")
    connection.execute("SET enable_external_access = false")
    connection.execute("SET lock_configuration = true")
    return connection


def checked_functions(connection: Connection, query: str) -> set[str]:
    """The table functions that a query uses. Raises unless the query can only read."""
    if re.search(r"[\ud800-\udfff\0]", query):
        raise GraphyError("bad-query", "the query is not UTF-8 text")
    functions = set(_table_functions(_parsed_select(connection, query)))
    if refused := functions - _TABLE_FUNCTIONS:
        message = f"SQL can read the estate only, and {min(refused)}() is not allowed"
        raise GraphyError("refused", message)
    return functions


def _parsed_select(connection: Connection, query: str) -> Any:
    count = len(connection.extract_statements(query))  # raises with the parser's own message
    if count != 1:
        raise GraphyError("refused", f"give exactly one SELECT statement, not {count} statements")
    ((text,),) = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    try:
        tree = json.loads(text)
    except RecursionError:
        raise GraphyError("bad-query", "the query is nested too deeply") from None
    if not tree.get("error"):
        return tree
    if re.search(r"\bpivot\b", query, re.IGNORECASE):
        why = "a PIVOT must list its values, as in `ON kind IN ('func', 'class')`"
    else:
        why = "this is not one"
    raise GraphyError("refused", f"SQL can read the estate only, with one SELECT, and {why}")


def _table_functions(tree: Any) -> Iterator[str]:
    pending = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            if item.get("type") == "TABLE_FUNCTION":
                yield str(item["function"].get("function_name")).lower()
            pending += item.values()
