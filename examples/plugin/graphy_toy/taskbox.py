"""The rule for taskbox, a made-up Python library that runs functions by name.

taskbox.register("receipt", send_receipt)   # in one file
taskbox.run("receipt")                      # in another: this calls `send_receipt`
"""

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import OnCall, Registry, Rules
from graphy_resolvers.binding.values import Value
from graphy_resolvers.plugins.names import Names

_REGISTER = Names.exported("taskbox", "register")
_RUN = Names.exported("taskbox", "run")


def _tasks_in(file: SourceFile) -> Iterator[tuple[str, Value]]:
    for site in file.calls_of(_REGISTER):
        match site.arguments:
            case (name, function) if text := file.text(name):
                yield text, file.value(function)


_TASKS = Registry("taskbox", _tasks_in)


def _add_call_of_task(call: Call) -> None:
    file, argument = call.file, call.argument(0, "name")
    if not argument or not (name := file.text(argument)):
        return
    if task := file.registered(_TASKS, name):
        file.add_use(call.site.owner, task, argument, rule="taskbox", text=name, edge_type=f.CALLS)


RULES = Rules(calls=(OnCall(_RUN, _add_call_of_task),))
