"""Which overload a call means: a member that applies, else the nearest extension that does.

`carts.Count(x => x.IsPaid)` finds a property `Count`, which cannot be called, and so goes on to the
extensions in scope. An overload is ruled out only by what is known. If several remain, the call has
an edge to each, as `may`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import ArgumentKind
from graphy_producers.ids import bare, split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.many_overloads import Many
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER
from graphy_resolvers.languages.csharp import (
    access,
    extensions,
    fitting,
    membership,
    preference,
    types,
    wrappers,
)
from graphy_resolvers.languages.csharp.arguments import Argument, arguments_of, place
from graphy_resolvers.languages.csharp.fitting import Fit
from graphy_resolvers.languages.csharp.signatures import signature_of


class Choice(NamedTuple):
    value: Value  # what the call reaches
    fits: Sequence[Fit] = ()


_NO_CHOICE = Choice(NOTHING)
_PLAIN = ArgumentKind.PLAIN
_UNSURE: Value = (Unknown(reasons.UNKNOWN_RECEIVER),)
_NEVER_CALLED = (Unknown, External, Class)  # nothing is known of their parameters


def choose(
    ev: OverloadSemantics, unit: Unit, call: t.Overload, pending_from: int | None = None
) -> Choice:
    """The lambdas from `pending_from` on are not read, as their parameters await the answer."""
    return ev.get(
        unit.values, (call, pending_from), _NO_CHOICE, _choose, ev, unit, call, pending_from
    )


def wanted(ev: OverloadSemantics, unit: Unit, term: t.Wanted) -> Value:
    call = unit.term(term.overload, t.Overload)
    is_contextual = call.arguments[term.position].kind is ArgumentKind.CONTEXTUAL
    fits = choose(ev, unit, call, term.position if is_contextual else None).fits
    if call.name == f.CONSTRUCTORS and not fits:  # `new Action(...)`
        built = ev.denoted(unit, call.candidates)
        return tuple([atom for atom in built if wrappers.invoked(ev, atom)]) or UNKNOWN
    from_the_end = term.position - len(call.arguments)  # an extension's fit starts with a receiver
    return v.trimmed(v.union([fit.wanted[from_the_end] for fit in fits])) or UNKNOWN


def extension_member(
    ev: OverloadSemantics, unit: Unit, term: t.Accessed, receivers: Value
) -> Value:
    """An extension property, or an extension method that is not called."""
    receiver = Argument.of(receivers, is_receiver=True)
    for group in extensions.in_scope(ev, unit, term.name, term.context):
        found = []
        for extension in group:
            others = [Argument.of(UNKNOWN) for _ in signature_of(ev, extension).parameters[1:]]
            fit = fitting.fit(ev, extension, [receiver, *others])
            if fit and fit.ranks[0] < MAYBE:
                found.append(fit.function._replace(receiver=receivers[0]))
        if found:
            return tuple(found)
    return NOTHING


def _choose(
    ev: OverloadSemantics, unit: Unit, term: t.Overload, pending_from: int | None
) -> Choice:
    receivers = ev.value(unit, term.receiver) if term.receiver else NOTHING
    if type(naming := unit.terms[term.candidates]) is f.Member and naming.base == term.receiver:
        many = Many.of_generic(ev, receivers, naming.name)
        if many and (found := _call(ev, unit, term, receivers, [], pending_from).by_sieve(many)):
            return found
    named = ev.denoted(unit, term.candidates)
    if not any(map(types.is_typed, receivers)):
        receivers = NOTHING
    groups = extensions.in_scope(ev, unit, term.name, term.context) if receivers else []
    if not groups and not _has_signatures(term, named):
        assertion = receivers and extensions.assertion(ev, unit, term.name, term.context)
        return Choice(assertion or named)
    call = _call(ev, unit, term, receivers, groups, pending_from)
    if (many := Many.of(named)) and (found := call.by_sieve(many)):
        return found
    methods = [atom for atom in named if isinstance(atom, Function) and membership.is_method(atom)]
    if methods:
        return call.among_methods(methods)
    variables = [atom for atom in named if not isinstance(atom, _NEVER_CALLED)]
    if any(not groups or membership.can_be_called(ev, atom) for atom in variables):
        invoked = [method for atom in ev.held(named) for method in wrappers.invoked(ev, atom)]
        return Choice(named, fitting.fits(ev, invoked, call.arguments, is_forced=True))
    if extended := call.among_extensions(otherwise=named):
        return extended
    return Choice(extensions.assertion(ev, unit, term.name, term.context) or named)


def _call(
    ev: OverloadSemantics,
    unit: Unit,
    term: t.Overload,
    receivers: Value,
    extension_groups: list[list[Function]],
    pending_from: int | None,
) -> _Call:
    arguments = arguments_of(ev, unit, term, pending_from)
    type_arguments = [ev.value(unit, argument) for argument in term.type_arguments]
    return _Call(ev, unit, term, receivers, extension_groups, arguments, type_arguments)


def _has_signatures(term: t.Overload, named: Value) -> bool:
    if term.name == f.CONSTRUCTORS:
        return any(isinstance(atom, Function) for atom in named)
    return not all(isinstance(atom, _NEVER_CALLED) for atom in named)


class _Call(NamedTuple):
    ev: OverloadSemantics
    unit: Unit
    term: t.Overload
    receivers: Value  # empty unless it is called on a value of a known type
    extension_groups: list[list[Function]]
    arguments: list[Argument]
    type_arguments: list[Value]

    def by_sieve(self, many: Many) -> Choice | None:
        """What `among_methods` would give, if one of the few that the sieve passes settles it."""
        ev, arguments = self.ev, self.arguments
        if not arguments or any(each.name or each.mode for each in arguments):
            return None
        form = (len(arguments), len(self.type_arguments))
        passing = many.passing(ev, form, self._is_method_with_room, self._plain_value).functions
        usable = [method for method in passing if self._can_call(method, self.receivers)]
        fits = fitting.fits(ev, usable, arguments, self.type_arguments)
        best = preference.best(ev, preference.most_derived(ev, fits), arguments)
        return _choice_of(ev, best) if any(map(_is_certain, best)) else None

    def _is_method_with_room(self, function: Function) -> bool:
        return membership.is_method(function) and self._has_room(function)

    def _plain_value(self, position: int) -> Value:
        """Unknown for an argument that passes by its syntax, as `0` or a lambda may."""
        is_plain = position < len(self.arguments) and self.arguments[position].kind is _PLAIN
        return self.arguments[position].value() if is_plain else UNKNOWN

    def among_methods(self, methods: list[Function]) -> Choice:
        ev, holder = self.ev, methods[0].receiver
        candidates = self._candidates(methods)
        unread = NOTHING  # a namesake that an ancestor without source may have
        if self.term.name != f.CONSTRUCTORS:
            if isinstance(holder, Class | Instance):
                unread = membership.unread(ev, holder, self.term.name)
        elif isinstance(holder, Instance) and types.is_value_type(holder) and not self.arguments:
            candidates = [each for each in candidates if not signature_of(ev, each).parameters]
            if not candidates:  # every struct has a constructor without parameters
                return Choice((Class(holder.definition),) if holder.mode == v.RECEIVER else NOTHING)
        is_alone = len(candidates) == 1 and not self.extension_groups
        is_forced = is_alone and (not unread or candidates[0].definition.unit.is_prelude)
        fits = fitting.fits(ev, candidates, self.arguments, self.type_arguments, is_forced)
        best = preference.best(ev, preference.most_derived(ev, fits), self.arguments)
        if not any(map(_is_certain, best)) and (extended := self.among_extensions()):
            return self._between(best, extended)
        return (
            _choice_of(ev, best)
            if best
            else self._no_method_applies(methods[0], candidates, unread)
        )

    def _candidates(self, methods: list[Function]) -> list[Function]:
        """Those that the call may use, and that have room for its arguments."""
        usable = [method for method in methods if self._can_call(method, self.receivers)]
        if not usable and not self.extension_groups:
            usable = methods
        return [method for method in usable if self._has_room(method)]

    def _can_call(self, method: Function, receivers: Value = NOTHING) -> bool:
        return access.can_call(self.ev, self.unit, self.term.context, method, receivers)

    def _has_room(self, method: Function) -> bool:
        type_count = len(self.type_arguments)
        return any(
            place(self.ev, method, self.arguments, type_count, expands) for expands in (False, True)
        )

    def _between(self, methods: list[Fit], extended: Choice) -> Choice:
        """Where no method surely applies, and an extension may."""
        are_loose = all(map(_is_loose, methods))
        if not methods or (are_loose and _takes_type_with_source(extended)):
            return extended
        by_methods = _choice_of(self.ev, methods)
        if not are_loose or self._may_be_meant(extended):
            return Choice((*by_methods.value, *extended.value), [*methods, *extended.fits])
        return by_methods

    def _may_be_meant(self, extended: Choice) -> bool:
        """Whether it may be, against a method that the prelude lists without its parameters.

        Nobody writes an extension that a method always hides, except as a stand-in on platforms
        that lack the method.
        """
        root = self.ev.builtin(c.OBJECT)
        if not self.arguments:
            return False
        for fit in extended.fits:
            is_stand_in = fit.function.definition.fact.flags & c.FALLBACK
            if fit.is_sure and not is_stand_in and not fit.is_in_prelude:
                taken = [value for value in fit.declared[1:] if value]
                if not any(value == root or isinstance(value[0], Parameter) for value in taken):
                    return True
        return False

    def _no_method_applies(
        self, first: Function, candidates: list[Function], unread: Value
    ) -> Choice:
        if unread:
            return Choice(unread)
        if first.definition.unit.is_prelude:  # which lists only some overloads
            return Choice((self.ev.outside_name(first.definition)._replace(is_opaque=True),))
        # Either the call is broken, or we have an argument's type wrong.
        _, _, path = split_id(first.definition.id)
        return Choice((*candidates, Unknown(reasons.NO_SUCH_MEMBER, literal=bare(path) or None)))

    def among_extensions(self, otherwise: Value = NOTHING) -> Choice | None:
        """`otherwise` is what the call reaches if no extension takes its receiver."""
        fits = self._extension_fits()
        if not fits:
            return None
        if any(fit.is_sure and not fit.is_in_prelude for fit in fits):
            fits = [fit for fit in fits if not fit.is_in_prelude]  # a tie would not compile
        chosen = _choice_of(self.ev, fits)
        if not all(map(_is_receiver_in_doubt, fits)):
            return chosen
        # A type without source may derive from another such. That it is a collection is a guess.
        extended_types = [atom for fit in fits for atom in fit.wanted[0]]
        if _has_outside_type(self.receivers) and not _has_outside_type(extended_types):
            return None
        return Choice((*chosen.value, *(otherwise or _UNSURE)), fits)

    def _extension_fits(self) -> list[Fit]:
        """The best of each group, up to the first in which one surely applies."""
        arguments = [Argument.of(types.opened(self.receivers), is_receiver=True), *self.arguments]
        found: list[Fit] = []
        for group in self.extension_groups:
            usable = [each for each in group if membership.is_method(each) and self._can_call(each)]
            fits = fitting.fits(self.ev, usable, arguments, self.type_arguments)
            fits = [fit for fit in fits if not (fit.is_in_prelude and _is_receiver_in_doubt(fit))]
            found += preference.best(self.ev, fits, arguments)
            if any(fit.is_sure for fit in found):
                break
        return found


def _is_receiver_in_doubt(extension: Fit) -> bool:
    return extension.ranks[0] == MAYBE


def _has_outside_type(atoms: Sequence[Atom]) -> bool:
    return any(isinstance(atom, External) for atom in atoms)


def _takes_type_with_source(extended: Choice) -> bool:
    """No method of the framework can ask for one of the repo's types."""
    taken = [value for fit in extended.fits if fit.is_sure for value in fit.declared[1:]]
    return any(types.has_source(atom) for value in taken for atom in value)


def _is_loose(fit: Fit) -> bool:
    """Whether it is a method of the prelude that may not really take these arguments."""
    if not fit.is_in_prelude:
        return False
    last = fit.wanted[-1] if fit.wanted else NOTHING
    takes_anything = fit.is_expanded and all(path_in_prelude(atom) == c.OBJECT for atom in last)
    return takes_anything or not fit.is_sure


def _is_certain(fit: Fit) -> bool:
    return fit.is_sure and not _is_loose(fit) and NEVER not in fit.ranks


def _choice_of(ev: OverloadSemantics, fits: list[Fit]) -> Choice:
    return Choice(tuple([_target(ev, fit.function) for fit in fits]), fits)


def _target(ev: OverloadSemantics, function: Function) -> Atom:
    """A primary constructor is no node, so `base(...)` and `this(...)` reach its class."""
    flags, receiver = function.definition.fact.flags, function.receiver
    if not (flags & f.CONSTRUCTOR and flags & f.GENERATED):
        return function
    owner = ev.parent(function.definition)
    is_new = isinstance(receiver, Instance) and receiver.mode != v.RECEIVER
    return Class(owner) if owner and not is_new else function
