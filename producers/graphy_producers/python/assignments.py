"""Assignments. In a module or a class they define variables, which own the code that fills them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import PLUGINS, scopes
from graphy_producers.python.annotations import annotated, type_of
from graphy_producers.python.expressions import OPERATORS, operation
from graphy_producers.python.functions import type_parameters
from graphy_producers.python.imports import listed_names
from graphy_producers.python.targets import SEQUENCES, SPLATS, bind, bind_attribute
from graphy_producers.python.walk import Visit, Walk
from graphy_producers.syntax.trees import first_part, parts

_TYPE_VARIABLES = frozenset({"TypeVar", "ParamSpec", "TypeVarTuple"})
_QUALIFIERS_ONLY = frozenset({"Final", "ClassVar", "TypeAlias"})  # alone, these declare no type
_MAX_SHARED_SITES = 2000


def _assignment(w: Walk, node: Node) -> None:
    annotation = node.child_by_field_name("type")
    targets = []
    source: Node | None = node
    while source and source.type == "assignment":  # `a = b = value` is nested
        if left := source.child(0):
            targets.append(left)
        source = source.child_by_field_name("right")
    scope = w.scope
    if not scope.holds_nodes and not annotation:
        value = w.expr(source)
        for target in targets:
            bind(w, target, value, node)
        _note_written(w, targets, source)
        return
    names = [name for target in targets for name in _names(target)] if scope.holds_nodes else []
    keys = {name.start_byte: w.variable(name, node, scope) for name in names}
    owners = list(keys.values()) or [_filled_variable(w, targets[0])]
    qualifier = w.last_name(first_part(annotation)) if annotation else ""
    declared = _owned(w, owners, lambda: annotated(w, annotation)) if annotation else f.NO_TERM
    if source and qualifier == "TypeAlias":
        value = _owned(w, owners, lambda: type_of(w, source))
    else:
        value = _owned(w, owners, lambda: w.expr(source))
    if not names or w.is_repeat(owners[0]):
        _note_written(w, targets, source)
    if annotation and qualifier not in _QUALIFIERS_ONLY:
        if targets[0].type == "attribute":
            bind_attribute(w, targets[0], value, node, declared)
            return
        scope.declared[w.text(targets[0])] = declared
    for target in targets:
        bind(w, target, value, node, keys)
    if len(names) == 1 and source:
        _note_well_known(w, w.text(names[0]), owners[0], source, value)


def _note_written(w: Walk, targets: list[Node], source: Node | None) -> None:
    if not source:
        return
    for target in targets:
        if target.type != "subscript":
            w.note_assignment(w.brief(target), f.Effect.SET, source)
            continue
        inner = parts(target)
        key = w.string_value(inner[-1]) or f.SPREAD
        w.note_assignment(w.brief(inner[0]), f.Effect.ENTER, source, key)


def _names(target: Node) -> Iterator[Node]:
    if target.type == "identifier":
        yield target
    elif target.type in SEQUENCES or target.type in SPLATS:
        for child in target.named_children:
            yield from _names(child)


def _filled_variable(w: Walk, target: Node) -> str:
    """`TABLE[key] = handler` at the top of a module makes TABLE depend on the handler."""
    base = target.child(0) if target.type == "subscript" and w.scope.holds_nodes else None
    key = w.key_of(w.scope.env.get(w.text(base), f.NO_TERM)) if base else None
    return key if key and w.definitions[key].sort == f.VARIABLE else w.owner


def _owned(w: Walk, owners: list[str], lower: Callable[[], int]) -> int:
    """In `a, b = f()`, both variables depend on `f`."""
    first, *others = owners
    start = len(w.sites)
    outer, w.owner = w.owner, first
    term = lower()
    w.owner = outer
    if others and len(others) * (len(w.sites) - start) <= _MAX_SHARED_SITES:
        w.sites += [f.replace(site, owner=owner) for owner in others for site in w.sites[start:]]
    return term


def _note_well_known(w: Walk, name: str, key: str, source: Node, value: int) -> None:
    """Assignments that mean more than a variable: `T = TypeVar(...)`, `__all__` and the like."""
    call = w.terms[value]
    if type(call) is f.Call and w.last_name(source) in _TYPE_VARIABLES:
        _type_variable(w, key, call)
    elif name == "__all__" and w.scope is w.top:
        statement = source.parent
        is_conditional = statement and statement.parent and statement.parent.type != "module"
        # Each branch of an `if` may set it, so the names add up.
        earlier = w.exported if is_conditional and w.exported else []
        w.exported = [*earlier, *listed_names(w, source)]
    elif name == "pytest_plugins" and w.scope is w.top:
        listed = [w.terms[term] for term in listed_names(w, source)]
        w.scopes[f.TOP][PLUGINS] = w.join(
            [w.module(str(each.value)) for each in listed if type(each) is f.Literal]
        )


def _type_variable(w: Walk, key: str, call: f.Call) -> None:
    """`TypeVar("T", bound=A)` is bounded by `A`, and `TypeVar("T", A, B)` by either."""
    positional = len(call.arguments) - len(call.keywords)
    named = dict(zip(call.keywords, call.arguments[positional:], strict=True))
    bounds = [named["bound"]] if "bound" in named else call.arguments[1:positional]
    bound = w.term(f.Typed(w.join(bounds))) if bounds else f.NO_TERM
    default = (w.term(f.Typed(named["default"])),) if "default" in named else ()
    w.amend(key, sort=f.TYPE_PARAMETER, value=bound, bases=default)


def _augmented(w: Walk, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator = node.child_by_field_name("operator")
    if not left or not operator:
        return
    is_variable = w.scope.holds_nodes and left.type == "identifier"
    key = w.variable(left, node, w.scope) if is_variable else ""
    with w.owned_by(key or w.owner):
        start = len(w.sites)
        current = w.expr(left)
        if is_variable and w.form(current) is f.Defined:
            del w.sites[start:]  # it would only say that the variable depends on itself
        result = operation(
            w, OPERATORS[operator.type[:-1]], current, w.expr(right), operator, in_place=True
        )
    if right and operator.type in ("+=", "|=", "&="):
        w.note_assignment(w.brief(left), f.Effect.ADD, right)
    if left.type == "identifier":
        w.bind_name(left, result, node, key=key)
        if w.scope is w.top and w.text(left) == "__all__":
            w.exported = [*(w.exported or ()), *listed_names(w, right)]


def _type_alias(w: Walk, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    name = first_part(left) if left else None
    generics = None
    if name and name.type == "generic_type":
        generics = name.named_children[-1]
        name = first_part(name)
    if not name or not right or name.type != "identifier":
        _misread_assignment(w, node, name, right)
        return
    key = w.define(f.ALIAS, "type", w.text(name), w.scope.key)
    w.span(key, name, node, w.text(node))
    with w.owned_by(key, f.TYPE_ONLY), w.inside(scopes.INLINE, sees_class=True):
        parameters = type_parameters(w, generics, key) if generics else ()
        w.amend(key, type_parameters=parameters, value=type_of(w, right))
    w.bind_definition(w.text(name), w.term(f.Defined(key)))


def _misread_assignment(w: Walk, node: Node, target: Node | None, right: Node | None) -> None:
    """The grammar takes `type(x).y = 1` for an alias of `(x).y`."""
    if keyword := node.child(0):
        w.site(f.CALLS, w.scope.read("type").term, "type", "type", keyword)
    w.expr(right)
    if target:
        w.expr(target)


def _delete(w: Walk, node: Node) -> None:
    for target in parts(node):
        if target.type in SEQUENCES:
            _delete(w, target)
        elif target.type == "subscript":
            container, *_ = map(w.expr, parts(target))
            w.implicit("__delitem__", container, target)
        elif target.type != "identifier":
            w.expr(target)
        elif w.scope.holds_nodes:
            w.scope.env.pop(w.text(target), None)
        else:
            w.scope.assign(w.text(target), f.NO_TERM)


def _outer_names(w: Walk, node: Node) -> None:
    if w.scope is w.top:
        return
    for name in map(w.text, parts(node)):
        home = w.top if node.type == "global_statement" else w.scope.enclosing_function()
        while (
            name not in home.env
            and home is not w.top
            and (above := home.enclosing_function()) is not w.top
        ):
            home = above
        w.scope.outer[name] = home.outer.get(name, home)


HANDLERS: dict[str, Visit] = {
    "assignment": _assignment,
    "augmented_assignment": _augmented,
    "type_alias_statement": _type_alias,
    "delete_statement": _delete,
    "global_statement": _outer_names,
    "nonlocal_statement": _outer_names,
}
