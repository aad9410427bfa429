"""An in-memory DuckDB over one generation's shards, which can read them and do nothing else.

DuckDB's own settings are not enough: a path that may be read may be written too, and a `COPY` can hide in a
`SELECT`. So a query must also parse as one plain `SELECT` that uses only the table functions listed here.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import duckdb

from graphy.errors import GraphyError
from graphy.store import kept, observations
from graphy.store.generation import Generation
from graphy.store.views import DERIVED, EVERY_VIEW, HISTORY, VIEWS

_TABLE_FUNCTIONS = frozenset({
    "blast", "descend", "range", "generate_series", "unnest", "repeat", "json_each", "json_tree", "duckdb_columns",
    "duckdb_functions", "duckdb_keywords", "duckdb_tables", "duckdb_types", "duckdb_views", "pragma_table_info",
})  # fmt: skip
_SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}
_TYPES = (
    dict.fromkeys(("hop", "depth", "line", "end_line", "col", "lines", "tokens"), "INTEGER")
    | dict.fromkeys(
        (
            "cycle",
            "size",
            "users",
            "definitions",
            "clone",
            "copies",
            "commits",
            "number",
            "layer",
            "inside",
            "outside",
        ),
        "INTEGER",
    )
    | dict.fromkeys(("is_test", "implicit", "on_import"), "BOOLEAN")
    | {"attrs": "JSON", "time": "TIMESTAMP"}
)
_DERIVED = {
    "src_repr": "regexp_replace(src, '^.*?://[^/]*/', '')",
    "attrs": "attrs::JSON",
    "time": "TRY_CAST(t.time AS TIMESTAMP)",
}
_AS_NODE = (
    "SELECT id, 'history' AS corpus, 'history' AS origin, NULL::VARCHAR AS language, false AS is_test, "
    "id.split('/')[-1] AS dotted"
)
_OF_HISTORY = {  # what the history shard's tables add to each view
    "nodes": {
        "commits": f"{_AS_NODE}, 'commit' AS kind, sha[:10] AS name, NULL::VARCHAR AS file, NULL::INTEGER AS line, "
        "NULL::INTEGER AS end_line, subject AS signature, message AS doc FROM {}",
        "exchanges": f"{_AS_NODE}, 'exchange' AS kind, number::VARCHAR AS name, file, line, end_line, "
        'NULL::VARCHAR AS signature, "user"[:4000] AS doc FROM {}',
    },
    "cochange": {  # a commit that changes very much says nothing about what belongs together
        "links": "WITH t AS (SELECT src, dst FROM {} WHERE link_type = 'touches' "
        "QUALIFY count(*) OVER (PARTITION BY src) <= 30) "
        "SELECT a.dst AS src, b.dst AS dst, count(*)::INTEGER AS commits "
        "FROM t a JOIN t b USING (src) WHERE a.dst <> b.dst GROUP BY ALL"
    },
}
_HISTORY_SHARD = "(SELECT 'history' AS corpus, 'history' AS origin, 'git' AS ecosystem, NULL::VARCHAR AS version, '.' AS root)"


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _pattern(path: str) -> str:
    """DuckDB takes a path for a glob."""
    return re.sub(r"[\[*?]", r"[\g<0>]", path)


class History(Protocol):
    def __call__(self, *, with_links: bool, is_required: bool) -> dict[str, list[str]]:
        """Each table's files. A history that cannot be read is an error only where it is required."""


class Extras(NamedTuple):
    """What the views need beyond the generation. Each is asked for only if the query mentions a view that does."""

    derived: Callable[[str], list[dict[str, Any]]]
    history: History


def connect(generation: Generation, query: str, extras: Extras) -> duckdb.DuckDBPyConnection:
    mentioned, readable = set(re.findall(r"\w+", query.lower())), list[str]()
    history = {}
    if mentioned & {"nodes", "shards", "links", *HISTORY}:
        with_links = bool(mentioned & {"links", "cochange"})
        history = extras.history(
            with_links=with_links, is_required=bool(mentioned & {"links", *HISTORY})
        )
    connection = _opened()

    def parquet(files: list[str]) -> str:
        readable.extend([*files, *map(_pattern, files)])
        return f"read_parquet([{', '.join(quoted(_pattern(file)) for file in files)}], hive_partitioning = false)"

    for name, view in EVERY_VIEW.items():
        columns = view.columns.split()
        selected = selection(generation, columns)
        sources = (
            [parquet(files)] if (files := generation.table_files(name) or history.get(name)) else []
        )
        sources += [
            f"({sql.format(parquet(history[table]))})"
            for table, sql in _OF_HISTORY.get(name, {}).items()
            if table in history
        ]
        if name == "shards" and history:
            sources.append(_HISTORY_SHARD)
        if name == "links" and name in mentioned and observations.load(generation.home):
            sources.append(
                f"({observations.LINKS.format(parquet([str(observations.path_of(generation.home))]))})"
            )
        if name in ("traversals", *DERIVED) and name in mentioned:
            rows = _kept_walks(generation) if name == "traversals" else extras.derived(name)
            connection.register(f"{name}_rows", _arrow(rows, columns))
            sources.append(f"{name}_rows")
        selects = [f"SELECT {selected} FROM {source} t" for source in sources] or [_empty(columns)]
        connection.execute(f"CREATE VIEW {name} AS {' UNION ALL '.join(selects)}")
    return _confined(connection, readable)


