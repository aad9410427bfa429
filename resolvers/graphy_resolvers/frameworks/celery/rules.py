"""Celery's tasks, as they are started through `delay`, by their names, or by a schedule."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import TASK
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Registry, Rules
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import hooks, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, all_calls, calls_named
from graphy_resolvers.plugins.names import Names

_DECORATORS = Names.exported("celery", "shared_task", "task", "Celery.task")
_STARTING = ("delay", "delay_on_commit", "apply_async", "apply_async_on_commit", "apply", "run")
_PREPARING = ("s", "si", "signature", "subtask", "map", "starmap", "chunks")
_BY_NAME = ("send_task", "signature", "subtask")


def _is_task(file: SourceFile, function: Def) -> bool:
    return any(
        qualified_names.of_decorator(file.ev, function, term).is_among(_DECORATORS)
        for term in function.fact.decorators
    )


def _tasks_in(file: SourceFile) -> Iterator[tuple[str, Value]]:
    for call in calls_named(file, ("@task", "@shared_task")):
        for atom in call.decorated:
            if isinstance(atom, v.Function) and call.is_of(_DECORATORS):
                default = file.ev.qualified_name(atom.definition)
                yield strings.first(call.argument(None, "name"), default), (atom,)


_TASKS = Registry("celery", _tasks_in)


def _add_uses(file: BoundFile) -> None:
    for call in all_calls(file):
        if call.name in _STARTING or call.name in _PREPARING:
            _add_for_method(file, call)
        if call.name in _BY_NAME and (given := call.argument(0, "name")):
            for name in strings.known(given):
                _add_by_name(file, call.site.owner, name, given.expression)
    for owner, entry in _entries_of_schedules(file):
        _add_by_name(file, owner, entry.text or "", entry)


def _add_for_method(file: BoundFile, call: WrittenCall) -> None:
    named = call.receiver.denoted if call.receiver else v.NOTHING
    tasks = tuple([a for a in named if isinstance(a, v.Function) and _is_task(file, a.definition)])
    if tasks:
        site, is_sure = call.site, call.name in _STARTING
        file.add_use(
            site.owner, tasks, site, rule=TASK, text=site.text, edge_type=f.CALLS, is_sure=is_sure
        )


def _add_by_name(file: BoundFile, owner: str, name: str, at: f.Expression) -> None:
    if task := file.registered(_TASKS, name):
        file.add_use(owner, task, at, rule=TASK, text=name, edge_type=f.CALLS)


def _entries_of_schedules(file: BoundFile) -> Iterator[tuple[str, f.Expression]]:
    """Each `"task": "shop.tasks.nightly"` in a dictionary, wherever that is kept."""
    positions = file.positions
    pending = [(span.key, span.value) for span in positions.spans if span.value]
    pending += [(each.scope, each.value) for each in positions.assignments if each.value.items]
    pending += [(site.owner, e) for site in positions.sites for e in site.arguments if e.keyword]
    while pending:
        owner, expression = pending.pop()
        if expression.keyword == "task" and expression.text:
            yield owner, expression
        pending += [(owner, item) for item in expression.items or ()]


RULES = Rules(
    files=(_add_uses,),
    classes=(
        hooks.of(Names.exported("celery", "Task"), "run", "on_*", "before_start", "after_return"),
    ),
)
