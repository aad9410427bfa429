"""Makes a tool of each verb that declares one, and answers a call with the command's text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any

from graphy import registry
from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.mcp import budget
from graphy.mcp.arguments import Arguments
from graphy.mcp.session import Checkout
from graphy.query import layout
from graphy.query.parameters import Argument, Parameter, call, parameters_of
from graphy.query.results import Result
from graphy.query.verbs import Cut, Tool, Verb

_REPO = Parameter("repo", str, is_repeated=False, default="", mark=Argument())
_TOKENS = Parameter("tokens", int, is_repeated=False, default=budget.DEFAULT, mark=Argument())
_STALE = "The estate is stale: the code has changed, and it could not be updated yet."
_LEAST_TOKENS_PER_ROW = 3


class OfferedTool:
    def __init__(self, name: str, verb: Verb, declared: Tool) -> None:
        self.name = name
        self.declared = declared
        self._run = declared.run or verb.run
        self._text = declared.text or verb.text
        own = {
            declared.renames.get(each.name, each.name): each
            for each in parameters_of(self._run)
            if each.name not in declared.omits
        }
        self._keeps_its_own_budget = "tokens" in own
        self.parameters = own | {"repo": _REPO, "tokens": own.get("tokens", _TOKENS)}

    @cached_property
    def arguments(self) -> Arguments:
        return Arguments(self.name, self.parameters)

    def answer(self, given: Mapping[str, Any], checkout_of: Callable[[str], Checkout]) -> str:
        values = self._values(given)
        checkout = checkout_of(values.pop("repo"))
        values |= {"estate": checkout.estate, "server": checkout}
        tokens = min(values.pop("tokens"), budget.MOST)
        if self.declared.is_verbatim and call(self.declared.is_verbatim, values):
            return self._verbatim_reply(values, tokens)
        if not checkout.heading:
            return self._reply(values, tokens)
        # The heading counts against the reply's tokens, as far as the least budget allows.
        # A token holds at least a byte, so this needs no vocabulary.
        heading = printable([checkout.heading])
        left = max(tokens - len(heading.encode()), min(tokens, budget.LEAST))
        return heading + self._reply(values, left)

    def _values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        present = {name: value for name, value in given.items() if value is not None}
        if self.declared.forgives:
            present = self.declared.forgives(present)
        defaults = {each.name: each.default for each in parameters_of(self._run)}
        return defaults | self.arguments.checked(present)

    def _reply(self, values: dict[str, Any], tokens: int) -> str:
        if self._keeps_its_own_budget:
            return str(call(self._run, values | {"tokens": tokens}).text)
        result = self._result(values, tokens)
        lists = self._lists_to_cut(result)

        def lines_with(count: int) -> list[str]:
            cut: dict[str, Any] = {
                name: self._shortened(rows, count) for name, rows in lists.items()
            }
            lines = self._lines(replace(result, **cut), values)
            return [_STALE, *lines] if result.stale else lines

        longest = max(map(len, lists.values()), default=0)
        return budget.fitted(lines_with, longest, tokens)

    def _verbatim_reply(self, values: dict[str, Any], tokens: int) -> str:
        reply = printable(self._lines(self._result(values, tokens), values))
        if not budget.fits(reply, tokens):
            raise GraphyError(
                "budget-too-small",
                "the answer does not fit; raise `tokens`, or ask for the text format",
            )
        return reply

    def _result(self, values: dict[str, Any], tokens: int) -> Result[Any]:
        # Refused before the verb runs, since it may save something.
        if tokens < budget.LEAST:
            raise GraphyError("budget-too-small", f"give `tokens` of {budget.LEAST} or more")
        if "limit" in values:  # no more rows are fetched than could fit
            most = tokens // _LEAST_TOKENS_PER_ROW
            values = values | {"limit": min(values["limit"] or most, most)}
        result: Result[Any] = call(self._run, values)
        return result

    def _lines(self, result: Result[Any], values: dict[str, Any]) -> list[str]:
        assert self._text, f"neither the verb {self.name} nor its tool declares a text"
        return call(partial(self._text, result), values)

    def _lists_to_cut(self, result: Result[Any]) -> dict[str, list[Any]]:
        if self.declared.cut is Cut.LAST_LINES:
            return {}
        names = {each.name for each in fields(result)}
        counted = [name for name in names if f"{name}_total" in names]
        return {name: getattr(result, name) for name in ("rows", *counted)}

    def _shortened(self, rows: list[Any], count: int) -> list[Any]:
        if self.declared.cut is Cut.FIRST_ROWS:
            return rows[max(0, len(rows) - count) :]
        return rows[:count]


TOOLS = {
    name: OfferedTool(name, verb, verb.tool)
    for name, verb in registry.load_all().items()
    if verb.tool
}


def refusal(error: GraphyError) -> str:
    lines = layout.error(error)
    return budget.fitted(lambda _: lines, 0, budget.DEFAULT)
