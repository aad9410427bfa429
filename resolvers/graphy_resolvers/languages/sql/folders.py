"""What a SQL file's path says: which schema it belongs to, and when it runs."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, NamedTuple

# A file of a later stage has the last word.
FIXTURE: Final = 0
SCRIPT: Final = 1  # a dump, a declared schema, queries
MIGRATION: Final = 2
REPEATED: Final = 3  # Flyway's `R__` files

_MIGRATIONS = re.compile(
    r"(?:.*[-_.])?(?:migrations?|migrate|evolutions|changelogs?)(?:[-_.].*)?", re.IGNORECASE
)
_VENDORS = re.compile(
    r"(?:postgres(?:ql)?|pg|pgsql|mysql|mariadb|sqlite3?|cockroach(?:db)?|clickhouse|mssql|h2)"
)
_TESTS = re.compile(
    r"_*(?:tests?|spec|e2e|fixtures|testdata)_*|.*[._]test\.sql|test_.*\.sql", re.IGNORECASE
)
# Folders that say what their files are, and not which project they belong to.
_PLUMBING = re.compile(
    rf"""(?:.*[-_])?(?:sql|schemas?|ddl|dumps?|seeds?|quer(?:y|ies)) | db | databases? | data | supabase | prisma
    | drizzle | flyway | liquibase | tables | views | functions | procedures | triggers | policies | src | main
    | resources | scripts? | docker(?:-.*)? | init(?:db)? | setup | deploy | config | assets | backups? | docs?
    | v?\d.* | {_VENDORS.pattern} | {_TESTS.pattern} | {_MIGRATIONS.pattern}""",
    re.VERBOSE | re.IGNORECASE,
)
_VERSIONED = re.compile(
    r"(?:[vb]|(?:patch|migration|upgrade|update|delta|change)[-_]?v?)?\d", re.IGNORECASE
)
_DATE = re.compile(r"^20\d\d[01]\d[0-3]\d\d{0,5}$")
_FLYWAY = re.compile(r"[VB](\d[\d._]*?)__")


class Seat(NamedTuple):
    root: str  # the folder of the project whose schema this is
    stage: int
    vendor: str  # where a project keeps one set of files for each database
    order: tuple[tuple[int, int, str], ...]


def seat_of(path: str, is_project: Callable[[str], bool]) -> Seat:
    """It depends on no other SQL file, so that adding one renames nothing."""
    parts = path.split("/")
    folders = parts[:-1]
    floor = next(
        (depth for depth in range(len(folders), 0, -1) if is_project("/".join(folders[:depth]))), 0
    )
    depth = _first(_MIGRATIONS, folders, floor)
    is_in_migrations = depth < len(folders)
    depth = depth if is_in_migrations else _first(_PLUMBING, folders, floor)
    while depth > floor and _PLUMBING.fullmatch(folders[depth - 1]):
        depth -= 1
    version = next(
        (parts[at:] for at in range(depth, len(parts)) if _VERSIONED.match(parts[at])), []
    )
    if any(map(_TESTS.fullmatch, parts[floor:])):
        stage = FIXTURE
    elif parts[-1].startswith("R__"):
        stage = REPEATED
    else:
        is_dump = parts[-1].lower().startswith(("schema.", "structure.", "dump.", "latest."))
        stage = MIGRATION if version or (is_in_migrations and not is_dump) else SCRIPT
    vendor = next(
        (word for word in re.split(r"[/._-]", path.lower()) if _VENDORS.fullmatch(word)), ""
    )
    flyway = _FLYWAY.match(parts[-1])
    order = _natural(
        re.sub(r"[._]", "/", flyway[1]) if flyway else "/".join(version).lstrip("vV") or path
    )
    return Seat("/".join(folders[:depth]), stage, vendor, order)


def _first(pattern: re.Pattern[str], folders: list[str], start: int) -> int:
    return next(
        (at for at in range(start, len(folders)) if pattern.fullmatch(folders[at])), len(folders)
    )


def _to_the_second(date: re.Match[str]) -> str:
    """A migration that is named after a day runs after the timestamps of the days before."""
    return date[0].ljust(len("YYYYMMDDhhmmss"), "0")


def _natural(text: str) -> tuple[tuple[int, int, str], ...]:
    """`2` comes before `10`, and `1_init` before `1.1_more`."""
    pieces = re.findall(r"[0-9]{1,40}|[^\W\d_]+", re.sub(r"(?i)\.sql$", "", text))
    return tuple(
        (1, int(_DATE.sub(_to_the_second, piece)), "") if piece.isdecimal() else (0, 0, piece)
        for piece in pieces
    )
