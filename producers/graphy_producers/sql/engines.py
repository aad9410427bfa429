"""Which database engine some SQL is for.

PostgreSQL, MySQL and SQLite are one family: a project that has files for several of them runs one
application on any of them. A ClickHouse beside them is another database, even with the same tables.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from graphy_producers.sql.tokens import HOLE, QUOTED, SYMBOL, WORD, Token

UNKNOWN: Final = ""
RELATIONAL: Final = "relational"
CLICKHOUSE: Final = "clickhouse"
BIGQUERY: Final = "bigquery"
SNOWFLAKE: Final = "snowflake"
CASSANDRA: Final = "cassandra"
DUCKDB: Final = "duckdb"
OTHERS: Final = (CLICKHOUSE, BIGQUERY, SNOWFLAKE, CASSANDRA, DUCKDB)

# What no other engine would accept. ClickHouse's names are told by their case.
_SIGNS = {
    CLICKHOUSE: r"""
        \b(?: \w*MergeTree | UInt(?:8|16|32|64) | DateTime64
            | (?i:prewhere|array\ join|on\ cluster) )\b
        | \b(?: LowCardinality | FixedString | Nullable | (?:count|sum|avg|min|max|uniq|any)If
              | uniq(?:Exact|Combined|Merge|State) | arg(?:Min|Max) | group(?:Uniq)?Array
              | arrayJoin | toStartOf\w+ | toDateTime | toYYYYMM(?:DD)? | toUnixTimestamp
              | JSONExtract\w+ )\ \(
        | \{\w+:\ ?(?: String | UUID | Date\w* | U?Int\d+ | Float\d+ | Bool | Identifier | Array\( )
    """,
    BIGQUERY: r"""
        \b(?: INT64 | FLOAT64 | _TABLE_SUFFIX | _PARTITION(?:TIME|DATE) )\b | \b(?i:safe_cast)\ \(
    """,
    SNOWFLAKE: r"(?i: \btimestamp_[nl]tz\b | \blateral\ flatten\ \( | \btransient\ table\b )",
    CASSANDRA: r"""
        (?i: \b(?: allow\ filtering | using\ ttl | clustering\ order\ by | create\ keyspace )\b )
    """,
    DUCKDB: r"(?i: \bread_(?:parquet|csv_auto|json_auto)\ \( )",
}
_RELATIONAL_SIGNS = (
    r"(?i: ::\ ?[a-z] | \b(?: on\ conflict | on\ duplicate\ key | returning | jsonb )\b )"
)


def engine_of(tokens: Sequence[Token]) -> str:
    """Comments and strings are no evidence, so this reads tokens."""
    code = " ".join(
        token.text if token.kind in (WORD, SYMBOL, HOLE) else QUOTED for token in tokens
    )
    for engine, signs in _SIGNS.items():
        if re.search(signs, code, re.VERBOSE):
            return engine
    return RELATIONAL if re.search(_RELATIONAL_SIGNS, code, re.VERBOSE) else UNKNOWN