def connect_to_export(sources: Mapping[str, Any]) -> duckdb.DuckDBPyConnection:
    """Each source is a PyArrow dataset with a view's columns."""
    connection = _opened()
    for name, view in VIEWS.items():
        select = _empty(view.columns.split())
        if name in sources:
            connection.register(f"{name}_rows", sources[name])
            select = (
                f"SELECT * {'REPLACE (attrs::JSON AS attrs)' * (name == 'adj')} FROM {name}_rows"
            )
        connection.execute(f"CREATE VIEW {name} AS {select}")
    return _confined(connection, [])


@contextmanager
def selecting() -> Iterator[Callable[[str, Any], Any]]:
    """Makes `selection`s from Arrow tables. Connecting costs more than most of them do."""
    with _opened() as connection:
        yield (
            lambda columns, rows: (
                connection.register("t", rows).sql(f"SELECT {columns} FROM t").to_arrow_table()
            )
        )


def _opened() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=dict(_SETTINGS))  # type: ignore[arg-type]
    connection.execute("SET enable_progress_bar = false")
    return connection


def _empty(columns: list[str]) -> str:
    nulls = ", ".join(f'NULL::{_type_of(column)} AS "{column}"' for column in columns)
    return f"SELECT {nulls} WHERE false"


def _confined(
    connection: duckdb.DuckDBPyConnection, readable: list[str]
) -> duckdb.DuckDBPyConnection:
    connection.execute(f"SET allowed_paths = [{', '.join(map(quoted, dict.fromkeys(readable)))}]")
    connection.execute("SET enable_external_access = false")
    connection.execute("SET lock_configuration = true")
    return connection


def selection(generation: Generation, columns: list[str]) -> str:
    """A view's columns, from a table `t` of shards. In a tenant's, a file's name begins with its repo's."""
    repo = quoted(generation.home.root.name.encode("utf-8", "replace").decode())
    derived = _DERIVED | {"repo": f"CASE WHEN origin <> 'ring' THEN {repo} END"}
    if generation.members and "repo" in columns:
        in_corpus = "url_decode(regexp_extract(corpus, '@([^/@]*)[^@]*$', 1))"
        member = "split_part(t.file, '/', 1)" if "file" in columns else in_corpus
        derived["repo"] = f"CASE origin WHEN 'own' THEN {member} WHEN 'history' THEN {repo} END"
        derived["file"] = "if(origin = 'own', t.file[strpos(t.file, '/') + 1:], t.file)"
    return ", ".join(f'{derived.get(column, f"t.{column}")} AS "{column}"' for column in columns)


def _kept_walks(generation: Generation) -> list[dict[str, Any]]:
    return [
        {
            **question._asdict(),
            "seed": " ".join(question.seeds),
            "hop": way.hop,
            "node": node,
            "via": way.via or None,
            "edge_type": way.edge_type or None,
            "certainty": "may" if way.is_uncertain else "sure",
        }
        for question, reached in kept.every(generation.home)
        for node, way in reached.items()
    ]


def _arrow(rows: list[dict[str, Any]], columns: list[str]) -> Any:
    import pyarrow as pa

    types = {"INTEGER": pa.int32(), "BOOLEAN": pa.bool_(), "VARCHAR": pa.string()}
    return pa.Table.from_pylist(
        rows, pa.schema([(column, types[_type_of(column)]) for column in columns])
    )


def _type_of(column: str) -> str:
    return _TYPES.get(column, "VARCHAR")


def select(connection: duckdb.DuckDBPyConnection, query: str) -> Any:
    """The query's rows as an Arrow table."""
    if re.search(r"[\ud800-\udfff\0]", query):
        raise GraphyError("bad-query", "the query is not UTF-8 text")
    try:
        functions = _table_functions(connection, query)
        if refused := sorted(functions - _TABLE_FUNCTIONS):
            raise GraphyError(
                "refused", f"SQL can read the estate only, and {refused[0]}() is not allowed"
            )
        if functions & {"blast", "descend"}:  # defining the walks costs more than most queries do
            connection.execute(Path(__file__).with_name("walks.sql").read_text("utf-8"))
        return connection.sql("SELECT * FROM query(?)", params=[query]).to_arrow_table()
    except duckdb.Error as error:
        code = "refused" if isinstance(error, duckdb.PermissionException) else "bad-query"
        raise GraphyError(
            code, str(error).partition("\n\nLINE 1: SELECT * FROM query(")[0].strip()
        ) from None


def _table_functions(connection: duckdb.DuckDBPyConnection, query: str) -> set[str]:
    statements = connection.extract_statements(query)  # raises with the parser's own message
    if len(statements) != 1:
        raise GraphyError(
            "refused", f"give exactly one SELECT statement, not {len(statements)} statements"
        )
    ((text,),) = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    try:
        tree = json.loads(text)
    except RecursionError:
        raise GraphyError("bad-query", "the query is nested too deeply") from None
    if tree.get("error"):
        is_pivot = re.search(r"\bpivot\b", query, re.IGNORECASE)
        why = (
            "a PIVOT must list its values, as in `ON kind IN ('func', 'class')`"
            if is_pivot
            else "this is not one"
        )
        raise GraphyError("refused", f"SQL can read the estate only, with one SELECT, and {why}")
    names, pending = set(), [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, dict) and item.get("type") == "TABLE_FUNCTION":
            names.add(str(item["function"].get("function_name")).lower())
        pending += (
            item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        )
    return names
