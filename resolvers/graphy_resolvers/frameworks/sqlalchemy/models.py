"""SQLAlchemy's mapped classes, and their relationships both ways."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.plugins.names import Names


def exported(*names: str) -> Names:
    """By SQLAlchemy, or by a library that passes its names on."""
    return (
        Names.exported("sqlalchemy", *names)
        | Names.exported("sqlmodel", *names)
        | Names.exported("flask_sqlalchemy", *names)
    )


COLUMNS = exported("Column", "mapped_column") | Names.exported("sqlmodel", "Field")
RELATIONSHIPS = exported("relationship", "Relationship")
FOREIGN_KEY = exported("ForeignKey")
MAPPED = exported("Mapped")
_BASES = exported("DeclarativeBase", "SQLModel", "Model")
_BEFORE_CAPITAL = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


class Relationship(NamedTuple):
    field: Def
    target: Def
    is_one: bool  # if not, it may be a list
    is_query: bool


def is_mapped(file: SourceFile, cls: Def) -> bool:
    return classes.is_own(cls) and file.ev.get(cls.memos, is_mapped, False, _is_mapped, file, cls)


def _is_mapped(file: SourceFile, cls: Def) -> bool:
    """Its base is often made by a call, so what its body has must tell."""
    if not cls.fact.bases and not cls.fact.decorators:
        return False
    if classes.derives_from(file, cls, _BASES):
        return True
    members = classes.own_members(file, cls)
    is_named = "__tablename__" in members or "__table__" in members
    return is_named or any(_is_column(file, each) for each in members.values())


def _is_column(file: SourceFile, member: Def) -> bool:
    """`Mapped[str]` says so too."""
    terms = member.unit.terms
    declared = terms[file.ev.body(member).value]
    applied = terms[declared.annotation] if isinstance(declared, f.Typed) else None
    if isinstance(applied, f.Apply):
        return SourceFile(file.ev, member.unit).identity(applied.base).is_among(MAPPED)
    return classes.is_made_by(file, member, COLUMNS)


def mapped_in(file: SourceFile, value: Value) -> list[Def]:
    return [each for each in classes.in_value(value) if is_mapped(file, each)]


def all_mapped(file: SourceFile) -> list[Def]:
    return file.shared(_all_mapped, [])


def _all_mapped(file: SourceFile) -> list[Def]:
    homes = file.importers_of("sqlalchemy", with_tests=False)
    return [cls for home in homes for cls in classes.at_top_of(home) if is_mapped(file, cls)]


def named_by(written: Written | None) -> Def | None:
    """By the class itself, a function that gives it, or its name in the registry."""
    if not written:
        return None
    file, value = written.file, written.value
    if any(isinstance(atom, v.Function) for atom in value):
        value = classes.result_of(file, value)
    if found := classes.in_value(tuple([atom for atom in value if isinstance(atom, v.Class)])):
        return found[0]
    name = strings.first(written).rpartition(".")[2]
    here = file.ev.entry(file.unit, f.TOP, name)
    found = mapped_in(file, file.ev.value(file.unit, here)) if here else []
    found = found or [each for each in all_mapped(file) if each.fact.name == name]
    return found[0] if len(found) == 1 else None


def table_of(file: SourceFile, cls: Def) -> str:
    """Without a name, Flask-SQLAlchemy takes the class's in snake case, and SQLModel in lower."""
    if given := classes.setting(file, cls, "__tablename__"):
        return strings.first(given)
    if classes.derives_from(file, cls, Names.under("sqlmodel")):
        return cls.fact.name.lower()
    return _BEFORE_CAPITAL.sub("_", cls.fact.name).lower()


def declarations(file: SourceFile, field: Def, names: Names) -> list[WrittenCall]:
    if field.fact.sort != f.VARIABLE:
        return []
    if not field.fact.flags & f.ANNOTATED and not classes.is_made_by(file, field, names):
        return []
    return [each for each in follow.makers(Written.of_variable(file, field)) if each.is_of(names)]


def column_of(file: SourceFile, field: Def) -> str:
    """Its own name, unless it is given another. An annotation alone may declare a column."""
    for call in declarations(file, field, COLUMNS):
        for column in (call, *follow.makers(call.argument(None, "sa_column"))):
            given = column.argument(None if column.name == "Field" else 0, "name")
            if names := strings.known(given):
                return names[0]
        return field.fact.name
    is_declared = field.fact.sort == f.VARIABLE and field.fact.flags & f.ANNOTATED
    return field.fact.name if is_declared else ""


def foreign_keys(column: WrittenCall) -> list[Written]:
    """The strings such as `"users.id"`."""
    made = [each for given in column.positional for each in follow.makers(given)]
    found = [each.argument(0, "column") for each in made if each.is_of(FOREIGN_KEY)]
    return [each for each in (*found, column.argument(None, "foreign_key")) if each]


def _points_at(file: SourceFile, cls: Def, target: Def) -> bool:
    table = table_of(file, target)
    return any(
        strings.first(key).rpartition(".")[0].rpartition(".")[2] == table
        for field in classes.own_members(file, cls).values()
        for column in declarations(file, field, COLUMNS)
        for key in foreign_keys(column)
    )


def _is_query(call: WrittenCall) -> bool:
    return strings.first(call.argument(None, "lazy")) in ("dynamic", "write_only")


def relationship(file: SourceFile, field: Def) -> Relationship | None:
    owner = classes.around(file, field)
    for call in declarations(file, field, RELATIONSHIPS):
        if owner and (target := named_by(call.argument(0, "argument"))):
            is_many = call.argument(1, "secondary") is not None or target is owner
            is_one = call.is_given("uselist", "False") or (
                not is_many and _points_at(file, owner, target)
            )
            return Relationship(field, target, is_one, _is_query(call))
    return None


def backref(file: SourceFile, cls: Def, name: str) -> Relationship | None:
    by_name = file.shared(_backrefs, {})
    found = (by_name.get((each, name)) for each in classes.own_lineage(file, cls))
    return next(filter(None, found), None)


def _backrefs(file: SourceFile) -> dict[tuple[Def, str], Relationship]:
    return {key: back for cls in all_mapped(file) for key, back in _backrefs_made_by(file, cls)}


def _backrefs_made_by(file: SourceFile, cls: Def) -> Iterator[tuple[tuple[Def, str], Relationship]]:
    for field in classes.written_in(file, cls).values():
        for call in declarations(file, field, RELATIONSHIPS):
            given, forward = call.argument(None, "backref"), relationship(file, field)
            if not given or not forward:
                continue
            detailed = next(iter(follow.makers(given)), None)
            name = strings.first(detailed.argument(0, "name") if detailed else given)
            is_one = _points_at(file, forward.target, cls) and forward.target is not cls
            is_query = detailed is not None and _is_query(detailed)
            yield (forward.target, name), Relationship(field, cls, is_one, is_query)
