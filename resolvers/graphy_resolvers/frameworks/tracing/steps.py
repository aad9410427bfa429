"""The terms of all languages, as the few steps by which one value comes of another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.csharp import terms as csharp
from graphy_producers.go import terms as go
from graphy_producers.java import terms as java
from graphy_producers.rust import terms as rust
from graphy_producers.typescript import terms as typescript
from graphy_resolvers.binding.world import Unit


class Same(NamedTuple):
    """It is one of these."""

    terms: tuple[int, ...]


class Access(NamedTuple):
    base: int
    name: str


class Invocation(NamedTuple):
    callee: int
    arguments: tuple[int, ...]
    type_arguments: tuple[int, ...]


class Content(NamedTuple):
    """An item of a list, or what a promise or an option holds."""

    container: int


class Generic(NamedTuple):
    """A value of a type such as `Promise<Cart>`. A built-in type has no term."""

    type: int
    arguments: tuple[int, ...]


class Passed(NamedTuple):
    """A parameter of a function that is written as an argument."""

    callee: int
    position: int


Step: TypeAlias = Same | Access | Invocation | Content | Generic | Passed


def of_term(unit: Unit, index: int) -> Step | None:
    """None for a name, and for whatever no traced value comes of."""
    term = unit.terms[index]
    if operand := _SAME_AS.get(type(term)):
        return Same((getattr(term, operand),))
    step = _STEPS.get(type(term))
    return step(unit, term) if step else None


def access_at(unit: Unit, index: int) -> Access | None:
    """The `a.b` that a callee is, whichever overload is then chosen."""
    step = of_term(unit, index)
    if isinstance(step, Same) and len(step.terms) == 1 and step.terms[0] != index:
        step = of_term(unit, step.terms[0])
    return step if isinstance(step, Access) else None


def _element(unit: Unit, term: f.Element) -> Step | None:
    """Of several results, the first is the value, and the others are errors and the like."""
    return None if term.position else Content(term.container)


def _subscript(unit: Unit, term: f.Apply) -> Step:
    is_index = all(isinstance(unit.terms[each], f.Literal | f.Element) for each in term.arguments)
    return Content(term.base) if is_index else Generic(term.base, term.arguments)


def _passed_to_csharp_lambda(unit: Unit, term: f.Passed) -> Step | None:
    wanted = unit.terms[term.function]
    return Passed(wanted.overload, term.position) if isinstance(wanted, csharp.Wanted) else None


def _passed(unit: Unit, term: f.CallbackParameter) -> Step:
    return Passed(unit.term(term.call, f.Call).callee, term.parameter_position)


def _go_shape(unit: Unit, term: go.Shaped) -> Step:
    return Same(term.parts) if term.shape == g.POINTER else Generic(f.NO_TERM, term.parts[-1:])


def _rust_shape(unit: Unit, term: rust.Shaped) -> Step:
    return Same(term.parts) if term.shape.startswith("&") else Generic(f.NO_TERM, term.parts)


def _rust_type(unit: Unit, term: rust.Type) -> Step:
    return Generic(term.path, (*term.arguments, *(each.value for each in term.associated)))


def _rust_field(unit: Unit, term: rust.NamedField) -> Step:
    """A field by position is the content of a `Some` or an `Ok`."""
    return Access(term.path, term.name) if isinstance(term.name, str) else Content(term.subject)


def _rust_target(unit: Unit, term: rust.Target) -> Step:
    call = unit.terms[term.call]
    return Same((call.candidates if isinstance(call, rust.Call) else term.call,))


_SAME_AS: dict[type[f.Term], str] = {
    f.Held: "initial",
    f.Narrow: "subject",
    f.Chosen: "candidates",
    f.Typed: "annotation",
    f.TypeOf: "value",
    csharp.Overload: "candidates",
    csharp.MethodGroup: "methods",
    csharp.Mentioned: "named",
    csharp.OrNull: "value",
    csharp.NotNull: "value",
    csharp.Built: "value",
    csharp.BuiltClass: "value",
    go.Keyed: "literal",
    go.Starred: "operand",
    go.Sliced: "base",
    go.Reassigned: "first",
    java.Built: "value",
    java.MethodReference: "candidates",
    java.Wildcards: "value",
    rust.Built: "path",
    rust.PathValue: "path",
    rust.Matched: "field",
    rust.Deref: "value",
    typescript.Constructed: "callee",
    typescript.Erased: "value",
    typescript.Extended: "constructor",
    typescript.TypeQuery: "subject",
    typescript.Required: "module",
}

_STEPS: dict[type[f.Term], Callable[[Unit, Any], Step | None]] = {
    f.Join: lambda unit, term: Same(term.arms),
    f.Declared: lambda unit, term: Same((term.declared, term.assigned)),
    csharp.Either: lambda unit, term: Same(term.arms),
    java.Either: lambda unit, term: Same(term.arms),
    rust.Either: lambda unit, term: Same(term.arms),
    rust.Imported: lambda unit, term: Same(term.meanings[:1]),
    rust.Target: _rust_target,
    typescript.Imported: lambda unit, term: Same(term.meanings),
    typescript.Assigned: lambda unit, term: Same((term.declared, term.assigned)),
    typescript.Preferred: lambda unit, term: Same((term.first, term.fallback)),
    f.Member: lambda unit, term: Access(term.base, term.name),
    csharp.Accessed: lambda unit, term: Access(term.receiver, term.name),
    rust.Method: lambda unit, term: Access(term.receiver, term.name),
    rust.Field: lambda unit, term: Access(term.receiver, term.name),
    rust.Path: lambda unit, term: Access(term.base, term.name),
    rust.NamedField: _rust_field,
    f.Call: lambda unit, term: Invocation(term.callee, term.arguments, term.type_arguments),
    rust.Call: lambda unit, term: Invocation(term.candidates, term.arguments, term.type_arguments),
    f.Element: _element,
    f.Await: lambda unit, term: Content(term.awaitable),
    csharp.RangeVariable: lambda unit, term: Content(term.source),
    go.Ranged: lambda unit, term: Content(term.subject) if term.position else None,
    go.Elided: lambda unit, term: Content(term.outer),
    rust.Try: lambda unit, term: Content(term.value),
    rust.Index: lambda unit, term: Content(term.container),
    typescript.Lookup: lambda unit, term: Content(term.container),
    f.Apply: _subscript,
    f.Instance: lambda unit, term: Generic(term.type, term.arguments),
    f.Builtin: lambda unit, term: Generic(f.NO_TERM, term.arguments) if term.arguments else None,
    go.Indexed: lambda unit, term: Generic(term.base, term.indices),
    go.Shaped: _go_shape,
    rust.Shaped: _rust_shape,
    rust.Type: _rust_type,
    typescript.NamedType: lambda unit, term: Generic(term.name, term.arguments),
    f.CallbackParameter: _passed,
    f.Passed: _passed_to_csharp_lambda,
}
