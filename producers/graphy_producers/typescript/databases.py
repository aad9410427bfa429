"""Where TypeScript code reaches a database: SQL strings, clients' calls, and the tables that ORM models declare."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax import bridges
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.embedded import Finder, Grammar
from graphy_producers.syntax.trees import first_part, parts

_GRAMMAR = Grammar(
    strings=frozenset({"string", "template_string"}),
    interpolation="template_substitution",
    sum="binary_expression",
    member="member_expression",
    call="call_expression",
    list="array",
    assignments=frozenset({"variable_declarator", "assignment_expression"}),
    addition="augmented_assignment_expression",
)
_DECORATOR = re.compile(rb"@((?:View)?Entity|Table)\(")
_FACTORY = re.compile(rb"Table\(|View\(|knex[(<]")
_FACTORY_NAME = re.compile(r"(?:pg|mysql|sqlite|singlestore)(?:Table|View|MaterializedView)|knex")
_SETTING = re.compile(rb"table(?:Name\b|\s*=)")
_TAKES_OPTIONS = re.compile(r"(?:\.init|\.define|\.extend|\bEntitySchema)$")


def report(builder: Builder, root: Node) -> None:
    finder = Finder(builder, root, _GRAMMAR)
    finder.report()
    for name in finder.nodes_at(_DECORATOR, 1):
        if call := finder.call_of(name):
            _decorator(finder, call)
    for name in finder.nodes_at(_FACTORY):
        callee = name.parent if name.type == "property_identifier" and name.parent else name
        if _FACTORY_NAME.fullmatch(builder.text(name)) and (call := finder.call_of(callee)):
            finder.name(
                f.BridgeKind.TABLE, next(iter(finder.arguments(call)), None), finder.owner(call)
            )
    for name in finder.nodes_at(_SETTING):
        if (setting := name.parent) and name.type == "property_identifier":
            _setting(finder, builder.text(name), setting)


def _decorator(finder: Finder, call: Node) -> None:
    """TypeORM's and MikroORM's `@Entity`, and Sequelize's `@Table`."""
    decorated = call.parent.parent if call.parent else None
    model = decorated and (decorated.child_by_field_name("declaration") or decorated)
    arguments = finder.arguments(call)
    if model and arguments and (owner := finder.owner(model, f.CLASS)):
        options = _options(finder.builder, arguments[-1])
        name = (
            options.get("tableName") or options.get("name")
            if arguments[0].type == "object"
            else arguments[0]
        )
        finder.name(f.BridgeKind.TABLE, name, owner, _schema(finder, options))


def _setting(finder: Finder, name: str, setting: Node) -> None:
    builder = finder.builder
    if (
        setting.type == "pair"
        and name == "tableName"
        and (options := setting.parent)
        and options.parent
    ):
        call = options.parent.parent
        callee = call and (
            call.child_by_field_name("function") or call.child_by_field_name("constructor")
        )
        if callee and _TAKES_OPTIONS.search(text := builder.text(callee)):
            model = text.removesuffix(".init")
            owner = (
                model
                if model in builder.spans
                else finder.owner(setting, f.CLASS)
                if model != text
                else ""
            )
            value, schema = (
                setting.child_by_field_name("value"),
                _schema(finder, _options(builder, options)),
            )
            finder.name(f.BridgeKind.TABLE, value, owner or finder.owner(setting), schema)
    elif name in ("table", "tableName") and any(
        child.type.startswith("static") for child in setting.children
    ):
        body = setting.child_by_field_name("body")  # Objection's is a getter
        statement = first_part(body) if body else None
        value = first_part(statement) if statement else setting.child_by_field_name("value")
        finder.name(f.BridgeKind.TABLE, value, finder.owner(setting, f.CLASS))


def _options(builder: Builder, node: Node) -> dict[str, Node]:
    pairs = (
        [parts(pair) for pair in parts(node) if pair.type == "pair"]
        if node.type == "object"
        else []
    )
    return {builder.text(pair[0]): pair[-1] for pair in pairs}


def _schema(finder: Finder, options: dict[str, Node]) -> str:
    content = finder.text(options["schema"]).content if "schema" in options else ""
    return "" if bridges.HOLE in content else content
