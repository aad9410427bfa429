"""Picks out, among one trait's many impls for a type, the few that may apply.

An error type may have hundreds of `impl From<Cause> for Error`. Each is filed under the head of
its `Cause`, or of what that wraps, as for `From<&Cause>` and `From<Vec<Cause>>`.
"""

from __future__ import annotations

from typing import Final

from graphy_producers import rust as r
from graphy_resolvers.binding.values import Atom, External, Instance, Parameter, Unknown, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.sieve import MANY_OVERLOADS, Answers, Demand, Demands, Sieve
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import entry
from graphy_resolvers.languages.rust.types import one

_LEVELS: Final = ("head", "head within", "head within that")  # what the sieve asks of a type


def passing(ev: ObjectSemantics, impls: list[Def], atom: Atom, trait: Instance) -> list[Def]:
    """The impls are all that a crate lists under the trait's name for the type's head."""
    if len(impls) <= MANY_OVERLOADS:
        return impls
    # While a cycle is being evaluated, the list may be only a part, and so of another length.
    key = ("sieve", trait.definition.fact.name, t.head(atom), len(impls))
    sieve = ev.get(impls[0].memos, key, None, _make_sieve, ev, impls)
    if sieve is None:
        return impls
    given = [(atom,), *t.inner(trait)]

    def ask(position: int, question: str) -> Answers:
        heads = _heads(given[position], is_pattern=False) if position < len(given) else {}
        return (heads[question],) if question in heads else None

    return [impls[index] for index in sieve.passing(ask)]


def _make_sieve(ev: ObjectSemantics, impls: list[Def]) -> Sieve | None:
    demands = [_demands(ev, impl) for impl in impls]
    return None if ev.has_met_cycle() else Sieve(demands)


def _demands(ev: ObjectSemantics, impl: Def) -> Demands:
    """Of the type, and then of each of the trait's arguments."""
    headers = entry(ev, impl, r.TRAIT)
    patterns = [entry(ev, impl, r.SELF_TYPE), *(t.inner(headers[0]) if len(headers) == 1 else ())]
    return {
        position: [Demand(level, (head,)) for level, head in _heads(each, is_pattern=True).items()]
        for position, each in enumerate(patterns)
    }


def _heads(value: Value, is_pattern: bool) -> dict[str, str]:
    """By level, those in which two types must agree for `types.match`: `&`, `Vec` and `Cause`."""
    found = {}
    for level in _LEVELS:
        atom = one(value)
        is_open = isinstance(atom, Parameter) or t.shaped(atom, t.PROJECTION) or len(value) > 1
        if isinstance(atom, Unknown) or (is_pattern and is_open):
            break
        # A library that we cannot read may have one type under several paths.
        found[level] = (
            t.head(atom).rpartition(".")[2] if isinstance(atom, External) else t.head(atom)
        )
        value = next(iter(t.inner(t.principal(atom))), ())
    return found
