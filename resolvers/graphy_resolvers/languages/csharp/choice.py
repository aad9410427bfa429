"""Which overload a call means: a member that applies, else the nearest extension method that does.

An overload is ruled out only by what is known. If several remain, the call has an edge to each, as `may`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.ids import bare, split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, External, Function, Instance, Unknown, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER
from graphy_resolvers.languages.csharp import conversions, fitting, lookup, membership, preference, wrappers
from graphy_resolvers.languages.csharp.fitting import Argument, Fit


class Choice(NamedTuple):
    value: Value  # what the call reaches
    fits: Sequence[Fit] = ()


_NO_CHOICE = Choice(NOTHING)
_UNSURE: Value = (Unknown(reasons.UNKNOWN_RECEIVER),)


def choice(
    ev: OverloadSemantics,
    unit: Unit,
    data: Any,
    operands: Sequence[int],
    pending: int | None = None,
) -> Choice:
    """The lambdas from the position `pending` on are not looked into, since their parameters await the answer."""
    return ev.get(
        unit.values,
        (data, *operands, pending),
        _NO_CHOICE,
        _choice,
        ev,
        unit,
        data,
        operands,
        pending,
    )


def wanted(ev: OverloadSemantics, unit: Unit, call: int, position: int) -> Value:
    chosen = unit.term(call, f.Special)
    data, operands = chosen.data, chosen.operands
    name, shape = data
    _, fits = choice(
        ev, unit, data, operands, position if shape[position][2] == c.CONTEXTUAL else None
    )
    if name == f.CONSTRUCTORS and not fits:  # `new Action(...)`
        return (
            tuple([each for each in ev.denoted(unit, operands[0]) if wrappers.invoked(ev, each)])
            or UNKNOWN
        )
    return v.trimmed(v.union([each.wanted[position - len(shape)] for each in fits])) or UNKNOWN


def arguments_at(
    ev: OverloadSemantics, unit: Unit, shape: Any, terms: Sequence[int], pending: int | None
) -> list[Argument]:
    found = []
    for position, ((name, mode, kind), term) in enumerate(zip(shape, terms, strict=False)):
        is_pending = kind == c.CONTEXTUAL and pending is not None and position >= pending
        is_around = is_pending and type(unit.terms[term]) is not f.Defined
        found.append(
            Argument(
                name,
                mode,
                c.TYPELESS if is_around else kind,
                partial(ev.value, unit, term),
                is_pending,
            )
        )
    return found


def _choice(
    ev: OverloadSemantics, unit: Unit, data: Any, operands: Sequence[int], pending: int | None
) -> Choice:
    (name, shape), (candidates, receiver, context, *rest) = data, operands
    receivers = ev.value(unit, receiver) if receiver else NOTHING
    named = ev.denoted(unit, candidates)
    if receivers and not any(map(conversions.is_type, receivers)):
        receivers = NOTHING
    groups = lookup.extensions(ev, unit, name, context) if receivers else []
    is_outside = all(isinstance(each, Unknown | External | Class) for each in named)
    if (is_outside and not groups) or (
        name == f.CONSTRUCTORS and not any(isinstance(e, Function) for e in named)
    ):
        return Choice((receivers and lookup.assertion(ev, unit, name, context)) or named)
    call = _Call(
        ev,
        unit,
        context,
        arguments_at(ev, unit, shape, rest, pending),
        [ev.value(unit, e) for e in rest[len(shape) :]],
    )
    methods = [each for each in named if isinstance(each, Function) and membership.is_method(each)]
    if methods:
        return call.among(methods, name, receivers, groups)
    if any(
        not isinstance(e, Unknown | External | Class)
        and (not groups or membership.can_be_called(ev, e))
        for e in named
    ):
        invoked = [each for atom in ev.held(named) for each in wrappers.invoked(ev, atom)]
        return Choice(
            named,
            [
                found
                for each in invoked
                if (found := fitting.fit(ev, each, call.arguments, (), True))
            ],
        )
    return call.extended(receivers, groups, named) or Choice(
        lookup.assertion(ev, unit, name, context) or named
    )


def extension_member(
    ev: OverloadSemantics, unit: Unit, name: str, receivers: Value, context: int
) -> Value:
    """An extension property, or an extension method that is not called."""
    for group in lookup.extensions(ev, unit, name, context):
        found = []
        for each in group:
            count = len(ev.body(each.definition).signatures[0].parameters)
            arguments = [Argument.of(receivers, True), *[Argument.of(UNKNOWN)] * (count - 1)]
            if (fit := fitting.fit(ev, each, arguments, ())) and fit.ranks[0] < MAYBE:
                found.append(fit.function._replace(receiver=receivers[0]))
        if found:
            return tuple(found)
    return NOTHING


class _Call(NamedTuple):
    ev: OverloadSemantics
    unit: Unit
    context: int
    arguments: list[Argument]
    types: list[Value]

    def among(
        self, methods: list[Function], name: str, receivers: Value, groups: list[list[Function]]
    ) -> Choice:
        ev, first = self.ev, methods[0]
        usable = [each for each in methods if self._can_use(each, receivers)]
        roomy = [
            each
            for each in usable or (() if groups else methods)
            if self._has_room(each, self.arguments)
        ]
        holder, is_built = first.receiver, name == f.CONSTRUCTORS
        elsewhere = (
            membership.unread(ev, holder, name)
            if isinstance(holder, Class | Instance) and not is_built
            else NOTHING
        )
        if (
            is_built
            and not self.arguments
            and isinstance(holder, Instance)
            and conversions.is_value_type(holder)
        ):
            roomy = [
                each for each in roomy if not ev.body(each.definition).signatures[0].parameters
            ]
            if not roomy:  # every struct has one without parameters
                return Choice((Class(holder.definition),) * (holder.mode == v.RECEIVER))
        is_forced = (
            len(roomy) == 1
            and not groups
            and (not elsewhere or roomy[0].definition.unit.is_prelude)
        )
        fits = [
            found
            for each in roomy
            if (found := fitting.fit(ev, each, self.arguments, self.types, is_forced))
        ]
        best = preference.best(ev, preference.most_derived(ev, fits), self.arguments)
        if not any(map(_is_certain, best)) and (
            extended := self.extended(receivers, groups, NOTHING)
        ):
            if not best or (all(map(_is_loose, best)) and self._takes_own_type(extended)):
                return extended
            if not all(map(_is_loose, best)) or self._is_meant(extended):
                return Choice((*_chosen(ev, best).value, *extended.value), [*best, *extended.fits])
        if best:
            return _chosen(ev, best)
        if first.definition.unit.is_prelude and not elsewhere:
            elsewhere = (ev.outside_name(first.definition)._replace(is_opaque=True),)
        # Either the call is broken, or we have an argument's type wrong.
        sought = bare(split_id(first.definition.id)[2]) or None
        return Choice(elsewhere or (*roomy, Unknown(reasons.NO_SUCH_MEMBER, literal=sought)))

    def extended(
        self, receivers: Value, groups: list[list[Function]], missing: Value
    ) -> Choice | None:
        """`missing` is what the call is otherwise."""
        ev, arguments = self.ev, [Argument.of(conversions.opened(receivers), True), *self.arguments]
        found: list[Fit] = []
        for group in groups:
            usable = [e for e in group if membership.is_method(e) and self._can_use(e, NOTHING)]
            fits = [fit for each in usable if (fit := fitting.fit(ev, each, arguments, self.types))]
            fits = [
                e for e in fits if e.ranks[0] != MAYBE or not e.function.definition.unit.is_prelude
            ]
            found += preference.best(ev, fits, arguments)
            if any(each.is_sure for each in found):
                break
        if not found:
            return None
        if any(each.is_sure and not each.function.definition.unit.is_prelude for each in found):
            found = [
                each for each in found if not each.function.definition.unit.is_prelude
            ]  # a tie would not compile
        value = _chosen(ev, found).value
        is_doubtful = all(each.ranks[0] == MAYBE for each in found)
        if (
            is_doubtful
            and any(isinstance(each, External) for each in receivers)
            and not self._is_close(found)
        ):
            return None
        return Choice((*value, *(missing or _UNSURE)) if is_doubtful else value, found)

    def _is_close(self, fits: list[Fit]) -> bool:
        """A type without source may derive from another such type. That it is some collection is only a guess."""
        return any(isinstance(atom, External) for each in fits for atom in each.wanted[0])

    def _takes_own_type(self, extended: Choice) -> bool:
        """No method of the framework can ask for one."""
        wanted = [
            atom
            for each in extended.fits
            if each.is_sure
            for value in each.declared[1:]
            for atom in value
        ]
        return any(
            isinstance(atom, Instance) and not atom.definition.unit.is_prelude for atom in wanted
        )

    def _is_meant(self, extended: Choice) -> bool:
        """Whether it may be, against a method that the prelude lists without its parameters.

        Nobody writes an extension that a method always hides, except as a stand-in on platforms that lack the method.
        """
        fits = [
            e
            for e in extended.fits
            if e.is_sure and not e.function.definition.fact.flags & c.FALLBACK
        ]
        root = self.ev.builtin(c.OBJECT)
        return bool(self.arguments) and any(
            not each.function.definition.unit.is_prelude
            and all(
                value != root and not isinstance(value[0], v.Parameter)
                for value in each.declared[1:]
                if value
            )
            for each in fits
        )

    def _has_room(self, function: Function, arguments: list[Argument]) -> bool:
        return any(
            fitting.placed(self.ev, function, arguments, len(self.types), e) is not None
            for e in (False, True)
        )

    def _can_use(self, function: Function, receivers: Value) -> bool:
        ev, definition = self.ev, function.definition
        flags = definition.fact.flags
        if (
            receivers
            and flags & f.STATIC
            and not any(isinstance(each, v.Parameter) for each in receivers)
        ):
            return False
        if isinstance(function.receiver, Class) and not flags & f.STATIC:
            return False
        owner = ev.parent(definition)
        if not owner or definition.unit.is_prelude or not flags & (c.HIDDEN | c.PROTECTED):
            return not (owner and owner.fact.flags & f.PRIVATE and definition.unit is not self.unit)
        around: list[Def] = lookup.enclosing_types(ev, self.unit, self.context)
        return any(
            each.is_same(owner) if flags & c.HIDDEN else members.ancestor(ev, each, owner)
            for each in around
        )


def _is_loose(fit: Fit) -> bool:
    is_open = fit.is_expanded and all(
        path_in_prelude(atom) == c.OBJECT for value in fit.wanted[-1:] for atom in value
    )
    return fit.function.definition.unit.is_prelude and (is_open or not fit.is_sure)


def _is_certain(fit: Fit) -> bool:
    return fit.is_sure and not _is_loose(fit) and NEVER not in fit.ranks


def _chosen(ev: OverloadSemantics, fits: list[Fit]) -> Choice:
    atoms: list[v.Atom] = []
    for function, *_ in fits:
        is_primary = (
            function.definition.fact.flags & f.CONSTRUCTOR
            and function.definition.fact.flags & f.GENERATED
        )
        owner = ev.parent(function.definition) if is_primary else None
        is_new = isinstance(function.receiver, Instance) and function.receiver.mode != v.RECEIVER
        atoms.append(Class(owner) if owner and not is_new else function)
    return Choice(tuple(atoms), fits)
