"""For the rules of test frameworks whose annotations name a member in a string.

Under `@MethodSource("sizes")`, a test depends on the `sizes` of its own class.
"""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import Placed
from graphy_resolvers.binding.values import Class, Function, Instance, Value


def enclosing_classes(call: Call) -> list[Class]:
    """The innermost first."""
    found = []
    key = call.site.owner
    while key:
        definition = call.file.definition(key)
        if definition.fact.sort == f.CLASS:
            found.append(Class(definition))
        key = definition.fact.parent
    return found


def add_member(call: Call, classes: list[Class], entry: str, at: Placed) -> None:
    """An edge to that of the first class which has one. A test is not its own source."""
    ev, test = call.file.ev, call.file.definition(call.site.owner)
    for cls in classes:
        members = ev.member((cls,), entry)
        others = tuple(
            [a for a in members if not isinstance(a, Function) or a.definition is not test]
        )
        if outcomes.targets(others):
            add_source(call, others, at, f.written_name(entry))
            return


def add_source(call: Call, source: Value, at: Placed, name: str) -> None:
    call.file.add_use(
        call.site.owner, source, at, rule="attribute", text=name, is_sure=call.is_resolved
    )


def add_member_of_own_class(call: Call) -> None:
    """For .NET's. Where a `typeof` gives another class, the name is that class's."""
    file, written = call.file, call.argument(0)
    name = file.text(written) if written and written.string else None
    given = [atom for each in call.site.arguments for atom in file.value(each)]
    types = [file.ev.qualified_name(a.definition) for a in given if isinstance(a, Instance)]
    if written and name and "System.Type" not in types:
        add_member(call, enclosing_classes(call)[:1], name, written)
