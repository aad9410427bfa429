"""How one overload takes a call's arguments: which parameter gets which, with what type arguments, and how well."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, External, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, rank
from graphy_resolvers.languages.csharp import conversions, inference, membership, wrappers
from graphy_resolvers.languages.csharp.conversions import ANY, NUMBERS, declared_in, identity

VALUELESS = (c.TYPELESS, c.NEW)
_UNREAD = (*VALUELESS, c.COLLECTION)
_TAKE_ANY_FUNCTION = (
    c.OBJECT,
    "System.Delegate",
    "System.Linq.Expressions.Expression",
    "System.Linq.Expressions.LambdaExpression",
)
SPANS = (
    "System.Span%231",
    "System.ReadOnlySpan%231",
    "System.Memory%231",
    "System.ReadOnlyMemory%231",
)


class Argument(NamedTuple):
    name: str
    mode: str
    kind: int
    value: Callable[[], Value]
    is_pending: bool = False  # a lambda in it still waits for the types of its parameters
    is_receiver: bool = False

    @staticmethod
    def of(value: Value, is_receiver: bool = False) -> Argument:
        return Argument("", "", c.PLAIN, lambda: value, False, is_receiver)


class Fit(NamedTuple):
    function: Function  # with its type arguments
    declared: list[Value]  # for each argument, as the signature has it
    wanted: list[Value]  # and with the type arguments put in
    ranks: list[int]
    is_expanded: bool  # arguments are collected for `params`
    omitted: int
    is_in_bounds: bool = True  # for certain

    @property
    def is_sure(self) -> bool:
        return self.is_in_bounds and MAYBE not in self.ranks


def placed(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    types: int,
    expands: bool,
) -> list[int] | None:
    """The position of the parameter that takes each argument, if there is room for just these."""
    signature = ev.body(function.definition).signatures[0]
    parameters, own = signature.parameters, signature.type_parameters
    last = len(parameters) - 1
    if (types and types != len(own)) or (
        expands and (last < 0 or parameters[last].passing != f.REST)
    ):
        return None
    if (len(arguments) > len(parameters) and not expands) or (
        len(arguments) < last + (not expands) and not parameters[last - expands].is_optional
    ):
        return None
    names, places = [each.name.partition(" ") for each in parameters], []
    for at, argument in enumerate(arguments):
        if argument.name and not function.definition.unit.is_prelude:
            at = next(
                (at for at, (_, _, name) in enumerate(names) if name == argument.name), len(names)
            )
        elif expands:
            at = min(at, last)
        if at > last or (at in places and not (expands and at == last)):
            return None
        mode = names[at][0]
        if (
            mode != argument.mode
            and mode != "in"
            and not argument.is_receiver
            and not (expands and function.definition.unit.is_prelude)
        ):
            return None
        places.append(at)
    needed = (
        at
        for at, each in enumerate(parameters)
        if not each.is_optional and not (expands and at == last)
    )
    return places if all(at in places for at in needed) else None


def fit(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    types: Sequence[Value],
    is_forced: bool = False,
) -> Fit | None:
    """`is_forced` says that there is no other overload, so that no argument rules it out."""
    forms = []
    for expands in (False, True):
        places = placed(ev, function, arguments, len(types), expands)
        if places is not None:
            forms.append(found := _fit(ev, function, arguments, types, places, expands, is_forced))
            if NEVER not in found.ranks and (found.is_sure or not expands):
                return found
    return next((each for each in reversed(forms) if is_forced or NEVER not in each.ranks), None)


def _fit(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    types: Sequence[Value],
    places: list[int],
    expands: bool,
    is_forced: bool,
) -> Fit:
    unit = function.definition.unit
    signature = ev.body(function.definition).signatures[0]
    parameters, own_terms = signature.parameters, signature.type_parameters
    last = len(parameters) - 1
    declared = [ev.value(unit, parameters[at].value) for at in places]
    if expands:
        declared = [
            wrappers.items(ev, each) if at == last else each
            for at, each in zip(places, declared, strict=True)
        ]
    own, known, in_bounds = generics.listed(ev, unit, own_terms), dict(function.bindings), SAME
    is_judged = not is_forced or any(each.passing == f.REST for each in parameters[-1:])
    if (
        is_judged
        and own
        and not all(_may_pass(ev, *pair) for pair in zip(declared, arguments, strict=True))
    ):
        return Fit(function, declared, declared, [NEVER], expands, 0)
    if own:
        solved = (
            dict(zip(own, types, strict=True))
            if types
            else inference.Inference(ev, own, known).solve(declared, arguments)
        )
        known |= {each: solved.get(each, ANY) for each in own}
        in_bounds = (
            max(_within_bounds(ev, each, known) for each in own)
            if len(solved) == len(own)
            else NEVER
        )
        function = function._replace(bindings=tuple(known.items()))
    wanted = [generics.substitute(each, known) for each in declared] if known else declared
    ranks = [NEVER] if is_judged and in_bounds == NEVER else []
    for each, argument in zip(wanted, arguments, strict=True):
        ranks.append(WIDENED if not is_judged or NEVER in ranks else _passing(ev, each, argument))
    omitted = len(parameters) - len({*places, *[last] * expands})
    return Fit(function, declared, wanted, ranks, expands, omitted, in_bounds < MAYBE)


def _may_pass(ev: OverloadSemantics, declared: Value, argument: Argument) -> bool:
    """A cheap test that spares inference: no type argument makes a value of a class that it does not derive from."""
    if (
        len(declared) != 1
        or not isinstance(wanted := declared[0], Instance)
        or argument.kind in _UNREAD
    ):
        return True
    given, invoked = argument.value(), wrappers.invoked(ev, wanted._replace(bindings=()))
    if len(given) != 1 or not isinstance(first := given[0], Instance | Function):
        return True
    if isinstance(first, Instance):
        is_strict = argument.is_receiver and path_in_prelude(wanted) not in (
            *SPANS,
            c.NULLABLE,
            c.OBJECT,
        )
        is_read = all(each.definition for each in members.lineage(ev, first.definition))
        return not (is_read and (is_strict or invoked)) or bool(
            members.ancestor(ev, first.definition, wanted.definition)
        )
    if not invoked or first.definition.fact.name or first.definition.fact.flags & c.ANY_PARAMETERS:
        return True
    ours, theirs = (
        ev.body(each.definition).signatures[0].parameters for each in (invoked[0], first)
    )
    return len(ours) == len(theirs)


def _within_bounds(ev: OverloadSemantics, parameter: Def, known: dict[Def, Value]) -> int:
    given, flags = known[parameter], parameter.fact.flags
    for atom in given:
        is_value = conversions.is_value_type(atom)
        if (
            isinstance(atom, Instance | Parameter)
            and flags & c.VALUE_TYPE
            and (not is_value or path_in_prelude(atom) == c.NULLABLE)
        ):
            return NEVER
        if (is_value and flags & c.REFERENCE_TYPE) or path_in_prelude(atom) == c.VOID:
            return NEVER
    bound = ev.value(parameter.unit, ev.body(parameter).value)
    return (
        conversions.standard(ev, generics.substitute(bound, known), given)
        if v.is_known(bound)
        else SAME
    )


def _passing(ev: OverloadSemantics, wanted: Value, argument: Argument) -> int:
    if argument.kind in VALUELESS:
        return WIDENED
    if argument.kind == c.COLLECTION:
        return _as_collection(ev, wanted, argument)
    given = argument.value()
    if functions := [each for each in given if isinstance(each, Function)]:
        return min(
            [_as_delegate(ev, each, functions, argument.is_pending) for each in wanted],
            default=MAYBE,
        )
    if argument.mode:
        return identity(ev, wanted, given)
    if argument.is_receiver:
        is_number = all(path_in_prelude(each) in (*NUMBERS, c.NULLABLE) for each in wanted)
        found = (
            identity(ev, wanted, given) if is_number else conversions.standard(ev, wanted, given)
        )
        return (
            rank(ev, wanted, given)
            if found == NEVER and any(path_in_prelude(e) in SPANS[:2] for e in wanted)
            else found
        )
    found = rank(ev, wanted, given)
    for atom in (
        conversions.present(ev, wanted) if found > WIDENED and argument.kind != c.PLAIN else ()
    ):
        is_enum = isinstance(atom, Instance) and atom.definition.fact.kind == "enum"
        if argument.kind == c.INTERPOLATED:
            return (
                CONVERTED
                if path_in_prelude(atom) in ("System.FormattableString", "System.IFormattable")
                else found
            )
        path = path_in_prelude(atom)
        if (
            argument.kind in (c.ZERO, c.SMALL, c.LARGE)
            and path in NUMBERS
            and path != "System.Char"
        ):
            return NEVER if argument.kind == c.LARGE and path.endswith("Byte") else WIDENED
        if argument.kind == c.ZERO and is_enum:
            return WIDENED
    return found


def _as_collection(ev: OverloadSemantics, wanted: Value, argument: Argument) -> int:
    items = wrappers.items(ev, wanted)
    if not v.is_known(items) and items != ANY:
        return NEVER if all(isinstance(each, Instance | Parameter) for each in wanted) else MAYBE
    given = wrappers.items(ev, argument.value())
    is_text = any(path_in_prelude(each) == c.STRING for each in wanted)
    return NEVER if is_text else max(WIDENED, rank(ev, items, given)) if given else WIDENED


def _as_delegate(
    ev: OverloadSemantics, wanted: Atom, functions: list[Function], is_pending: bool
) -> int:
    invoked, first = wrappers.invoked(ev, wanted), functions[0].definition.fact
    if not invoked:
        has_type = (
            first.name
            or first.flags & c.TYPED_PARAMETERS
            or not ev.body(functions[0].definition).signatures[0].parameters
        )
        if path_in_prelude(wanted) in _TAKE_ANY_FUNCTION or (wanted,) == ANY:
            return CONVERTED if has_type else NEVER
        is_interface = isinstance(wanted, External) and membership.is_named_as_interface(wanted)
        return (
            NEVER if is_interface or isinstance(wanted, Instance | Parameter | Composite) else MAYBE
        )
    *passed, result = declared_in(ev, invoked[0])
    is_void = wrappers.is_void(result)
    if first.name:
        fits = referred(ev, functions, passed)
        if not fits:
            return NEVER
        given = declared_in(ev, fits[0].function)[-1]
        if is_void != wrappers.is_void(given):
            return NEVER
        return max(
            WIDENED if is_void else conversions.standard(ev, result, given),
            SAME if fits[0].is_sure or len(functions) == 1 else MAYBE,
        )
    parameters = ev.body(functions[0].definition).signatures[0].parameters
    if len(parameters) != len(passed) and not first.flags & c.ANY_PARAMETERS:
        return NEVER
    if first.flags & c.TYPED_PARAMETERS:
        written = [ev.value(functions[0].definition.unit, each.value) for each in parameters]
        if any(identity(ev, x, y) == NEVER for x, y in zip(passed, written, strict=True)):
            return NEVER
    if is_void:
        return NEVER if first.flags & f.GIVES_VALUE else WIDENED
    if first.flags & c.ASYNC and result != ANY:
        if not any(
            path_in_prelude(each).startswith((c.TASK, "System.Threading.Tasks.ValueTask"))
            for each in result
        ):
            return MAYBE if not v.is_known(result) else NEVER
        result = wrappers.awaited(ev, result[0])
        if wrappers.is_void(result):
            return NEVER if first.flags & f.GIVES_VALUE else WIDENED
    if first.flags & c.GIVES_NOTHING and not (first.flags & c.ASYNC and result == ANY):
        return NEVER
    if is_pending:
        return WIDENED
    given = result_of(ev, functions[0])
    if wrappers.is_void(given):
        return NEVER
    found = (
        rank(ev, result, given)
        if v.is_known(given) or first.flags & f.GIVES_VALUE or not given
        else MAYBE
    )
    is_constant = (
        found == NEVER
        and all(path_in_prelude(each) in NUMBERS for each in result)
        and given == ev.builtin(c.INT)
    )
    return MAYBE if is_constant else found


def result_of(ev: OverloadSemantics, function: Function) -> Value:
    return ev.value(function.definition.unit, ev.body(function.definition).signatures[0].result)


def referred(
    ev: OverloadSemantics, methods: Sequence[Function], passed: Sequence[Value]
) -> list[Fit]:
    """Those of a group that can stand for a delegate with these parameters, the closest first."""
    fits: list[Fit] = []
    for method in methods:
        modes = [
            each.name.partition(" ")[0]
            for each in ev.body(method.definition).signatures[0].parameters
        ]
        if len(modes) == len(passed):
            arguments = [
                Argument.of(each)._replace(mode=mode)
                for each, mode in zip(passed, modes, strict=True)
            ]
            fits += filter(None, [fit(ev, method, arguments, ()) or _uninferred(ev, method, modes)])
    return sorted(fits, key=lambda each: sum(each.ranks))


def _uninferred(ev: OverloadSemantics, method: Function, modes: list[str]) -> Fit | None:
    """The type arguments that are written after a group's name are not kept."""
    own = ev.body(method.definition).signatures[0].type_parameters
    return (
        fit(
            ev,
            method,
            [Argument.of(UNKNOWN)._replace(mode=mode) for mode in modes],
            [ANY] * len(own),
        )
        if own
        else None
    )
