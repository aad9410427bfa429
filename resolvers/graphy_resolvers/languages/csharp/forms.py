"""What the forms of term evaluate to that only C# has."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import External, Function, Unknown, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import (
    choice,
    conversions,
    delegates,
    imports,
    lookup,
    membership,
    named_items,
    operators,
    overriding,
    razor_tags,
    types,
    wrappers,
)
from graphy_resolvers.languages.csharp.signatures import types_of

_NEVER_WRAPPED = (c.NULLABLE, c.VOID, c.POINTER)


def _accessed(ev: OverloadSemantics, unit: Unit, term: t.Accessed) -> Value:
    receivers = ev.value(unit, term.receiver)
    found = membership.select(ev, unit, receivers, term.name)
    is_missing = all(isinstance(atom, Unknown | External) for atom in found)
    if is_missing and any(map(types.is_typed, receivers)):
        return choice.extension_member(ev, unit, term, types.opened(receivers)) or found
    return found


def _mentioned(ev: OverloadSemantics, unit: Unit, term: t.Mentioned) -> Value:
    """Without a receiver, a property is not read."""
    named = ev.denoted(unit, term.named)
    return tuple(
        [Function(atom.definition) if isinstance(atom, Function) else atom for atom in named]
    )


def _overload(ev: OverloadSemantics, unit: Unit, term: t.Overload) -> Value:
    return choice.choose(ev, unit, term).value


def _method_group(ev: OverloadSemantics, unit: Unit, term: t.MethodGroup) -> Value:
    named = ev.denoted(unit, term.methods)
    methods = [atom for atom in named if isinstance(atom, Function)]
    if len(methods) < 2:
        return named
    parameter_lists = [
        types_of(ev, invoked).parameters
        for delegate in ev.value(unit, term.expected)
        for invoked in wrappers.invoked(ev, delegate)
    ]
    fits = [fit for passed in parameter_lists for fit in delegates.group_fits(ev, methods, passed)]
    if len(parameter_lists) == 1 and fits and fits[0].is_sure:
        return (fits[0].function,)
    return tuple([fit.function for fit in fits]) or named


def _or_null(ev: OverloadSemantics, unit: Unit, term: t.OrNull) -> Value:
    """`int?` is a type of its own, and `string?` is only a `string`."""
    arms: list[Value] = []
    for atom in ev.value(unit, term.value):
        if types.is_value_type(atom) and path_in_prelude(atom) not in _NEVER_WRAPPED:
            arms.append(ev.builtin(c.NULLABLE, types.opened((atom,))))
        else:
            arms.append((atom,))
    return v.union(arms)


def _not_null(ev: OverloadSemantics, unit: Unit, term: t.NotNull) -> Value:
    return types.not_null(ev, ev.value(unit, term.value))


def _either(ev: OverloadSemantics, unit: Unit, term: t.Either) -> Value:
    return conversions.common(ev, [ev.value(unit, arm) for arm in term.arms])


def _piece(ev: OverloadSemantics, unit: Unit, term: t.Piece) -> Value:
    wholes = ev.value(unit, term.whole)
    return v.union([wrappers.piece(ev, whole, term.position, term.count) for whole in wholes])


def _built(ev: OverloadSemantics, unit: Unit, term: t.Built | t.BuiltClass) -> Value:
    built = v.union(
        [
            membership.base_of(ev, atom.after) if isinstance(atom, v.Super) else (atom,)
            for atom in ev.value(unit, term.value)
        ]
    )
    return types.in_mode(built, v.EXACT)


def _built_class(ev: OverloadSemantics, unit: Unit, term: t.BuiltClass) -> Value:
    return generics.classes_of(_built(ev, unit, term))


def _range_variable(ev: OverloadSemantics, unit: Unit, term: t.RangeVariable) -> Value:
    return wrappers.range_variable(ev, ev.value(unit, term.source))


FORMS: dict[type[f.Term], Form] = {
    **OverloadSemantics.forms,
    t.Named: lookup.named,
    t.Accessed: _accessed,
    t.Mentioned: _mentioned,
    t.TypesUsed: imports.types_used,
    t.Imported: imports.imported,
    t.Component: razor_tags.component,
    t.ComponentParameter: razor_tags.parameter,
    t.UnlessText: razor_tags.unless_text,
    t.Overload: _overload,
    t.Wanted: choice.wanted,
    t.MethodGroup: _method_group,
    t.Operator: operators.declared,
    t.Operation: operators.result,
    t.Conversion: operators.conversion,
    t.ArgumentConversions: operators.argument_conversions,
    t.OrNull: _or_null,
    t.NotNull: _not_null,
    t.Either: _either,
    t.NamedItems: named_items.value,
    t.Piece: _piece,
    t.Built: _built,
    t.BuiltClass: _built_class,
    t.RangeVariable: _range_variable,
    t.InheritedBound: overriding.inherited_bound,
}
