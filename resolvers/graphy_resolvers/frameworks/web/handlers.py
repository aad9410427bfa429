"""A view: a function or a class, perhaps wrapped, as in `login_required(Cart.as_view())`."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_MAX_WRAPPERS = 6


class View(NamedTuple):
    functions: Value = v.NOTHING
    cls: Def | None = None
    as_view: WrittenCall | None = None  # the call that made a view of the class
    wrappers: tuple[Step, ...] = ()


def view_of(written: Written | None, depth: int = 0) -> View:
    if not written or depth > _MAX_WRAPPERS:
        return View()
    call = written.as_call()
    if call and call.name == "as_view":
        return View(cls=next(iter(classes.in_value(call.receiver_value)), None), as_view=call)
    if call and not call.site.arguments and (made := classes.in_value(call.callee.value)):
        return View(cls=made[0])  # an object that can be called, as a feed is
    if call:
        return _unwrapped(call, depth) or View(_functions_in(written.value))
    named = [atom for atom in written.denoted if isinstance(atom, (v.Function, v.Class))]
    if named and isinstance(named[0], v.Class):
        return View(cls=named[0].definition)
    if named:
        return View(tuple(named))
    onward = follow.first_step(written)
    return view_of(onward[-1], depth + 1) if onward else View(_functions_in(written.value))


def _functions_in(value: Value) -> Value:
    return tuple([atom for atom in value if isinstance(atom, v.Function)])


def _unwrapped(call: WrittenCall, depth: int) -> View | None:
    inner = view_of(call.argument(0), depth + 1)
    if not inner.functions and not inner.cls:
        return None
    wrappers = [Step((v.Function(each),)) for each in follow.own_functions(call)]
    return inner._replace(wrappers=(*wrappers, *inner.wrappers))


def own_methods(file: SourceFile, cls: Def) -> dict[str, Value]:
    """By the request's method, the repo's function that takes it."""
    found = {verb.upper(): classes.own_member(file, cls, verb) for verb in VERBS}
    return {
        verb: (v.Function(each),)
        for verb, each in found.items()
        if each and each.fact.sort == f.FUNCTION
    }


def listed_methods(written: Written | None, default: str = "GET") -> list[str]:
    """Of `methods=["GET", "POST"]`. One that is not known may be any."""
    if not written or written.expression.constant == "None":
        return [default]
    found = [HOLE if e.is_unread else strings.first(e.written) for e in follow.items(written)]
    return ["*"] if any(HOLE in each for each in found) else [each.upper() for each in found]
