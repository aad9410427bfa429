"""Uses of a name that the old version has and the new one lacks."""

from __future__ import annotations

from graphy.features.upgrade.findings import Change, Finding, Side
from graphy_producers import facts as f
from graphy_resolvers.binding import evidence, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, External, Unknown, Value
from graphy_resolvers.kits.compatibility import definitions_in, flattened

_GONE = frozenset(
    {
        reasons.NOT_EXPORTED,
        reasons.NO_SUCH_MODULE,
        reasons.NOT_INSTALLED,
        reasons.NO_SUCH_MEMBER,
        reasons.UNDEFINED,
    }
)
_PERHAPS_GONE = frozenset({reasons.DYNAMIC, reasons.EXTERNAL_BASE})
_SUPPLIED = "something may still supply it at run time"
_ONE_OF_SEVERAL = "from one of the types that this may have"


def removal(old: Side, new: Side, site: f.Site) -> Finding | None:
    before, after = flattened(old.denoted(site)), flattened(new.denoted(site))
    missing = [x for x in after if isinstance(x, (External, Unknown)) and _is_missing(x)]
    if not missing or any(_is_missing(x) and x in missing for x in before):
        return None
    if not any(map(_is_found, before)) or any(_reason_of(x) in _GONE for x in before):
        return None
    named_at = evidence.naming_term(new.judge.ev, new.unit, site.term)
    naming = new.unit.terms[named_at]
    if site.edge_type is f.IMPORTS and isinstance(naming, f.LanguageTerm):
        naming = new.unit.terms[next(iter(f.parts_of(naming).operands), named_at)]
    receivers = _receivers(new, naming)
    if named_at != site.term and all(map(_is_found, new.judge.ev.denoted(new.unit, named_at))):
        return None  # the name is there, and it is the call that fits no overload
    is_doubtful = not _is_surely_gone(new, naming, receivers, missing)
    if is_doubtful and _has_lost_a_base(new, receivers):
        return None  # the line that names that base is the one to mend
    is_partly_there = any(map(_is_found, after))
    if is_partly_there and len(receivers) < 2:
        return None  # another import stands in, or an unread base only may come first
    former = next(iter(definitions_in(tuple(before))), None)
    sought = missing[0].literal if _reason_of(missing[0]) not in _PERHAPS_GONE else ""
    target = old.judge.title_of_missing(former, sought or "") or site.text
    finding = new.at(site, target, Change.REMOVED)
    if is_doubtful or is_partly_there:
        return finding._replace(detail=_SUPPLIED if is_doubtful else _ONE_OF_SEVERAL)
    return finding._replace(breaks=True)


def with_shared_doubts(findings: list[Finding]) -> list[Finding]:
    """Only the line that imports a name shows that something may supply it."""
    doubted = {each.target for each in findings if each.detail == _SUPPLIED}
    return [
        each._replace(breaks=False, detail=_SUPPLIED)
        if each.change is Change.REMOVED and each.target in doubted
        else each
        for each in findings
    ]


def _receivers(side: Side, naming: f.Term) -> Value:
    return side.judge.ev.value(side.unit, naming.base) if type(naming) is f.Member else v.NOTHING


def _is_surely_gone(
    side: Side, naming: f.Term, receivers: Value, missing: list[External | Unknown]
) -> bool:
    known = [each for each in receivers if not isinstance(each, (External, Unknown))]
    if type(naming) is f.Member and known:
        ev = side.judge.ev
        without = [x for x in known if not any(map(_is_found, ev.member((x,), naming.name)))]
        return any(side.judge.lacks(each, naming.name) for each in without)
    return all(each.reason in _GONE for each in missing)


def _has_lost_a_base(side: Side, receivers: Value) -> bool:
    objects = [each.receiver if isinstance(each, v.Super) else each for each in receivers]
    classes = [each.definition for each in objects if isinstance(each, (v.Class, v.Instance))]
    return any(_reason_of(x) in _GONE for cls in classes for x in side.judge.ev.ancestors(cls))


def _reason_of(atom: Atom) -> reasons.Reason | None:
    return atom.reason if isinstance(atom, (External, Unknown)) else None


def _is_missing(atom: Atom) -> bool:
    return _reason_of(atom) in _GONE or _reason_of(atom) in _PERHAPS_GONE


def _is_found(atom: Atom) -> bool:
    reason = _reason_of(atom)
    return reason is None or (reason in reasons.SETTLED and reason not in _GONE)
