"""Finds what a name means among the repo's schemas, as seen from one file.

The locator publishes the catalog as a module whose children are names, so each lookup is recorded.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from graphy_producers.sql import engines
from graphy_producers.sql.events import FUNC, TABLE, TRIGGER, Name
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Reason

Rivals: TypeAlias = dict[str, list[str]]  # for a project, those whose schemas it does not see
RIVALS: Final = ""  # the child that holds them
_SYSTEM_SCHEMAS = frozenset(
    {"pg_catalog", "information_schema", "performance_schema", "mysql", "sys"}
)
_SHARED_PROJECTS = frozenset(
    {"db", "database", "schema", "migrations", "supabase", "shared", "common"}
)
# A schema off to the side must share two more folders with a file than one that encloses it.
_DETOUR = 1.5


class Entry(NamedTuple):
    root: str
    kind: str
    schema: str
    name: str
    ignores_case: bool
    id: str  # empty for a name that was dropped or renamed
    engine: str


class Found(NamedTuple):
    ids: tuple[str, ...]
    is_sure: bool = False
    reason: Reason | None = None  # why there is no id


def key_of(kind: str, name: str) -> str:
    return f"{kind if kind in (FUNC, TRIGGER) else TABLE} {name.lower()}"


def key_of_columns(table_id: str) -> str:
    """Its child has their ids by name, in lower case. That of a name which is gone is empty."""
    return f"columns {table_id}"


def encode(entries: Iterable[Entry]) -> str:
    return json.dumps(sorted(entries))


def decode(text: object) -> list[Entry]:
    return [Entry(*fields) for fields in json.loads(text)] if isinstance(text, str) else []


def decode_rivals(text: object) -> Rivals:
    return dict(json.loads(text)) if isinstance(text, str) else {}


def is_spelled(name: Name, declared: str, ignores_case: bool) -> bool:
    """In PostgreSQL, `Orders` means the table `orders`, but `"Orders"` does not."""
    if name.name == declared:
        return True
    if ignores_case:
        return name.name.lower() == declared.lower()
    return not name.is_exact and name.name.lower() == declared


def look_up(
    entries: Sequence[Entry],
    rivalry: Rivals,
    file: str,
    name: Name,
    engine: str,
    search_path: str = "",
) -> Found:
    """If `api` and `worker` both have `orders`, then in `api/app.py` it means that of `api`.

    The nearest project wins, then the schema on the search path, then the default one. `entries`
    are those under the name's key, and `engine` is that of the SQL which has the name.
    """
    home = max((root for root in rivalry if _encloses(root, file)), key=len, default="")
    seen = [
        entry
        for entry in entries
        if is_spelled(name, entry.name, entry.ignores_case)
        and (not name.schema or entry.schema == name.home)
        and entry.root not in rivalry.get(home, ())
    ]
    # The signs of a relational engine are weak: ClickHouse has `::` too.
    same_engine = [entry for entry in seen if entry.engine == engine]
    if same_engine or engine in engines.OTHERS:
        seen = same_engine
    if not seen:
        is_system = name.schema in _SYSTEM_SCHEMAS or name.name.startswith(("pg_", "sqlite_"))
        return Found((), reason=reasons.BUILTIN if is_system else reasons.UNDEFINED)

    def by_place(entry: Entry) -> tuple[float, bool]:
        return _nearness(entry.root, file), bool(entry.id)

    def by_name(entry: Entry) -> tuple[bool, bool, bool]:
        return entry.schema == search_path, not entry.schema, entry.name == name.name

    nearest = _best(seen, by_place)
    chosen: list[Entry] = []
    for each in sorted({entry.engine for entry in nearest}):
        chosen += _best([entry for entry in nearest if entry.engine == each], by_name)
    first = chosen[0]
    if not first.id:
        return Found((), reason=reasons.DROPPED)
    is_plain = bool(name.schema) or first.schema in ("", search_path)
    is_sure = (
        len(chosen) == 1 and is_plain and first.engine == engine and _encloses(first.root, file)
    )
    return Found(tuple(entry.id for entry in chosen), is_sure)


def _best(entries: Sequence[Entry], rank: Callable[[Entry], tuple[float, ...]]) -> list[Entry]:
    best = max(map(rank, entries))
    return [entry for entry in entries if rank(entry) == best]


def _encloses(root: str, file: str) -> bool:
    return not root or file.startswith(f"{root}/")


def _nearness(root: str, file: str) -> float:
    shared = 0
    for ours, theirs in zip(root.split("/"), file.split("/")[:-1], strict=False):
        if ours != theirs:
            break
        shared += 1
    return shared if _encloses(root, file) else shared - _DETOUR


def rivals(tables: Mapping[str, set[str]]) -> Rivals:
    """Two projects side by side that each have a table of the same name do not share a database."""

    def is_rival(root: str, other: str) -> bool:
        is_apart = root != other and not _encloses(root, other) and not _encloses(other, root)
        is_shared = other.rpartition("/")[2] in _SHARED_PROJECTS
        return is_apart and not is_shared and not tables[root].isdisjoint(tables[other])

    roots = sorted(tables)
    found = {root: [other for other in roots if is_rival(root, other)] for root in roots}
    return {root: others for root, others in found.items() if others}
