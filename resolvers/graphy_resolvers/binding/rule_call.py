"""A call as the rule of a framework sees it: its arguments, and its neighbours in a chain."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import evidence
from graphy_resolvers.binding.values import NOTHING, Value

if TYPE_CHECKING:
    from graphy_resolvers.binding.rule_file import BoundFile, SourceFile

# How many sites may stand between two steps of a chain. Those of the arguments do.
_MAX_DISTANCE = 300


class Call:
    """Of a function or a class. A decorator and an annotation count too."""

    def __init__(self, file: BoundFile, index: int, is_resolved: bool = True) -> None:
        self.file = file
        self.is_resolved = is_resolved
        self._sites = file.positions.sites
        self._index = index
        self.site = self._sites[index]

    def argument(self, position: int | None, *keywords: str) -> f.Expression | None:
        """The one with one of these keywords, or else the one at this position."""
        arguments = self.site.arguments
        for argument in arguments:
            if argument.keyword in keywords:
                return argument
        if position is None or position >= len(arguments):
            return None
        is_in_place = not any(each.keyword for each in arguments[: position + 1])
        return arguments[position] if is_in_place else None

    def option(self, *keywords: str) -> f.Expression | None:
        """A keyword argument, or an entry of an argument like `{tableName: "orders"}`."""
        entries = [item for argument in self.site.arguments for item in argument.items or ()]
        for keyword in keywords:
            for candidate in (*self.site.arguments, *reversed(entries)):
                if candidate.keyword == keyword:
                    return candidate
        return None

    @property
    def receiver(self) -> Value:
        """The value of `a` in `a.b()`."""
        term = self._receiver_term(self.site)
        return NOTHING if term is None else self.file.ev.value(self.file.unit, term)

    @property
    def receiver_member(self) -> str:
        """The `storage` of `client.storage.from()`."""
        term = self._receiver_term(self.site)
        receiver = None if term is None else self.file.unit.terms[term]
        return receiver.name if isinstance(receiver, f.Member) else ""

    def earlier_steps(self) -> Iterator[Call]:
        """For the `c` of `a().b().c()`: `b`, then `a`."""
        wanted = self._callee_of_receiver(self.site)
        for index in range(self._index - 1, max(-1, self._index - _MAX_DISTANCE), -1):
            site = self._sites[index]
            if wanted is None:
                return
            if site.edge_type is f.CALLS and site.term == wanted:
                yield Call(self.file, index)
                wanted = self._callee_of_receiver(site)

    def later_steps(self) -> Iterator[Call]:
        """For the `a` of `a().b().c()`: `b`, then `c`. The chain may go on through a local."""
        last = self.site
        for index in range(self._index + 1, min(len(self._sites), self._index + _MAX_DISTANCE)):
            site = self._sites[index]
            if site.edge_type is not f.CALLS or site.owner != last.owner:
                continue
            # Calls of one name on unknown receivers share a term, so what follows is the other's.
            if site.term == last.term:
                return
            if self._callee_of_receiver(site) == last.term:
                yield Call(self.file, index)
                last = site

    def _receiver_term(self, site: f.Site) -> int | None:
        unit = self.file.unit
        callee = unit.terms[evidence.naming_term(self.file.ev, unit, site.term)]
        return callee.base if isinstance(callee, f.Member) else None

    def _callee_of_receiver(self, site: f.Site) -> int | None:
        """The term of `a` in `a().b()`, or in `x = a(); x.b()`."""
        term = self._receiver_term(site)
        seen = set()
        while term is not None and term not in seen:
            seen.add(term)
            match self.file.unit.terms[term]:
                case f.Call(callee=callee):
                    return callee
                case f.Held(initial=first) | f.Join(arms=(first, *_)):
                    term = first
        return None


class CallTerm:
    """A call whose value is wanted. It may be in another file than the one that is being bound."""

    def __init__(self, file: SourceFile, call: f.Call) -> None:
        self.file = file
        self._call = call
        self.callee_term = call.callee
        callee = file.unit.terms[call.callee]
        self._member = callee if isinstance(callee, f.Member) else None
        self.name = self._member.name if self._member else ""
        """Of the method, if it is one."""

    @property
    def receiver(self) -> Value:
        return self.file.ev.value(self.file.unit, self._member.base) if self._member else NOTHING

    @property
    def callee(self) -> Value:
        return self.file.ev.value(self.file.unit, self._call.callee)

    @property
    def positional_count(self) -> int:
        return len(self._call.arguments) - len(self._call.keywords)

    def argument(self, position: int | None, *keywords: str) -> Value:
        """The one with one of these keywords, or else the one at this position, or else nothing."""
        arguments, count = self._call.arguments, self.positional_count
        for keyword, term in zip(self._call.keywords, arguments[count:], strict=True):
            if keyword in keywords:
                return self.file.ev.value(self.file.unit, term)
        if position is None or position >= count:
            return NOTHING
        return self.file.ev.value(self.file.unit, arguments[position])
