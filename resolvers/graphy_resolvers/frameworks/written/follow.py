"""Follows an expression to what it is: the calls that make it, or the items that it holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import names
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_in, index_of
from graphy_resolvers.frameworks.written.given import Given, How
from graphy_resolvers.frameworks.written.lexical import ABSENT, Function
from graphy_resolvers.plugins.names import Names

_MAX_DEPTH = 24
_MAX_STEPS = 3000
_COPIES = Names.within("builtins", "dict", "frozenset", "list", "set", "sorted", "tuple")
NULLS = ("None", "null", "nil", ABSENT)
# They give back the function or the object that is their first argument.
_PASSING_ON = Names.exported("react", "useCallback") | Names("*Object*.freeze")


class Item(NamedTuple):
    """Of a list, or an entry of a dictionary."""

    written: Written
    is_sure: bool = True
    is_unread: bool = False  # it stands for any number of items that could not be read
    is_passed: bool = False  # because they are a parameter's, whose callers may know them


def sources(written: Written | None) -> list[Written]:
    """All that it may be, past names and the repo's own functions."""
    return list(Follower().sources(written, 0)) if written else []


def parts(written: Written) -> list[Written]:
    """As `sources`, and also all that `+`, `|` or `&` has combined into it."""
    return list(Follower().parts(written, 0))


def first_step(name: Written) -> list[Written]:
    """What a name is given, as that is written."""
    history = names.given_to(name) if name.expression.form is f.NAME else []
    return [each.written for each in history if each.how is How.WHOLE]


def results(call: WrittenCall) -> list[Written]:
    """What the repo's function returns for this call, as that is written."""
    return Follower().arms(call.result)


def makers(written: Written | None) -> list[WrittenCall]:
    """The calls, of classes or of libraries, whose result it may be."""
    return [call for source in sources(written) if (call := source.as_call())]


def items(written: Written | None) -> list[Item]:
    return list(Follower().items(written, 0)) if written else []


def read_items(written: Written | None) -> list[Written]:
    return [item.written for item in items(written) if not item.is_unread]


def entries(written: Written | None, *keys: str) -> list[Written]:
    """The values of an object's entries with these keys."""
    return [each for each in read_items(written) if each.keyword in keys]


def functions(written: Written | None) -> list[Function]:
    """The repo's that it may be, with or without a name. Not for Python."""
    return Follower().functions(written, 0) if written else []


def own_functions(call: WrittenCall) -> list[Def]:
    """Those of the repo's that it may run."""
    return [
        atom.definition
        for atom in call.callee.value
        if isinstance(atom, v.Function) and atom.definition.unit.place.origin == OWN
        if atom.definition.fact.kind
    ]


def _imported(written: Written) -> list[Written]:
    """`require("./a")` and `import("./a")` have no site. They stand for what the module exports."""
    file, term = written.file, written.file.unit.terms[written.expression.term]
    if not index_of(file, written.scope).has_bodies:
        return []
    if not isinstance(term, f.Builtin) or not term.arguments:
        return [written.inner(f.replace(written.expression, form=f.NAME, name="<required>"))]
    imported = file.ev.value(file.unit, term.arguments[0])
    keys = [atom.key for atom in imported if isinstance(atom, v.ModuleValue)]
    homes = file.files(key for module in keys for key in file.ev.module(module).files)
    return [each for home in homes if (each := Written.exported_by(home, "default"))]


