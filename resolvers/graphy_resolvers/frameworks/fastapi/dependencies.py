"""`Depends(get_user)`: FastAPI calls the function, and passes on what it gives."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import edge_rules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.rule_call import Call, CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes, follow
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_in
from graphy_resolvers.languages.python import iteration
from graphy_resolvers.languages.python.library import path_of
from graphy_resolvers.plugins.names import Names

DEPENDS = Names.exported("fastapi", "Depends", "Security")


def add_call(call: Call) -> None:
    file, owner, rule = call.file, call.site.owner, edge_rules.DEPENDS
    if dependency := call.argument(0, "dependency"):
        target = _callable(file, file.value(dependency))
        file.add_use(owner, target, dependency, rule=rule, text=dependency.name, edge_type=f.CALLS)
    elif annotation := _annotation_before(call):
        target = file.ev.value(file.unit, annotation.term)
        file.add_use(owner, target, call.site, rule=rule, text=annotation.text, edge_type=f.CALLS)


def _annotation_before(call: Call) -> f.Site | None:
    """`form: LoginForm = Depends()` builds the class that its parameter is declared as."""
    file, here = call.file, call.site
    if not here.owner:
        return None
    declared = {
        cls
        for signature in file.ev.body(file.definition(here.owner)).signatures
        for parameter in signature.parameters
        for cls in classes.in_value(file.ev.value(file.unit, parameter.value))
    }
    before = [
        site
        for site in file.positions.sites
        if site.owner == here.owner and (site.line, site.column) < (here.line, here.column)
        if not declared.isdisjoint(classes.in_value(file.ev.denoted(file.unit, site.term)))
    ]
    return max(before, key=lambda site: (site.line, site.column), default=None)


def _callable(file: SourceFile, value: Value) -> Value:
    found: list[v.Atom] = []
    for atom in value:
        is_named = isinstance(atom, (v.Function, v.Class))
        found += [atom] if is_named else file.ev.functions_of(atom)
    return tuple(found)


def value_of(call: CallTerm) -> Value | None:
    """As a parameter's default, it stands for what the function returns or yields."""
    ev, found = classes.semantics(call.file), []
    for atom in classes.result_of(call.file, call.argument(0, "dependency")):
        if path_of(atom) == "typing.Coroutine":
            found.append(ev.awaited(atom))
        elif path_of(atom) in ("typing.AsyncGenerator", "typing.AsyncIterator"):
            found.append(iteration.async_element(ev, atom))
        elif path_of(atom) in ("typing.Generator", "typing.Iterator"):
            found.append(ev.element(atom, None))
        else:
            found.append((atom,))
    return v.union(found) or None


def listed_in(call: WrittenCall) -> tuple[Step, ...]:
    """Its `dependencies=[...]`, and those that the repo's own class of router always adds."""
    listed = follow.read_items(call.argument(None, "dependencies"))
    made = [each for item in listed for each in follow.makers(item)]
    for cls in classes.in_value(call.callee.value):
        if constructor := classes.own_member(call.file, cls, "__init__"):
            made += calls_in(SourceFile(call.file.ev, constructor.unit), constructor.key)
    return tuple([_step(each) for each in made if each.is_of(DEPENDS)])


def of_class(file: SourceFile, cls: Def) -> tuple[Step, ...]:
    """A class that holds endpoints is built for each request, from the dependencies in its body."""
    variables = [m for m in classes.own_members(file, cls).values() if m.fact.sort == f.VARIABLE]
    made = [call for each in variables for call in follow.makers(Written.of_variable(file, each))]
    return tuple([_step(each) for each in made if each.is_of(DEPENDS)])


def _step(call: WrittenCall) -> Step:
    dependency = call.argument(0, "dependency")
    return Step(_callable(call.file, dependency.value) if dependency else v.NOTHING)
