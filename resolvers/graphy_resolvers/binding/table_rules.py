"""Turns what a framework declares about tables into rules that add bridges."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding.rules import OnCall, OnSubclass, Rules
from graphy_resolvers.binding.tables import TableCall, TableSetting
from graphy_resolvers.binding.values import Class

if TYPE_CHECKING:
    from graphy_resolvers.binding.rule_call import Call
    from graphy_resolvers.binding.rule_file import BoundFile
    from graphy_resolvers.binding.world import Def


_ALIAS_AFTER_AS = re.compile(r"\s+as\s+\w+$", re.IGNORECASE)
_ANY_ALIAS = re.compile(r"\s+(?:as\s+)?\w+\s*$", re.IGNORECASE)


def rules_of(declarations: Sequence[TableCall | TableSetting]) -> Rules:
    calls, classes, files = [], [], []
    for each in declarations:
        if isinstance(each, TableCall):
            calls.append(OnCall(each.names, partial(add_call, each), each.if_unresolved))
        elif each.bases:
            classes.append(OnSubclass(each.bases, partial(_add_setting, each), if_unresolved=True))
        else:
            files.append(partial(_add_settings_of_any_class, each))
    return Rules(calls=tuple(calls), classes=tuple(classes), files=tuple(files))


def add_call(declared: TableCall, call: Call) -> bool:
    """Gives whether the call is one that names a table or a routine."""
    name = call.option(*declared.keywords) or call.argument(declared.position)
    if not name or len(call.site.arguments) < declared.least_arguments:
        return False
    if not call.is_resolved and declared.steps and not _is_in_chain(call, declared.steps):
        return False
    kind = f.BridgeKind.ROUTINE if declared.is_routine else f.BridgeKind.TABLE
    owner = _receiving_class(call) if declared.is_of_receiver else None
    alias = _ANY_ALIAS if declared.takes_alias else _ALIAS_AFTER_AS
    content = alias.sub("", call.file.text(name) or "")
    if content and "(" not in content:  # else it is computed, or a subquery
        schema = _schema_of_call(declared, call)
        call.file.add_bridge(owner or call.site.owner, kind, name, schema, content)
    return True


def _is_in_chain(call: Call, steps: Sequence[str]) -> bool:
    return any(step.site.name in steps for step in (*call.earlier_steps(), *call.later_steps()))


def _receiving_class(call: Call) -> str | None:
    """Its key, if it is in the same file. `super.init(...)` is received by the class around it."""
    file = call.file
    for atom in call.receiver:
        if isinstance(atom, Class) and atom.definition.unit is file.unit:
            return atom.definition.key
    around = file.definition(call.site.owner) if call.site.owner else None
    while around and around.fact.sort != f.CLASS:
        around = file.ev.parent(around)
    return around.key if around else None


def _schema_of_call(declared: TableCall, call: Call) -> str:
    written = call.option(*declared.schema_keywords) or call.argument(declared.schema_position)
    for step in call.earlier_steps():
        if step.site.name in declared.schema_steps:
            written = written or step.argument(0)
    return (written and call.file.text(written)) or ""


def _add_setting(declared: TableSetting, file: BoundFile, model: Def) -> None:
    setting = file.member(model.key, declared.path)
    if not setting or not setting.value:
        return
    options = file.member(model.key, declared.schema_path) if declared.schema_path else None
    schema = schema_in(file, options.value) if options and options.value else ""
    file.add_bridge(model.key, f.BridgeKind.TABLE, setting.value, schema)


def _add_settings_of_any_class(declared: TableSetting, file: BoundFile) -> None:
    definitions = file.unit.summary.definitions
    for span in file.positions.spans:
        if span.value and (fact := definitions[span.key]).name == declared.path:
            file.add_bridge(fact.parent, f.BridgeKind.TABLE, span.value)


def schema_in(file: BoundFile, options: f.Expression) -> str:
    """Of `"billing"`, `{"schema": "billing"}` or `(Index(...), {"schema": "billing"})`."""
    if options.items is None:
        return file.text(options) or ""
    for entry in _entries(options.items):
        if entry.keyword == "schema":
            return file.text(entry) or ""
    return ""


def _entries(items: Iterable[f.Expression]) -> list[f.Expression]:
    return [entry for item in items for entry in item.items or (item,)]