class Follower:
    """Answers one question. It gives up on code that would take too many steps."""

    def __init__(self) -> None:
        self._steps_left = _MAX_STEPS
        self._functions_sought = 0

    def may_go_on(self, depth: int) -> bool:
        self._steps_left -= 1
        return depth < _MAX_DEPTH and self._steps_left > 0

    def arms(self, written: Written) -> list[Written]:
        """Of a choice, or of a call of the repo's own function."""
        if written.expression.form is f.EITHER:
            return [written.inner(each) for each in written.expression.operands]
        call = written.as_call()
        if not call:
            return _imported(written) if written.expression.form is f.CALL else []
        if index_of(call.file, call.scope).has_bodies:
            return self._results(call)
        functions = own_functions(call)
        return [each for one in functions for each in names.returned_by(one, call, call.file)]

    def _results(self, call: WrittenCall) -> list[Written]:
        if call.name == "bind" and (bound := call.receiver):
            return [bound]
        if call.is_of(_PASSING_ON):
            return call.positional[:1]
        called = self.functions(call.callee, _MAX_DEPTH // 2)
        return [each for function in called for each in function.entered_by(call).returned()]

    def functions(self, written: Written, depth: int) -> list[Function]:
        if found := self._defined(written):
            return found
        if self._functions_sought > _MAX_DEPTH:
            return []
        self._functions_sought += 1
        sources = list(self.sources(written, depth))
        self._functions_sought -= 1
        for source in sources:
            literal = Function.written_as(source)
            found += [literal] if literal else self._defined(source)
        return found

    def _defined(self, written: Written) -> list[Function]:
        named = [atom.definition for atom in written.denoted if isinstance(atom, v.Function)]
        plain = [each for each in named if not each.fact.flags & f.PROPERTY]
        found = [
            function for each in plain if (function := Function.defined_as(written.file, each))
        ]
        # One that is written in the same function sees the same parameters.
        return [e._replace(caller=written.caller) if e.body.outer else e for e in found]

    def starts(self, given: Given, depth: int) -> Iterator[Item]:
        """What a name is after this, if this replaces its value."""
        if given.how is How.WHOLE:
            yield Item(given.written)
        elif given.how is How.ITEM_OF:
            for item in self.items(given.written, depth + 1):
                yield item if item.is_unread else self._unpacked(item, given.position, depth)
        elif given.how is How.MEMBER_OF:
            items = list(self.items(given.written, depth + 1))
            named = [e for e in items if not e.is_unread and e.written.keyword == given.member]
            yield from named or [each for each in items if each.is_unread]

    def _unpacked(self, item: Item, position: int | None, depth: int) -> Item:
        call = item.written.as_call()
        if call and call.name == "param":  # pytest's wrapper of one set of arguments
            parts = call.positional
        elif position is None:
            return item
        else:
            parts = [each.written for each in self.items(item.written, depth + 1)]
        is_there = (position or 0) < len(parts)
        return Item(parts[position or 0]) if is_there else item._replace(is_unread=True)

    def sources(self, written: Written, depth: int) -> Iterator[Written]:
        onward: list[Written] = []
        if self.may_go_on(depth) and written.expression.form is f.NAME:
            starts = [each for one in names.given_to(written) for each in self.starts(one, depth)]
            onward = [each.written for each in starts if not each.is_unread]
        elif self.may_go_on(depth):
            onward = self.arms(written)
        for each in onward:
            yield from self.sources(each, depth + 1)
        if not onward:
            yield written

    def parts(self, written: Written, depth: int) -> Iterator[Written]:
        expression = written.expression
        if not self.may_go_on(depth):
            return
        if expression.form is f.NAME:
            history = names.given_to(written)
            onward = [each.written for each in history if each.how is How.EXTENDED]
            onward += [each.written for one in history for each in self.starts(one, depth)]
        elif expression.form is f.SUM:
            onward = [written.inner(each) for each in expression.operands]
        else:
            onward = self.arms(written)
        for each in onward:
            yield from self.parts(each, depth + 1)
        if not onward:
            yield written

    def items(self, written: Written, depth: int, is_sure: bool = True) -> Iterator[Item]:
        expression = written.expression
        if not self.may_go_on(depth):
            yield Item(written, is_sure, is_unread=True)
        elif expression.items is not None:
            yield from self._listed([written.inner(e) for e in expression.items], depth, is_sure)
        elif expression.form is f.SUM:
            for operand in expression.operands:
                yield from self.items(written.inner(operand), depth + 1, is_sure)
        elif expression.form is f.NAME and (history := names.given_to(written)):
            yield from self._of_name(history, depth, is_sure)
        elif (call := written.as_call()) and call.is_of(_COPIES):
            for copied in call.positional:
                yield from self.items(copied, depth + 1, is_sure)
            is_dictionary = call.name == "dict"
            yield from self._listed(call.keywords if is_dictionary else [], depth, is_sure)
        elif arms := self.arms(written):
            for arm in arms:
                yield from self.items(arm, depth + 1, is_sure and len(arms) == 1)
        elif expression.constant not in NULLS:
            yield Item(written, is_sure, is_unread=True)

    def _listed(self, listed: list[Written], depth: int, is_sure: bool) -> Iterator[Item]:
        for each in listed:
            if each.keyword == f.SPREAD:
                yield from self.items(each, depth + 1, is_sure)
            else:
                yield Item(each, is_sure)

    def _of_name(self, history: list[Given], depth: int, is_sure: bool) -> Iterator[Item]:
        for given in history:
            is_still_sure = is_sure and given.is_sure
            if given.how is How.EXTENDED:
                yield from self.items(given.written, depth + 1, is_still_sure)
            elif given.how is How.KEYWORDS:
                yield from self._listed([given.written], depth, is_still_sure)
            elif given.how in (How.ENTRY, How.PARAMETER):
                is_unread = given.how is How.PARAMETER or given.written.keyword == f.SPREAD
                yield Item(given.written, is_still_sure, is_unread, given.how is How.PARAMETER)
            for start in self.starts(given, depth):
                if start.is_unread:
                    yield start
                else:
                    yield from self.items(start.written, depth + 1, is_still_sure)


def calls_within(call: WrittenCall, depth: int = 3) -> Iterator[WrittenCall]:
    """Those that a helper of the repo's makes, where its parameters are this call's arguments."""
    for function in own_functions(call):
        home = SourceFile(call.file.ev, function.unit)
        for inner in calls_in(home, function.key):
            entered = inner._replace(caller=call)
            yield entered
            if depth > 1 and _may_pass_on(inner, function):
                yield from calls_within(entered, depth - 1)


def _may_pass_on(call: WrittenCall, function: Def) -> bool:
    """Whether it has an argument that a parameter of its function may go into."""
    is_built = any(each.form is not f.Form.OTHER or each.operands for each in call.site.arguments)
    return is_built and any(each.parameters for each in call.file.ev.body(function).signatures)
