"""The tables that SQLAlchemy's `Table` and SQLModel's `table=True` name, and fields' columns."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import bridges, table_rules
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import OnCall, OnSubclass, Rules
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.sqlalchemy import models
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.plugins.names import Names

_TABLE = (
    Names.exported("sqlalchemy", "Table")
    | Names.exported("sqlmodel", "Table")
    | Names.exported("flask_sqlalchemy", "SQLAlchemy.Table", "_Table")
)


def _add_core_table(call: Call) -> None:
    """`Table("orders", metadata)`. In a model's `__table__`, the table is the model's."""
    file, name, second = call.file, call.argument(0), call.argument(1)
    has_metadata = second is not None and second.string is None
    if not name or not (call.is_resolved or has_metadata):
        return
    owner = call.site.owner
    if owner and (variable := file.definition(owner).fact).name == "__table__":
        owner = variable.parent
    schema = call.argument(None, "schema")
    file.add_bridge(owner, f.BridgeKind.TABLE, name, (schema and file.text(schema)) or "")


def _add_table_named_after_class(file: BoundFile, model: Def) -> None:
    header = file.positions.headers.get(model.key)
    if not header or file.member(model.key, "__tablename__"):
        return
    if any(each.keyword == "table" and each.constant == "True" for each in header.arguments):
        name = f.Expression(f.NO_TERM, header.line, header.column)
        file.add_bridge(model.key, f.BridgeKind.TABLE, name, content=model.fact.name.lower())


def _add_columns(file: BoundFile) -> None:
    if not bridges.has_schema(file.ev):
        return
    for model in classes.defined_in(file):
        if models.is_mapped(file, model):
            _add_columns_of(file, model)


def _add_columns_of(file: BoundFile, model: Def) -> None:
    """A field that it inherits has a column in each heir's table, so the heir stands for it."""
    table = models.table_of(file, model)
    options = file.member(model.key, "__table_args__")
    schema = table_rules.schema_in(file, options.value) if options and options.value else ""
    for field in classes.own_members(file, model).values():
        owner = field.key if field.unit is file.unit else model.key
        span, column = file.span(owner), models.column_of(file, field)
        if span and column:
            at = f.Expression(f.NO_TERM, span.line, 1)
            file.add_bridge(owner, f.BridgeKind.COLUMN, at, schema, f"{table}.{column}")


RULES = Rules(
    files=(_add_columns,),
    calls=(OnCall(_TABLE, _add_core_table, if_unresolved=("Table",)),),
    classes=(
        OnSubclass(
            Names.exported("sqlmodel", "SQLModel"), _add_table_named_after_class, if_unresolved=True
        ),
    ),
)
