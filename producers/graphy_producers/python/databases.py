"""Where Python code reaches a database: SQL strings, clients' calls, and the tables that ORM models declare."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax import bridges
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.embedded import Finder, Grammar

_GRAMMAR = Grammar(
    strings=frozenset({"string"}),
    interpolation="interpolation",
    sum="binary_operator",
    member="attribute",
    call="call",
    list="list",
    assignments=frozenset({"assignment"}),
    addition="augmented_assignment",
)
_SETTING = re.compile(rb"table(?:name__|_name|_)?\s*[:=]")
_CORE_TABLE = re.compile(rb"Table\(")
_IN_MODEL = frozenset({"__tablename__", "_table_"})
_IN_META = frozenset({"db_table", "table_name", "table", "tablename"})
_SCHEMA = re.compile(r"""\bschema["']?\s*[:=]\s*["'](\w+)["']""")
_HOLDS_TABLES = re.compile(r"meta|Column\(", re.IGNORECASE)


def report(builder: Builder, root: Node) -> None:
    finder = Finder(builder, root, _GRAMMAR)
    finder.report()
    for name in finder.nodes_at(_SETTING):
        if (
            (setting := name.parent)
            and setting.child(0) == name
            and (model := finder.owner(name, f.CLASS))
        ):
            _setting(finder, builder.text(name), setting, model)
    for name in finder.nodes_at(_CORE_TABLE):
        callee = name.parent if name.parent and name.parent.type == "attribute" else name
        if builder.text(name) == "Table" and (call := finder.call_of(callee)):
            _core_table(finder, call)


def _setting(finder: Finder, name: str, setting: Node, model: str) -> None:
    builder = finder.builder
    definition, whole = builder.definitions[model], builder.wholes[model]
    if setting.type == "keyword_argument" and setting.parent == whole.child_by_field_name(
        "superclasses"
    ):
        # SQLModel names a table after its class.
        if re.fullmatch(
            r"table\s*=\s*True", builder.text(setting)
        ) and "__tablename__" not in builder.text(whole):
            bridges.table(
                builder,
                definition.name.lower(),
                whole.child_by_field_name("name") or whole,
                owner=model,
            )
    elif (
        setting.type == "assignment"
        and builder.definitions[finder.owner(setting) or model].sort != f.FUNCTION
    ):
        is_meta = definition.name == "Meta" and name in _IN_META and bool(definition.parent)
        if is_meta or name in _IN_MODEL:
            options = builder.text(whole) if is_meta else _table_arguments(builder, model)
            owner = definition.parent if is_meta else model
            finder.name(
                f.BridgeKind.TABLE, setting.child_by_field_name("right"), owner, _schema(options)
            )


def _table_arguments(builder: Builder, model: str) -> str:
    whole = builder.wholes.get(f"{model}.__table_args__")
    return builder.text(whole) if whole else ""


def _core_table(finder: Finder, call: Node) -> None:
    """SQLAlchemy's `Table("orders", metadata)`. Other libraries' tables take no metadata."""
    builder, arguments = finder.builder, finder.arguments(call)
    if (
        len(arguments) > 1
        and arguments[1].type != "string"
        and _HOLDS_TABLES.search(builder.text(arguments[1]))
    ):
        owner = finder.owner(call)
        if owner and builder.definitions[owner].name == "__table__":
            owner = builder.definitions[owner].parent
        finder.name(f.BridgeKind.TABLE, arguments[0], owner, _schema(builder.text(call)))


def _schema(options: str) -> str:
    return match[1] if (match := _SCHEMA.search(options)) else ""
