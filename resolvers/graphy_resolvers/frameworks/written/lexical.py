"""What a name was given, in a language whose lambdas hold statements: all but Python.

A name is sought in the bodies around it, from the inside out, and then by what it denotes.
"""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written.code import (
    AFTER_ALL,
    Entry,
    Index,
    Written,
    WrittenCall,
    index_of,
)
from graphy_resolvers.frameworks.written.given import BY_EFFECT, Given, How, is_settled

_RECEIVERS = ("this", "self")
ABSENT = "absent"  # as the constant of an argument that a caller leaves out
_END = (AFTER_ALL, 0)


class Function(NamedTuple):
    """With the callers of the functions around it, whose parameters it sees."""

    file: SourceFile
    scope: str
    body: f.Body
    caller: WrittenCall | None = None

    @staticmethod
    def written_as(written: Written) -> Function | None:
        expression = written.expression
        if expression.form is not f.Form.FUNCTION:
            return None
        index = index_of(written.file, written.scope)
        body = index.bodies.get(f"{expression.line}:{expression.column}")
        return Function(written.file, written.scope, body, written.caller) if body else None

    @staticmethod
    def defined_as(asker: SourceFile, function: Def) -> Function | None:
        if function.unit.place.origin != OWN or not function.fact.kind:
            return None
        home = SourceFile(asker.ev, function.unit)
        body = index_of(home, function.key).bodies_by_key.get(function.key)
        return Function(home, function.key, body) if body else None

    def entered_by(self, call: WrittenCall, passed: list[Written] | None = None) -> Function:
        """`passed` is for a callback, which is not given the call's own arguments."""
        arguments = tuple(self._arguments_of(call) if passed is None else passed)
        entry = Entry(self.file.unit.key, self.body.scope, arguments, self.caller)
        return self._replace(caller=call._replace(entry=entry))

    def _arguments_of(self, call: WrittenCall) -> list[Written]:
        """C#'s extension methods take their receiver first."""
        receiver, key = call.receiver, self.body.key
        if receiver and key and self.file.ev.family == "csharp":
            is_static = self.file.definition(key).fact.flags & f.STATIC
            if is_static and not any(isinstance(atom, v.Class) for atom in receiver.denoted):
                return [receiver, *call.positional]
        return call.positional

    @property
    def arguments(self) -> tuple[Written, ...]:
        return self.caller.entry.arguments if self.caller and self.caller.entry else ()

    def call_at(self, site: f.Site) -> WrittenCall:
        return WrittenCall(self.file, self.scope, site, self.caller)

    def calls(self) -> list[WrittenCall]:
        """Those in the lambdas within it too."""
        sites = index_of(self.file, self.scope).calls_within(self.body)
        return [self.call_at(site) for site in sites]

    def returned(self) -> list[Written]:
        returns = index_of(self.file, self.scope).assignments.get((self.body.scope, ""), ())
        return [Written(self.file, self.scope, each.value, self.caller) for each in returns]


def given_to(name: Written, index: Index) -> list[Given]:
    expression, found = name.expression, list[Given]()
    position = (expression.line, expression.column)
    body = index.body_at(*position)
    while body:
        if not body.outer and not body.key:  # no function's checksum covers it
            name.file.ev.outline(name.file.unit)
        found = _assigned(name, index, body.scope, position)
        if not is_settled(found):
            found = [*_parameter(name, body), *found]
        if found:
            return found
        body, position = index.bodies.get(body.outer), _END
    base = name.base
    if base and base.expression.name in _RECEIVERS:
        return _of_own_member(name)
    if found := _by_meaning(name, name.denoted, position):
        return found
    if base and expression.operands:
        return [Given(How.MEMBER_OF, base, member=_last_name(name))]
    return _assigned(name, index_of(name.file, f.TOP), f.TOP, position) if not base else []


def _last_name(name: Written) -> str:
    return name.expression.name.rpartition(".")[2].strip()


