"""Tells a routine's overloads apart, so that a DROP finds the CREATE that it undoes."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers.sql.tokens import END, WORD, Cursor, Token, identifier

# By the last word of each spelling: `character varying`, `double precision`, `with time zone`.
_TYPE_SYNONYMS = {
    "INT": "INTEGER",
    "INT4": "INTEGER",
    "INT8": "BIGINT",
    "INT2": "SMALLINT",
    "BOOL": "BOOLEAN",
    "VARYING": "VARCHAR",
    "TIMESTAMPTZ": "ZONE",
    "TIMESTAMP": "ZONE",
    "FLOAT": "PRECISION",
    "FLOAT8": "PRECISION",
    "DECIMAL": "NUMERIC",
}


def signature_of(parameters: Sequence[Token]) -> str:
    """`id int, OUT total bigint, note text DEFAULT ''` and `integer, text` are both `INTEGER,TEXT`.

    Only the last word of each type counts, since a parameter may or may not have a name.
    """
    types = []
    cursor = Cursor(parameters)
    while cursor.peek() is not END:
        start = cursor.position
        end = cursor.position - 1 if cursor.seek(",") else len(parameters)
        cursor.position = end + 1
        if parameters[start].key != "OUT":
            types.append(_type_of(parameters[start:end]))
    return ",".join(types)


def arity(signature: str) -> int:
    return len(signature.split(",")) if signature else 0


def _type_of(parameter: Sequence[Token]) -> str:
    last = ""
    for token in parameter:
        if token.key in ("DEFAULT", "=", "("):
            break
        if token.kind == WORD or not token.key:
            last = identifier(token).upper()
    return _TYPE_SYNONYMS.get(last, last)
