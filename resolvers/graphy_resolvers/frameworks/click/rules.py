"""The commands of Click's groups and Typer's applications, and the calls that run them.

`runner.invoke(cli, ["db", "init"])` runs the command that those words choose. `cli()` may run any.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import COMMAND
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import (
    Written,
    WrittenCall,
    all_calls,
    calls_named,
    decorators_of,
)
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_GROUPS = Names.exported("typer", "Typer") | Names.exported("click", "Group")
_RUNNERS = Names.exported("click", "CliRunner") | Names.exported("typer", "CliRunner")
_CLICK = Names.under("click", "rich_click")
_REGISTERING = ("@command", "@group", "@callback", "add_command", "add_typer")
_MAX_DEPTH = 6


class _Command(NamedTuple):
    name: str  # empty for Typer's callback, which runs for every command
    function: Value
    key: Hashable  # by which its own commands are found


def _key_of(written: Written | None) -> Hashable:
    """A group is its function, or the call that makes it."""
    if not written:
        return None
    for atom in written.denoted:
        if isinstance(atom, v.Function) and _is_group(written.file, atom.definition):
            return atom.definition.id
    if not classes.is_among(written.file, written.value, _GROUPS):
        return None
    return next((call.key for call in follow.makers(written) if call.is_of(_GROUPS)), None)


def _is_group(file: SourceFile, function: Def) -> bool:
    for term in function.fact.decorators:
        applied = function.unit.terms[term]
        callee = function.unit.terms[applied.callee] if isinstance(applied, f.Call) else applied
        identity = qualified_names.of_decorator(file.ev, function, term)
        is_named_so = isinstance(callee, (f.Member, f.Name)) and callee.name == "group"
        if is_named_so and (identity.is_unknown or identity.is_among(_CLICK)):
            return True
    return False


def _commands(file: SourceFile) -> dict[Hashable, list[_Command]]:
    found: dict[Hashable, list[_Command]] = {}
    for home in file.importers_of("click", with_tests=False):
        for call in calls_named(home, _REGISTERING):
            if (group := _key_of(call.receiver)) and (command := _registered_by(call)):
                found.setdefault(group, []).append(command)
    return found


def _registered_by(call: WrittenCall) -> _Command | None:
    added = None if call.decorated else call.argument(0)
    named = call.decorated or (added.denoted if added else v.NOTHING)
    functions = [atom.definition for atom in named if isinstance(atom, v.Function)]
    name = strings.first(call.argument(0 if call.decorated else 1, "name"))
    if not functions:
        key = _key_of(added)
        made = [each.argument(None, "name") for each in follow.makers(added)]
        return _Command(name or strings.first(made[0]), v.NOTHING, key) if key else None
    name = "" if call.name == "callback" else name or _own_name(call.file, functions[0])
    return _Command(name, (v.Function(functions[0]),), functions[0].id)


def _own_name(file: SourceFile, function: Def) -> str:
    for call in decorators_of(file, function):
        if call.name in ("command", "group") and (given := call.argument(0, "name")):
            return strings.first(given)
    return function.fact.name.lower().replace("_", "-")


def _chosen(
    file: SourceFile, group: Hashable, words: list[str], depth: int
) -> Iterator[tuple[Value, bool]]:
    """Each function that may run, with whether it surely does."""
    if depth > _MAX_DEPTH:
        return
    commands = file.shared(_commands, {}).get(group, [])
    yield from ((each.function, True) for each in commands if not each.name)
    named = [each for each in commands if each.name]
    for position, word in enumerate(words):
        if command := next((each for each in named if each.name == word), None):
            yield command.function, True
            yield from _chosen(file, command.key, words[position + 1 :], depth + 1)
            return
    for command in named:
        yield command.function, False
        yield from ((function, False) for function, _ in _chosen(file, command.key, [], depth + 1))


def _words(given: Written | None) -> list[str]:
    if given and given.expression.string:
        return strings.first(given).split()
    return [HOLE if item.is_unread else strings.first(item.written) for item in follow.items(given)]


def _add_runs(file: BoundFile) -> None:
    for call in all_calls(file):
        if call.name == "invoke" and (given := call.argument(0, "cli", "app")):
            is_runner = classes.is_among(file, call.receiver_value, _RUNNERS)
            if is_runner or (file.unit.place.is_test and not v.is_known(call.receiver_value)):
                _add_run(file, call, given, _words(call.argument(1, "args")), is_runner)
        elif call.site.edge_type is f.CALLS and not call.positional and _key_of(call.callee):
            _add_run(file, call, call.callee, [], is_sure=True)


def _add_run(
    file: BoundFile, call: WrittenCall, command: Written, words: list[str], is_sure: bool
) -> None:
    is_invoked = call.name == "invoke"
    itself = tuple(
        [atom for atom in command.denoted if isinstance(atom, v.Function) and is_invoked]
    )
    key, site = _key_of(command), call.site
    for function, is_chosen in [(itself, True), *(_chosen(file, key, words, 0) if key else ())]:
        if function:
            is_certain = is_sure and is_chosen
            file.add_use(
                site.owner,
                function,
                site,
                rule=COMMAND,
                text=site.text,
                edge_type=f.CALLS,
                is_sure=is_certain,
            )


RULES = Rules(files=(_add_runs,))