def _assigned(name: Written, index: Index, scope: str, position: tuple[int, int]) -> list[Given]:
    """All since the last assignment that must have run before this position."""
    found: list[Given] = []
    for each in reversed(index.assignments.get((scope, name.expression.name), ())):
        if (each.end_line, each.end_column) <= position and not is_settled(found):
            found.append(_given_by(name, index, each, position[0]))
    return found[::-1]


def _given_by(name: Written, index: Index, assignment: f.Assignment, line: int) -> Given:
    value = assignment.value
    within = index.body_at(assignment.end_line, assignment.end_column)
    is_in_lambda = (within.scope if within else f.TOP) != assignment.scope
    is_sure = not is_in_lambda and not index.is_conditional(assignment.end_line, given=line)
    return Given(BY_EFFECT[assignment.effect], name.inner(value), is_sure, member=value.keyword)


def _parameter(name: Written, body: f.Body) -> list[Given]:
    text = name.expression.name
    for position, parameter in enumerate(body.parameters):
        if text not in parameter.strip("{}").split(","):
            continue
        caller = _caller_of(name, body)
        if not caller and not position and (listed := _looped_over(name, body)):
            return [] if parameter.startswith("{") else [Given(How.ITEM_OF, listed)]
        if not caller or not caller.entry:
            is_fixed = body.key and _is_run_apart(name.file.definition(body.key))
            return [_unknown(name) if is_fixed else Given(How.PARAMETER, name)]
        arguments = caller.entry.arguments
        if position >= len(arguments):
            absent = f.Expression(f.NOTHING, body.line, body.column, constant=ABSENT)
            return [Given(How.WHOLE, name.inner(absent))]
        how = How.MEMBER_OF if parameter.startswith("{") else How.WHOLE
        return [Given(how, arguments[position], member=text)]
    return []


def _is_run_apart(function: Def) -> bool:
    """What a constructor or a setter is given, no caller of the other methods can tell."""
    fact = function.fact
    return bool(fact.flags & (f.CONSTRUCTOR | f.PROPERTY)) or fact.name == "constructor"


def _looped_over(name: Written, body: f.Body) -> Written | None:
    """The `routes` of `routes.forEach((route) => ...)`."""
    site = index_of(name.file, name.scope).takers.get((body.line, body.column))
    if not site or site.name not in ("forEach", "map"):
        return None
    return WrittenCall(name.file, name.scope, site, name.caller).receiver


def _unknown(name: Written) -> Given:
    return Given(How.WHOLE, name.inner(f.Expression(f.NO_TERM, name.expression.line, 1)))


def _caller_of(name: Written, body: f.Body) -> WrittenCall | None:
    caller = name.caller
    while caller and caller.entry:
        if (caller.entry.file, caller.entry.scope) == (name.file.unit.key, body.scope):
            return caller
        caller = caller.entry.outer
    return None


def _of_own_member(name: Written) -> list[Given]:
    """`this.path` may be one that the class of the caller's object sets."""
    subject, caller, is_open = name.base or name, name.caller, True
    while caller and (receiver := caller.receiver):
        subject = receiver
        if receiver.expression.name not in (*_RECEIVERS, "super"):
            subject, is_open = as_passed(receiver)
            break
        caller = caller.caller
    atoms = [atom.receiver if isinstance(atom, v.Super) else atom for atom in subject.value]
    classes = [atom.definition for atom in atoms if isinstance(atom, v.Instance)]
    found = [each for cls in classes for each in _set_by_class(name, cls)]
    found = found or _by_meaning(name, name.denoted, _END)
    is_member = any(isinstance(atom, (v.Variable, v.Function)) for atom in name.denoted)
    return found or ([Given(How.PARAMETER, name)] if is_open and is_member else [])


