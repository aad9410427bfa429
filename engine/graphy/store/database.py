"""The estate's views in an in-memory DuckDB, which `confinement.py` keeps from all else."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import duckdb
from duckdb import DuckDBPyConnection as Connection

from graphy.errors import GraphyError
from graphy.store import kept, observations
from graphy.store.confinement import WALKS, checked_functions, confined, opened, quoted
from graphy.store.generation import Generation
from graphy.store.views import DERIVED, EVERY_VIEW, HISTORY, OF_EDGES, VIEWS

_INTEGERS = (
    *("line", "end_line", "col", "lines", "tokens", "number", "hop", "depth", "cycle", "size"),
    *("users", "definitions", "clone", "copies", "commits", "layer", "inside", "outside"),
)
_TYPES = {  # of the columns that are not text
    **dict.fromkeys(_INTEGERS, "INTEGER"),
    **dict.fromkeys(("is_test", "deprecated", "implicit", "on_import", "used_by_dead"), "BOOLEAN"),
    "attrs": "JSON",
    "time": "TIMESTAMP",
}
_COMPUTED = {  # the columns that are not stored as they are shown
    "src_repr": "regexp_replace(src, '^.*?://[^/]*/', '')",
    "attrs": "attrs::JSON",
    "time": "TRY_CAST(t.time AS TIMESTAMP)",
}

_HISTORY_NODE = """
    id, 'history' AS corpus, 'history' AS origin, NULL::VARCHAR AS language, false AS is_test,
    NULL::VARCHAR AS role, false AS deprecated, id.split('/')[-1] AS dotted
"""
_COMMITS_AS_NODES = f"""
    SELECT DISTINCT {_HISTORY_NODE}, 'commit' AS kind, sha[:10] AS name, NULL::VARCHAR AS file,
        NULL::INTEGER AS line, NULL::INTEGER AS end_line, subject AS signature, message AS doc
    FROM {{}}
"""
_EXCHANGES_AS_NODES = f"""
    SELECT {_HISTORY_NODE}, 'exchange' AS kind, number::VARCHAR AS name, file, line, end_line,
        NULL::VARCHAR AS signature, "user"[:4000] AS doc
    FROM {{}}
"""
# A commit that changes very much says nothing about what belongs together.
_COCHANGE = """
    WITH t AS (
        SELECT src, dst FROM {} WHERE link_type = 'touches'
        QUALIFY count(*) OVER (PARTITION BY src) <= 30
    )
    SELECT a.dst AS src, b.dst AS dst, count(*)::INTEGER AS commits
    FROM t a JOIN t b USING (src) WHERE a.dst <> b.dst GROUP BY ALL
"""
_FROM_HISTORY = {  # for a view: what each table of the history shard adds to it
    "nodes": {"commits": _COMMITS_AS_NODES, "exchanges": _EXCHANGES_AS_NODES},
    "cochange": {"links": _COCHANGE},
}
_ROUTES = """
    CREATE VIEW routes AS
    SELECT r.repo, r.dst AS id, split_part(r.dst_repr, ' ', 1) AS method,
        r.dst_repr[strpos(r.dst_repr, ' ') + 1:] AS path, r.attrs ->> 'binds' AS name,
        r.attrs ->> 'framework' AS framework, h.handler, r.file, r.line, r.certainty
    FROM adj r
    LEFT JOIN (SELECT src, min(dst) AS handler FROM adj WHERE rule = 'route' GROUP BY 1) h
        ON h.src = r.dst
    WHERE r.edge_type = 'contains' AND regexp_matches(r.dst, '^[^:]*://route/')
"""
_HISTORY_SHARD = """
    SELECT 'history' AS corpus, 'history' AS origin, 'git' AS ecosystem, NULL::VARCHAR AS version,
        '.' AS root
"""


class History(Protocol):
    def __call__(self, *, with_links: bool, is_required: bool) -> dict[str, list[str]]:
        """Each table's files. Unless it is required, an unreadable history is no error."""


class Extras(NamedTuple):
    """What some views need beyond the generation. Asked for only if a query names such a view."""

    derived: Callable[[str], list[dict[str, Any]]]
    history: History


def connect(generation: Generation, query: str, extras: Extras) -> Connection:
    """With every view, though the costly ones are empty unless the query names them."""
    mentioned = set(re.findall(r"\w+", query.lower()))
    views = _Views(generation, mentioned, extras)
    for name, view in EVERY_VIEW.items():
        views.create(name, view.columns.split())
    return confined(views.connection, views.readable)


