"""From a client's calls to tables, routines and edge functions."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers.syntax.bridges import HOLE
from graphy_resolvers.binding import bridges, table_rules
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import OnCall, Returns, Rules
from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.binding.world import module_id
from graphy_resolvers.frameworks.supabase import functions
from graphy_resolvers.kits.results import absent_instance
from graphy_resolvers.plugins.names import Names


def _methods(*names: str) -> Names:
    classes = ("Client", "SyncClient", "AsyncClient", "SupabaseClient", "*PostgrestClient")
    methods = [f"{cls}.{name}" for cls in classes for name in names]
    in_python = Names.exported("supabase", *methods) | Names.exported("postgrest", *methods)
    return in_python | Names.exported("@supabase", *methods)


_TABLE_METHODS = ("from", "from_", "table")
_TABLE = TableCall(
    _methods(*_TABLE_METHODS),
    keywords=("table_name", "table"),
    schema_keywords=(),
    steps=("select", "insert", "update", "upsert", "delete"),
    schema_steps=("schema",),
)
# Its second argument holds the routine's own arguments, whose names mean nothing here.
_ROUTINE = TableCall(_methods("rpc"), schema_keywords=(), schema_steps=("schema",), is_routine=True)
_INVOKE = _methods("functions.invoke") | Names(
    "@supabase/*.FunctionsClient.invoke", "supa*func*.*FunctionsClient.invoke"
)


def _add_table(call: Call) -> None:
    """`.select("id, items(*)")` reads the related table `items` too."""
    if call.receiver_member == "storage" or not table_rules.add_call(_TABLE, call):
        return
    for step in call.later_steps():
        if step.site.name == "select":
            for columns in step.site.arguments:
                call.file.add_bridge(step.site.owner, f.BridgeKind.COLUMNS, columns)


def _add_routine(call: Call) -> None:
    table_rules.add_call(_ROUTINE, call)


def _add_edge_function(call: Call) -> None:
    file, path = call.file, call.argument(0, "function_name")
    if not path or not (call.is_resolved or call.receiver_member == "functions"):
        return
    name = _function_name(file, path)
    for place in functions.entry_points(file.ev, file.unit.key, name):
        file.add_possible_call(
            call.site.owner, module_id(place), path, rule=bridges.RULE, text=name
        )


def _function_name(file: SourceFile, path: f.Expression) -> str:
    """The `mail` of `"mail/send"`. What follows it may be unknown, as in `mail?to=${user}`."""
    text = file.text(path)
    if text is None:
        text = HOLE.join(path.string.parts) if path.string else ""
    return re.split(r"[/?]", text)[0]


RULES = Rules(
    calls=(
        OnCall(_TABLE.names, _add_table, if_unresolved=_TABLE_METHODS),
        OnCall(_ROUTINE.names, _add_routine, if_unresolved=("rpc",)),
        OnCall(_INVOKE, _add_edge_function, if_unresolved=("invoke",)),
    ),
    results=(
        Returns(Names.exported("supabase", "create_client"), absent_instance("supabase.Client")),
        Returns(
            Names.exported(
                "@supabase", "createClient", "createBrowserClient", "createServerClient"
            ),
            absent_instance("@supabase/supabase-js.SupabaseClient"),
        ),
    ),
)
