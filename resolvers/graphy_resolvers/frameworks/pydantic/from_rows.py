"""A schema that is filled from a row of SQLAlchemy's reads the columns named as its fields.

    OrderOut.model_validate(order)           # surely
    Repository(session, Order, OrderOut)     # perhaps: what is given both usually does that

Each such field depends on its column, and so does the code that surely fills it. A handler depends
on the fields of its response, which its framework reads.
"""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.sqlalchemy import models
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.frameworks.written.code import WrittenCall, all_calls
from graphy_resolvers.plugins.names import Names

_SCHEMAS = Names.exported("pydantic", "BaseModel") | Names.exported("sqlmodel", "SQLModel")
_OF_ROUTES = ("get", "post", "put", "patch", "delete", "api_route")
_MAX_NESTING = 3


def add_columns(file: BoundFile) -> None:
    if file.unit.place.is_test:
        return
    has_rows = file.uses_framework("sqlalchemy")
    for call in all_calls(file):
        if call.site.edge_type is f.DECORATES:
            _add_response(file, call)
            continue
        if not has_rows:
            continue
        arguments = call.site.arguments
        if call.name in ("model_validate", "from_orm") and (row := call.argument(0, "obj")):
            _add(file, call, call.receiver_value, row.value, is_sure=True)
        elif sum(each.form is f.NAME for each in arguments) > 1:
            named = [atom for each in arguments for atom in file.value(each)]
            given = tuple([atom for atom in named if isinstance(atom, v.Class)])
            if len(given) > 1 and call.name not in ("isinstance", "issubclass"):
                _add(file, call, given, given, is_sure=False)


def _add_response(file: BoundFile, decorator: WrittenCall) -> None:
    handler = file.definition(decorator.site.owner)
    if decorator.name not in _OF_ROUTES or not file.ev.is_handler(handler):
        return
    given = decorator.argument(None, "response_model")
    returned = classes.result_of(file, decorator.decorated)
    schemas = given.value if given else returned
    _add(file, decorator, schemas, returned, is_sure=True)
    for field in _fields(file, schemas, set()):
        name = field.fact.name
        file.add_use(handler.key, (v.Variable(field),), decorator.site, rule=FIELD, text=name)


def _fields(file: SourceFile, schemas: Value, seen: set[Def]) -> Iterator[Def]:
    """Those of nested schemas too."""
    for schema in [each for each in _classes_in(schemas) if _is_schema(file, each)]:
        for field in classes.own_members(file, schema).values():
            if (
                field not in seen
                and field.fact.sort == f.VARIABLE
                and field.fact.flags & f.ANNOTATED
            ):
                seen.add(field)
                yield field
                yield from _fields(file, file.ev.held((v.Variable(field),)), seen)


def _add(file: BoundFile, call: WrittenCall, schemas: Value, rows: Value, is_sure: bool) -> None:
    for field, column in dict.fromkeys(_pairs(file, schemas, rows, set())):
        target, name = (v.Variable(column),), column.fact.name
        file.add_use(field.id, target, call.site, rule=FIELD, text=name, is_sure=is_sure)
        if is_sure:
            file.add_use(call.site.owner, target, call.site, rule=FIELD, text=name)


def _pairs(
    file: SourceFile, schemas: Value, rows: Value, seen: set[tuple[Def, Def]]
) -> Iterator[tuple[Def, Def]]:
    """Each field with its column, also through relationships."""
    mapped = [each for each in _classes_in(rows) if models.is_mapped(file, each)]
    if len(mapped) != 1:
        return
    (model,) = mapped
    for schema in _classes_in(schemas):
        if schema is model or (schema, model) in seen or not _is_schema(file, schema):
            continue
        seen.add((schema, model))
        columns = classes.own_members(file, model)
        for name, field in classes.own_members(file, schema).items():
            column = columns.get(name)
            is_field = field.fact.sort == f.VARIABLE and field.fact.flags & f.ANNOTATED
            if is_field and column and column is not field and column.fact.sort == f.VARIABLE:
                yield field, column
                nested = file.ev.held((v.Variable(field),))
                related = file.ev.held(classes.attribute(file, (v.Instance(model),), name))
                yield from _pairs(file, nested, related, seen)


def _is_schema(file: SourceFile, cls: Def) -> bool:
    return classes.is_own(cls) and classes.derives_from(file, cls, _SCHEMAS)


def _classes_in(value: Value, depth: int = 0) -> list[Def]:
    """Those of the repo's that it is, or that it holds as a list does."""
    found: list[Def] = []
    for atom in value:
        inner: list[Value] = []
        if isinstance(atom, (v.Class, v.Instance)) and classes.is_own(atom.definition):
            found.append(atom.definition)
        elif isinstance(atom, (v.Class, v.Instance)):
            inner = [bound for _, bound in atom.bindings]
        elif isinstance(atom, v.Composite):
            inner = list(atom.parts)
        if depth < _MAX_NESTING:
            found += [each for part in inner for each in _classes_in(part, depth + 1)]
    return list(dict.fromkeys(found))
