"""Calls whose arguments fit the old version, and no longer fit or mean something else."""

from __future__ import annotations

from collections.abc import Iterator

from graphy.features.upgrade.findings import Change, Finding, Side
from graphy.query.layout import listed
from graphy_producers import facts as f
from graphy_resolvers.binding.values import Function
from graphy_resolvers.kits.arity import Given, Parameters
from graphy_resolvers.kits.compatibility import Presence

_INTERCEPTED = "a decorator may still accept it"


def of_call(old: Side, new: Side, site: f.Site, target: str) -> Iterator[Finding]:
    given = Given.at(site)
    before, after = (side.judge.callees(side.unit, site) for side in (old, new))
    misfit = new.judge.misfit(new.unit, site)
    if misfit and _fits(old, site):
        details = [
            _cause(new.judge.signatures_at(new.unit, site), given),
            "" if misfit.is_sure else _INTERCEPTED,
        ]
        finding = new.at(site, target, Change(misfit.fault.value))
        yield finding._replace(breaks=misfit.is_sure, detail="; ".join(filter(None, details)))
    elif len(before) == len(after) == 1:
        for change, detail in _silent_changes(old, new, before[0], after[0], given):
            yield new.at(site, target, change)._replace(detail=detail)


def _fits(side: Side, site: f.Site) -> bool:
    return side.judge.is_understood(side.unit, site) and not side.judge.misfit(side.unit, site)


def _cause(signatures: list[Parameters], given: Given) -> str:
    """The names of the arguments at fault, where the language has any."""
    if not signatures:
        return ""
    names = {each.name for parameters in signatures for each in parameters}
    if not any(map(_takes_any_keyword, signatures)) and (unknown := set(given.keywords) - names):
        return listed(sorted(unknown))
    unfilled = [each for each in signatures[0][given.positional :] if each.passing < f.REST]
    needed = [x.name for x in unfilled if not x.is_optional and x.name not in given.keywords]
    return listed([name for name in needed if name.isidentifier()]) if len(signatures) == 1 else ""


def _takes_any_keyword(parameters: Parameters) -> bool:
    return any(each.passing == f.REST_KEYWORDS for each in parameters)


def _silent_changes(
    old: Side, new: Side, before: Function, after: Function, given: Given
) -> Iterator[tuple[Change, str]]:
    signatures = [*old.judge.signatures(before), *new.judge.signatures(after)]
    if len(signatures) != 2:
        return
    was, now = ([x.name for x in each if x.passing < f.REST] for each in signatures)
    in_order = [[x.name for x in each if x.passing == f.POSITIONAL] for each in signatures]
    for former, present in list(zip(*in_order, strict=False))[: given.positional]:
        if former != present and former in now:
            yield Change.ARGUMENT_MOVED, f"what was passed as {former} is now {present}"
            break
    dropped = [name for name in given.keywords if name in was and name not in now]
    if dropped and now:  # without any names, it only passes its arguments on
        yield Change.KEYWORD_DROPPED, listed(dropped)
    if given.has_spread:
        return
    passed = {*given.keywords, *in_order[0][: given.positional]}
    defaults = new.judge.defaults(after.definition)
    for name, former in old.judge.defaults(before.definition).items():
        if name not in passed and defaults.get(name, former) != former:
            yield Change.DEFAULT_CHANGED, f"{name}={former} is now {defaults[name]}"


def of_options(old: Side, new: Side) -> Iterator[Finding]:
    """Keys of an object that its expected type has lost."""
    before = {option for option, state in old.judge.options(old.unit) if state is Presence.FOUND}
    if not before:
        return
    for option, state in new.judge.options(new.unit):
        if state is Presence.LACKING and option in before:
            change = Change.UNKNOWN_KEYWORD
            finding = new.finding(option.owner, option.line, option.path, option.taker, change)
            yield finding._replace(breaks=True, detail=option.path)
