"""Whether a call surely has the wrong arguments, by their count and keywords.

For `def pay(cart, *, coupon)`, the call `pay(a)` lacks an argument, and `pay(a, tip=b)` has an
unknown keyword. `pay(a, **options)` may fit, and in any doubt there is no fault.
No row depends on this: a diff asks it about the callers of what has changed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Fault
from graphy_resolvers.binding.values import Atom, Class, Function, Unknown
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics

Parameters: TypeAlias = Sequence[f.Parameter]


class Given(NamedTuple):
    """A call's arguments."""

    positional: int
    keywords: tuple[str, ...]
    has_spread: bool  # which may stand for any number of others

    @staticmethod
    def at(site: f.Site) -> Given:
        written = [argument.keyword for argument in site.arguments]
        keywords = tuple(keyword for keyword in written if keyword not in ("", f.SPREAD))
        return Given(written.count(""), keywords, f.SPREAD in written)


def fault_against(parameters: Parameters, given: Given) -> Fault | None:
    passings = {each.passing for each in parameters}
    in_order = [each for each in parameters if each.passing == f.POSITIONAL]
    if given.positional > len(in_order) and f.REST not in passings:
        return Fault.EXTRA
    by_keyword = [each for each in parameters if each.passing == f.KEYWORD_ONLY]
    unfilled = [*in_order[given.positional :], *by_keyword]
    if f.REST_KEYWORDS not in passings:
        if not {each.name for each in (*in_order, *by_keyword)}.issuperset(given.keywords):
            return Fault.UNKNOWN_KEYWORD
        if not {each.name for each in unfilled}.issuperset(given.keywords):
            return Fault.EXTRA  # it is given by position too
    is_complete = all(each.is_optional or each.name in given.keywords for each in unfilled)
    return None if is_complete or given.has_spread else Fault.MISSING


class Arity:
    """A language says what each callee takes."""

    def __init__(self, ev: ObjectSemantics, heirs_of: Callable[[Def], Sequence[Def]]) -> None:
        self.ev = ev
        self.heirs_of = heirs_of
        """The subclasses of a class, or the overrides of a method."""

    def fault(self, unit: Unit, site: f.Site) -> Fault | None:
        if site.flags & (f.IMPLICIT | f.OPTIONAL) or not self.can_judge(unit, site):
            return None
        callees = self.ev.denoted(unit, site.term)
        callee: Atom | None = callees[0] if len(callees) == 1 else None
        if not isinstance(callee, (Function, Class)) or callee.definition.unit.is_prelude:
            return None
        given = Given.at(site)
        faults = [fault_against(each, given) for each in self.signatures(callee, unit, site) or ()]
        return faults[0] if faults and all(faults) else None

    def can_judge(self, unit: Unit, site: f.Site) -> bool:
        """Whether the language holds this site to a signature, and its arguments are all known."""
        return bool(site.flags & f.LISTS_ARGUMENTS)

    def signatures(
        self, callee: Function | Class, unit: Unit, site: f.Site
    ) -> list[Parameters] | None:
        """Those of which the call must fit one, less the receiver. None if they are not known."""
        return None


class OverloadArity(Arity):
    """Where a call chooses among overloads, the binder has already tried each."""

    def fault(self, unit: Unit, site: f.Site) -> Fault | None:
        if site.edge_type is not f.CALLS:
            return None
        # Overloads that have room for the arguments would be among these, whatever their types.
        chosen = self.ev.denoted(unit, site.term)
        has_no_room = bool(chosen) and all(
            isinstance(atom, Unknown) and atom.reason == reasons.NO_SUCH_MEMBER for atom in chosen
        )
        return Fault.NO_OVERLOAD if has_no_room else None
