"""What a SQL file's path says: which schema it belongs to, and when it runs."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import IntEnum
from itertools import dropwhile
from typing import NamedTuple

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
    rf"""(?:.*[-_])?(?:sql|schemas?|ddl|dumps?|seeds?|quer(?:y|ies)) | db | databases? | data
    | supabase | prisma | drizzle | flyway | liquibase | tables | views | functions | procedures
    | triggers | policies | src | main | resources | scripts? | docker(?:-.*)? | init(?:db)?
    | setup | deploy | config | assets | backups? | docs?
    | v?\d.* | {_VENDORS.pattern} | {_TESTS.pattern} | {_MIGRATIONS.pattern}""",
    re.VERBOSE | re.IGNORECASE,
)
_DUMPS = ("schema.", "structure.", "dump.", "latest.")
_VERSIONED = re.compile(
    r"(?:[vb]|(?:patch|migration|upgrade|update|delta|change)[-_]?v?)?\d", re.IGNORECASE
)
_DATE = re.compile(r"^20\d\d[01]\d[0-3]\d\d{0,5}$")
_FLYWAY = re.compile(r"[VB](\d[\d._]*?)__")


class Stage(IntEnum):
    """Files run stage by stage, so a later one has the last word."""

    FIXTURE = 0
    SCRIPT = 1  # a dump, a declared schema, queries
    MIGRATION = 2
    REPEATED = 3  # Flyway's `R__` files


class _Piece(NamedTuple):
    """A word or a number of a name, as it sorts."""

    is_number: bool
    number: int = 0
    word: str = ""


class Role(NamedTuple):
    root: str  # the folder of the project whose schema this is
    stage: Stage
    vendor: str  # where a project keeps one set of files for each database
    order: tuple[_Piece, ...]  # within its stage


def role_of(path: str, is_project: Callable[[str], bool]) -> Role:
    """`shop/db/migrations/002_tax.sql` is a migration of `shop`, and runs before `010_fees.sql`.

    It depends on no other SQL file, so that adding one renames nothing.
    """
    parts = path.split("/")
    *folders, name = parts
    project_depth = len(folders)
    while project_depth and not is_project("/".join(folders[:project_depth])):
        project_depth -= 1
    root_depth = _root_depth(folders, project_depth)
    version = list(dropwhile(lambda part: not _VERSIONED.match(part), parts[root_depth:]))
    if flyway := _FLYWAY.match(name):
        sort_text = re.sub(r"[._]", "/", flyway[1])
    else:
        sort_text = "/".join(version).lstrip("vV") or path
    return Role(
        root="/".join(folders[:root_depth]),
        stage=_stage(parts[project_depth:], is_versioned=bool(version)),
        vendor=next(filter(_VENDORS.fullmatch, re.split(r"[/._-]", path.lower())), ""),
        order=_natural(sort_text),
    )


def _root_depth(folders: list[str], project_depth: int) -> int:
    """How many folders name the schema's owner: those before the plumbing, such as `db/sql`."""
    depth = _first(_MIGRATIONS, folders, project_depth)
    if depth == len(folders):
        depth = _first(_PLUMBING, folders, project_depth)
    while depth > project_depth and _PLUMBING.fullmatch(folders[depth - 1]):
        depth -= 1
    return depth


def _stage(parts: list[str], is_versioned: bool) -> Stage:
    """`parts` are those of the path within its project."""
    *folders, name = parts
    if any(map(_TESTS.fullmatch, parts)):
        return Stage.FIXTURE
    if name.startswith("R__"):
        return Stage.REPEATED
    is_dump = name.lower().startswith(_DUMPS)
    if is_versioned or (any(map(_MIGRATIONS.fullmatch, folders)) and not is_dump):
        return Stage.MIGRATION
    return Stage.SCRIPT


def _first(pattern: re.Pattern[str], folders: list[str], start: int) -> int:
    return next(
        (at for at in range(start, len(folders)) if pattern.fullmatch(folders[at])), len(folders)
    )


def _to_the_second(date: re.Match[str]) -> str:
    """A migration that is named after a day runs after the timestamps of the days before."""
    return date[0].ljust(len("YYYYMMDDhhmmss"), "0")


def _natural(text: str) -> tuple[_Piece, ...]:
    """`2` comes before `10`, and `1_init` before `1.1_more`."""
    stem = re.sub(r"(?i)\.sql$", "", text)
    return tuple(map(_piece, re.findall(r"[0-9]{1,40}|[^\W\d_]+", stem)))


def _piece(text: str) -> _Piece:
    if text.isdecimal():
        return _Piece(is_number=True, number=int(_DATE.sub(_to_the_second, text)))
    return _Piece(is_number=False, word=text)