class _Views:
    def __init__(self, generation: Generation, mentioned: set[str], extras: Extras) -> None:
        self._generation = generation
        self._mentioned = mentioned
        self._extras = extras
        self._history: dict[str, list[str]] = {}
        needs_history = bool(mentioned & {"links", *HISTORY})
        if needs_history or mentioned & {"nodes", "shards"}:
            with_links = bool(mentioned & {"links", "cochange"})
            self._history = extras.history(with_links=with_links, is_required=needs_history)
        self.readable: list[str] = []
        self.connection = opened()

    def create(self, name: str, columns: list[str]) -> None:
        if name in OF_EDGES and name in self._mentioned:
            self.connection.execute(_ROUTES)
            return
        if name in DERIVED or name in HISTORY:  # their rows say which repo they are of
            selected = _as_shown(columns, _COMPUTED)
        else:
            selected = selection(self._generation, columns)
        selects = [f"SELECT {selected} FROM {source} t" for source in self._sources(name, columns)]
        union = " UNION ALL ".join(selects) or _no_rows(columns)
        self.connection.execute(f"CREATE VIEW {name} AS {union}")

    def _sources(self, view: str, columns: list[str]) -> Iterator[str]:
        """All that the view has rows from, each as it would follow `FROM`."""
        home, history = self._generation.home, self._history
        if files := self._generation.table_files(view) or history.get(view):
            yield self._parquet(files)
        for table, sql in _FROM_HISTORY.get(view, {}).items():
            if table in history:
                yield f"({sql.format(self._parquet(history[table]))})"
        if view == "shards" and history:
            yield f"({_HISTORY_SHARD})"
        if view not in self._mentioned:
            return
        if view == "links" and observations.load(home):
            observed = self._parquet([str(observations.path_of(home))])
            yield f"({observations.LINKS.format(observed)})"
        if view == "traversals":
            yield self._registered(view, _kept_walks(self._generation), columns)
        if view in DERIVED:
            yield self._registered(view, self._extras.derived(view), columns)

    def _parquet(self, files: list[str]) -> str:
        # DuckDB takes a path for a glob, so `[`, `*` and `?` are put in brackets.
        globs = [re.sub(r"[\[*?]", r"[\g<0>]", file) for file in files]
        self.readable += [*files, *globs]
        return f"read_parquet([{', '.join(map(quoted, globs))}], hive_partitioning = false)"

    def _registered(self, view: str, rows: list[dict[str, Any]], columns: list[str]) -> str:
        self.connection.register(f"{view}_rows", _arrow(rows, columns))
        return f"{view}_rows"


def connect_to_export(sources: Mapping[str, Any]) -> Connection:
    """Each source is a PyArrow dataset with a view's columns."""
    connection = opened()
    for name, view in VIEWS.items():
        if name in sources:
            connection.register(f"{name}_rows", sources[name])
            columns = "* REPLACE (attrs::JSON AS attrs)" if name == "adj" else "*"
            rows = f"SELECT {columns} FROM {name}_rows"
        else:
            rows = _no_rows(view.columns.split())
        connection.execute(f"CREATE VIEW {name} AS {rows}")
    connection.execute(_ROUTES)
    return confined(connection, readable=())


def select(connection: Connection, query: str) -> Any:
    """The query's rows as an Arrow table."""
    try:
        # Defining the walks costs more than most queries do.
        if checked_functions(connection, query) & WALKS:
            connection.execute(Path(__file__).with_name("walks.sql").read_text("utf-8"))
        return connection.sql("SELECT * FROM query(?)", params=[query]).to_arrow_table()
    except duckdb.Error as error:
        code = "refused" if isinstance(error, duckdb.PermissionException) else "bad-query"
        message = str(error).partition("\n\nLINE 1: SELECT * FROM query(")[0].strip()
        raise GraphyError(code, message) from None


@contextmanager
def selecting() -> Iterator[Callable[[str, Any], Any]]:
    """Gives a function that applies a `selection` to an Arrow table, all on one connection."""
    with opened() as connection:

        def selected(columns: str, rows: Any) -> Any:
            connection.register("t", rows)
            return connection.sql(f"SELECT {columns} FROM t").to_arrow_table()

        yield selected


def selection(generation: Generation, columns: list[str]) -> str:
    """The SQL for a view's columns, from a table `t` of shards.

    In a tenant's shards, the file `api/app/views` stands for the repo `api` and its `app/views`.
    """
    repo = quoted(generation.home.root.name.encode("utf-8", "replace").decode())
    computed = _COMPUTED | {"repo": f"CASE WHEN origin <> 'ring' THEN {repo} END"}
    if generation.members and "repo" in columns:
        in_corpus = "url_decode(regexp_extract(corpus, '@([^/@]*)[^@]*$', 1))"
        member = "split_part(t.file, '/', 1)" if "file" in columns else in_corpus
        computed["repo"] = f"CASE origin WHEN 'own' THEN {member} WHEN 'history' THEN {repo} END"
        computed["file"] = "if(origin = 'own', t.file[strpos(t.file, '/') + 1:], t.file)"
    return _as_shown(columns, computed)


def _as_shown(columns: list[str], computed: Mapping[str, str]) -> str:
    expressions = {column: computed.get(column, f"t.{column}") for column in columns}
    return ", ".join(f'{sql} AS "{column}"' for column, sql in expressions.items())


def _no_rows(columns: list[str]) -> str:
    nulls = ", ".join(f'NULL::{_type_of(column)} AS "{column}"' for column in columns)
    return f"SELECT {nulls} WHERE false"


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
    schema = pa.schema([(column, types[_type_of(column)]) for column in columns])
    return pa.Table.from_pylist(rows, schema)


def _type_of(column: str) -> str:
    return _TYPES.get(column, "VARCHAR")
