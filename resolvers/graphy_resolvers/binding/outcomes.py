"""What one site comes to: edges, each with its rule, or a label with its reason.

For the site `cart.total()`, the term denotes the function `Cart.total`, and the outcome is one
`calls` edge by the rule `receiver`. If nothing is known of `cart`, it is a label with the reason
`unknown-receiver`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import evidence, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reaching import SILENT, Closures, Edge, Outcome, Reacher, Use
from graphy_resolvers.binding.values import Class, External, Function, Unknown, Value, Variable
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

__all__ = ["Closures", "of_site", "of_value", "targets"]

_NO_USE = Outcome(())
_UNKNOWN_RECEIVER = Outcome((), None, reasons.UNKNOWN_RECEIVER)
_DECIDING_FLAGS = f.IMPLICIT | f.QUALIFIER | f.OPTIONAL


def of_site(ev: Semantics, unit: Unit, site: f.Site) -> Outcome:
    edge_type, term, flags = site.edge_type, site.term, site.flags & _DECIDING_FLAGS
    naming_index = evidence.naming_term(ev, unit, term)
    naming = unit.terms[naming_index]
    # The receiver comes first, so that a loop is entered at its slot and gone round once in full.
    receivers = ev.value(unit, naming.base) if type(naming) is f.Member else v.NOTHING
    has_unknown_receiver = len(receivers) == 1 and type(receivers[0]) is Unknown
    if has_unknown_receiver and type(unit.terms[term]) is not f.First:
        return _NO_USE if flags & SILENT else _UNKNOWN_RECEIVER
    denoted = _denoted(ev, unit, site, naming)
    closures: Closures = None
    if len(denoted) == 1 and type(denoted[0]) in (Unknown, External):
        rule = ""  # there will be no edge
    elif type(naming) is f.Member and evidence.is_own_scope(unit, naming.base):
        rule = "scope"
    elif len(receivers) == 1:
        rule, closures = evidence.by_receiver(receivers), ev.closures_in_reach(unit, term)
    elif edge_type is f.IMPORTS and isinstance(naming, f.LanguageTerm):
        rule = "import"
    else:
        rule = evidence.of_term(ev, unit, naming_index)
        if edge_type is f.CALLS:
            closures = ev.closures_in_reach(unit, term)
    return _remembered(ev, denoted, Use(edge_type, flags, rule, closures))


def of_value(ev: Semantics, denoted: Value, edge_type: f.EdgeType, rule: str) -> Outcome:
    """Of a use that a framework makes, and no site spells."""
    return _remembered(ev, denoted, Use(edge_type, 0, rule, None))


def targets(value: Value) -> list[str]:
    """The ids of the definitions that a value names."""
    named = [atom.definition for atom in value if isinstance(atom, (Function, Variable, Class))]
    return [each.id for each in named if each.id and not each.unit.is_prelude]


def _denoted(ev: Semantics, unit: Unit, site: f.Site, naming: f.Term) -> Value:
    """Never empty."""
    denoted = ev.denoted(unit, site.term)
    if site.edge_type is f.CALLS and type(naming) is f.Apply:
        # `Box[int]()` builds a class, but the table in `HANDLERS[name]()` can change anywhere.
        is_class = all(isinstance(atom, Class) for atom in ev.value(unit, naming.base))
        if not is_class:
            return v.UNKNOWN
    if denoted:
        return denoted
    return (Unknown(reasons.UNKNOWN_RECEIVER),) if type(naming) is f.Member else v.UNKNOWN


def _remembered(ev: Semantics, denoted: Value, use: Use) -> Outcome:
    """Many sites in many files ask the same question."""
    return ev.get(ev.outcomes, (denoted, use), _NO_USE, _outcome, ev, denoted, use)


def _outcome(ev: Semantics, denoted: Value, use: Use) -> Outcome:
    if len(denoted) == 1 and isinstance(each := denoted[0], v.Composite) and each.shape == v.EACH:
        return _of_each(ev, each.parts, use)
    if use.edge_type is f.CALLS and not ev.runs_code(denoted):
        use = f.replace(use, edge_type=f.REFERENCES)
    return Reacher(ev, use).outcome(denoted)


def _of_each(ev: Semantics, parts: tuple[Value, ...], use: Use) -> Outcome:
    """Of a site that surely uses every part, as an import does a value and a type of one name."""
    if use.edge_type is f.IMPORTS and ev.imports_files:
        edges = [edge for part in parts for edge in _outcome(ev, part, use).edges]
        return Outcome(tuple(dict.fromkeys(edges)))
    ids = [id for part in parts for id in targets(part)]
    return Outcome(tuple([Edge(id, use.edge_type, use.rule) for id in ids]))