def _set_by_class(name: Written, cls: Def) -> list[Given]:
    """By the nearest of its lineage that does. A constructor is given what `super(...)` passes."""
    member, ev = _last_name(name), name.file.ev
    lineage = [atom.definition for atom in ev.ancestors(cls) if isinstance(atom, v.Class)]
    passing: WrittenCall | None = None
    for each in [each for each in lineage if each.unit.place.origin == OWN and each.fact.kind]:
        home = SourceFile(ev, each.unit)
        index, span = index_of(home, f.TOP), home.span(each.key)
        constructor = _constructor_of(home, index, each)
        if constructor and passing:
            constructor = constructor.entered_by(passing)
        here = Written(home, f.TOP, name.expression, constructor.caller if constructor else None)
        found = [
            Given(BY_EFFECT[one.effect], here.inner(one.value), is_sure=False)
            for one in index.assignments.get((f.TOP, name.expression.name), ())
            if span and span.line <= one.end_line <= span.end_line
        ]
        if constructor and passing and not found and member in constructor.body.parameters:
            body = constructor.body
            named = f.Expression(f.NO_TERM, body.line, body.column, form=f.NAME, name=member)
            return [Given(How.WHOLE, here.inner(named))]
        term = ev.entry(each.unit, each.key, member)
        declared = _by_meaning(name, ev.denoted(each.unit, term), _END) if term else []
        if found or declared:
            return found + [one for one in declared if one.is_sure]
        calls = constructor.calls() if constructor else []
        passing = next((call for call in calls if call.name == "super"), None)
    return []


def _constructor_of(home: SourceFile, index: Index, cls: Def) -> Function | None:
    for key, body in index.bodies_by_key.items():
        fact = home.unit.summary.definitions[key]
        if fact.parent == cls.key and (fact.flags & f.CONSTRUCTOR or fact.name == "constructor"):
            return Function(home, f.TOP, body)
    return None


def as_passed(written: Written) -> tuple[Written, bool]:
    """The argument that a parameter stands for, and whether that is a parameter in its turn."""
    while written.expression.form is f.NAME and not written.expression.operands:
        index, expression = index_of(written.file, written.scope), written.expression
        body = index.body_at(expression.line, expression.column)
        while body and expression.name not in body.parameters:
            body = index.bodies.get(body.outer)
        given = _parameter(written, body) if body else []
        if not given or given[0].how is not How.WHOLE:
            return written, bool(given)
        written = given[0].written
    return written, False


def _by_meaning(name: Written, denoted: Value, position: tuple[int, int]) -> list[Given]:
    found: list[Given] = []
    for atom in denoted:
        if isinstance(atom, v.Variable) and atom.definition.unit.place.origin == OWN:
            is_here = atom.definition.unit is name.file.unit
            found += _of_variable(name.file, atom.definition, position if is_here else _END)
        elif isinstance(atom, v.Function) and atom.definition.fact.flags & f.PROPERTY:
            getter = Function.defined_as(name.file, atom.definition)
            returned = getter._replace(caller=name.caller).returned() if getter else []
            found += [Given(How.WHOLE, each) for each in returned]
    return found


def _of_variable(asker: SourceFile, variable: Def, position: tuple[int, int]) -> list[Given]:
    fact = variable.fact
    if not fact.kind:
        return []
    home = SourceFile(asker.ev, variable.unit)
    index, span = index_of(home, f.TOP), home.span(variable.key)
    name = Written(home, f.TOP, f.Expression(f.NO_TERM, AFTER_ALL, 1, form=f.NAME, name=fact.name))
    if not fact.parent and (found := _assigned(name, index, f.TOP, position)):
        return found
    found = [Given(How.WHOLE, name.inner(span.value))] if span and span.value else []
    cls = home.span(fact.parent) if fact.parent else None
    for (scope, target), assignments in index.assignments.items():
        owner, _, member = target.rpartition(".")
        if not cls or member != fact.name or (not owner and scope):
            continue
        for each in assignments:
            is_inside = cls.line <= each.end_line <= cls.end_line
            is_its_own = is_inside if owner in ("", *_RECEIVERS) else home.ev.family == "go"
            if is_its_own and not (span and each.value == span.value):
                found.append(Given(BY_EFFECT[each.effect], name.inner(each.value), is_sure=False))
    return found
