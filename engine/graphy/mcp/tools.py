"""The tools: how each is offered, and how it is answered. Every word here is paid for in each agent's context."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from graphy import api
from graphy.api import DEFAULT_LIMIT, DEFAULT_TOKENS
from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.features.history import text as history_text
from graphy.features.impact import text as impact_text
from graphy.features.lookup import text as lookup_text
from graphy.features.memory import text as memory_text
from graphy.features.sql import text as sql_text
from graphy.features.walks import text as walks_text
from graphy.mcp import budget
from graphy.mcp.session import Checkout
from graphy.query import layout
from graphy.query.results import Result, first
from graphy.store import views

INSTRUCTIONS = (
    "graphy is a graph of this repo and its installed dependencies, current with every edit. Its edges come from "
    "scope and types, so unlike grep it follows aliases, re-exports and overrides and never lists a namesake. "
    "Start with explore for how or where questions: one call replaces grep plus reading files. Before changing or "
    "removing a symbol, call blast for everything that depends on it; after editing, blast with diff and tests. "
    "hunt finds definitions, without their uses. "
    "explain gives one symbol's source, callers and callees; descend, all that it depends on; walk, the chain from "
    "A to B; estate, SQL for counts and lists; draw, a diagram; "
    "history, past commits and conversations; note keeps what you learn. "
    "A symbol is a name (Client.send), an id, a file or file:line. "
    "If you work in a linked git worktree, give its path as `repo`. "
    "`may` marks one of several possible targets, and leads are unresolved uses of the same name. "
    "Use grep for strings, comments, configuration, and languages other than Python, TypeScript, JavaScript, Go, Java, "
    "Rust, C# and SQL."
)

_TEXT, _TEXTS, _FLAG = (
    {"type": "string"},
    {"type": "array", "items": {"type": "string"}},
    {"type": "boolean"},
)
_NUMBER = {"type": "integer"}
_LISTS = ("rows", "callers", "callees", "members", "leads", "crossings", "broken", "conversations")
_NOTE_ACTIONS = [
    "list",
    "add",
    "pattern",
    "brief",
    "edit",
    "get",
    "search",
    "history",
    "delete",
]  # none names a file
_STALE = "The estate is stale: the code has changed, and it could not be updated yet."
_TOKENS_PER_ROW = 3  # at the least, so no more rows than this allows need be fetched

Shown = TypeVar("Shown", bound=Result[Any])


class Tool(NamedTuple):
    description: str
    answer: Callable[..., str]
    required: Mapping[str, Mapping[str, Any]]
    optional: Mapping[str, Mapping[str, Any]]
    is_read_only: bool = True

    @property
    def parameters(self) -> dict[str, Mapping[str, Any]]:
        return {**self.required, **self.optional, "repo": _TEXT, "tokens": _NUMBER}

    @property
    def schema(self) -> dict[str, Any]:
        required = {"required": [*self.required]} if self.required else {}
        return {"type": "object", "properties": self.parameters, **required}


def _explore(checkout: Checkout, tokens: int = DEFAULT_TOKENS, **arguments: Any) -> str:
    return checkout.estate.explore(
        tokens=min(tokens, budget.MOST), semantic=checkout.semantic, **arguments
    ).text


def _hunt(
    checkout: Checkout, query: str, limit: int = DEFAULT_LIMIT, tokens: int = budget.DEFAULT
) -> str:
    return _reply(
        checkout.estate.hunt(query, limit=_within(limit, tokens)), lookup_text.hunt, tokens
    )


def _explain(
    checkout: Checkout, symbol: str, limit: int = DEFAULT_LIMIT, tokens: int = budget.DEFAULT
) -> str:
    result = checkout.estate.explain(symbol, limit=_within(limit, tokens))
    return _reply(result, lambda shown: lookup_text.explain(shown, limit), tokens)


def _blast(
    checkout: Checkout,
    symbol: str = "",
    diff: str | None = None,
    tests: bool = False,
    depth: int | None = None,
    limit: int = DEFAULT_LIMIT,
    tokens: int = budget.DEFAULT,
) -> str:
    symbols, rows = [symbol] if symbol else [], _within(limit, tokens)
    diff = None if diff is None or (symbol and not diff) else diff or "HEAD"
    if tests:
        chosen = checkout.estate.tests(*symbols, diff=diff, depth=depth, limit=rows)
        return _reply(chosen, lambda shown: impact_text.tests(shown, in_full=not limit), tokens)
    result = checkout.estate.blast(*symbols, diff=diff, depth=depth, limit=rows)
    return _reply(
        result, lambda shown: walks_text.reach(shown, inward=True, in_full=not limit), tokens
    )


def _descend(
    checkout: Checkout,
    symbol: str,
    depth: int | None = None,
    limit: int = DEFAULT_LIMIT,
    tokens: int = budget.DEFAULT,
) -> str:
    result = checkout.estate.descend(symbol, depth=depth, limit=_within(limit, tokens))
    return _reply(
        result, lambda shown: walks_text.reach(shown, inward=False, in_full=not limit), tokens
    )


def _walk(
    checkout: Checkout,
    seed: str,
    target: str,
    depth: int | None = None,
    tokens: int = budget.DEFAULT,
) -> str:
    result = checkout.estate.walk(seed, target, depth=depth)
    return _fitted(
        lambda _: walks_text.walk(result), 0, tokens, result.stale
    )  # fewer rows would be another chain


def _estate(
    checkout: Checkout, sql: str = "", limit: int = DEFAULT_LIMIT, tokens: int = budget.DEFAULT
) -> str:
    if not sql.strip():
        table = checkout.table(views.COUNTS, 1)
        rows = views.described({name: int(count) for name, count in table["rows"][0].items()})
        return _fitted(lambda _: sql_text.views(rows, views.EXAMPLES), 0, tokens, table["stale"])
    table = checkout.table(
        f"FROM {sql}" if sql in views.EVERY_VIEW else sql, _within(limit, tokens)
    )
    rows = table["rows"]
    return _fitted(
        lambda count: sql_text.table(table | {"rows": rows[:count]}),
        len(rows),
        tokens,
        table["stale"],
    )


def _draw(checkout: Checkout, tokens: int = budget.DEFAULT, **arguments: Any) -> str:
    result = checkout.estate.draw(**arguments)
    reply = _fitted(lambda _: result.text.splitlines(), 0, tokens, is_stale=False)
    if (
        reply != result.text and arguments.get("format", "text") != "text"
    ):  # part of a diagram's source is none
        raise GraphyError(
            "budget-too-small",
            "the drawing does not fit; raise `tokens`, or ask for the text format",
        )
    return reply


def _history(
    checkout: Checkout,
    query: str | None = None,
    limit: int = DEFAULT_LIMIT,
    tokens: int = budget.DEFAULT,
    **arguments: Any,
) -> str:
    result = checkout.estate.history(
        query, arguments.pop("with", None), limit=_within(limit, tokens), **arguments
    )
    rows = result.rows  # the newest are the last

    def newest(count: int) -> list[str]:
        return history_text.history(replace(result, rows=rows[len(rows) - count :]))

    return _fitted(newest, len(rows), tokens, result.stale)


def _note(
    checkout: Checkout, action: str = "list", tokens: int = budget.DEFAULT, **arguments: Any
) -> str:
    if action not in _NOTE_ACTIONS:
        raise GraphyError("usage", f"`action` must be one of {', '.join(_NOTE_ACTIONS)}")
    _fitted(
        lambda _: [], 0, tokens, False
    )  # a budget that is refused must not come after the note is saved
    return _reply(
        api.note(action, path=checkout.estate.root, **arguments), memory_text.note, tokens
    )


TOOLS = {
    "explore": Tool(
        "Answer a question about the code with the relevant source, signatures and a map, in `tokens` (2000). "
        "No query: an overview of the repo. `focus` zooms on a symbol, `pin` keeps symbols, "
        "and `have` takes earlier replies' receipts so that nothing is sent twice.",
        _explore,
        {},
        {
            "query": _TEXT,
            "level": {"type": "string", "enum": ["map", "structure", "source"]},
            "focus": _TEXT,
            "pin": _TEXTS,
            "have": _TEXTS,
            "why": _FLAG,
        },
    ),
    "hunt": Tool(
        "Find definitions by name, part of a name, or * pattern.",
        _hunt,
        {"query": _TEXT},
        {"limit": _NUMBER},
    ),
    "explain": Tool(
        "A symbol's signature, doc, source, callers and callees.",
        _explain,
        {"symbol": _TEXT},
        {"limit": _NUMBER},
    ),
    "blast": Tool(
        "What breaks if a symbol changes: all that depends on it, nearest first, with chains. depth 1: direct callers. "
        "`diff` (a git ref, such as HEAD) starts from the edits since it. `tests` lists the tests to run.",
        _blast,
        {},
        {"symbol": _TEXT, "diff": _TEXT, "tests": _FLAG, "depth": _NUMBER, "limit": _NUMBER},
    ),
    "descend": Tool(
        "All that a symbol depends on, nearest first, into dependencies too.",
        _descend,
        {"symbol": _TEXT},
        {"depth": _NUMBER, "limit": _NUMBER},
    ),
    "walk": Tool(
        "The shortest chain by which seed calls or uses target.",
        _walk,
        {"seed": _TEXT, "target": _TEXT},
        {"depth": _NUMBER},
    ),
    "estate": Tool(
        "One read-only DuckDB SELECT over nodes, adj (edges), labels (unresolved uses), files. No sql: the schema.",
        _estate,
        {},
        {"sql": _TEXT, "limit": _NUMBER},
    ),
    "draw": Tool(
        "A diagram of the repo's main parts; with `symbol`, of a package's modules or a definition's neighbours.",
        _draw,
        {},
        {
            "symbol": _TEXT,
            "radius": _NUMBER,
            "format": {"type": "string", "enum": ["text", "mermaid", "dot", "svg"]},
        },
    ),
    "history": Tool(
        "Commits and earlier conversations about a `symbol`, or that hold the term `query` (near the term `with`).",
        _history,
        {},
        {"symbol": _TEXT, "query": _TEXT, "with": _TEXT, "limit": _NUMBER},
    ),
    "note": Tool(
        "Keep and recall what was learned. add: `text`, pinned to `symbol`. "
        "pattern: `text` with `tags`, for all repos. search: `text`. "
        "brief: the repo's summary; with `field` (overview, architecture, key_files) and `text`, sets it.",
        _note,
        {},
        {
            "action": {"type": "string", "enum": _NOTE_ACTIONS},
            **dict.fromkeys(("text", "symbol", "id", "field"), _TEXT),
            "tags": _TEXTS,
        },
        is_read_only=False,
    ),
}


def checked(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """A misspelled argument must not pass for an absent one."""
    tool, arguments = TOOLS[name], {key: value for key, value in given.items() if value is not None}
    if (
        name == "hunt" and "query" not in arguments
    ):  # the command's help calls it TEXT, and its neighbours `symbol`
        arguments = {
            "query" if key in ("text", "symbol") else key: value for key, value in arguments.items()
        }
    if isinstance(arguments.get("diff"), bool):  # as the bare flag is
        arguments |= {"diff": "HEAD"} if arguments.pop("diff") else {}
    if unknown := sorted(arguments.keys() - tool.parameters.keys()):
        raise GraphyError(
            "usage", f"{name} has no argument `{unknown[0]}`; it takes {', '.join(tool.parameters)}"
        )
    if missing := [key for key in tool.required if key not in arguments]:
        raise GraphyError("usage", f"{name} needs the argument `{missing[0]}`")
    return {
        key: _typed(key, value, tool.parameters[key]["type"]) for key, value in arguments.items()
    }


def answer(name: str, checkout: Checkout, arguments: dict[str, Any]) -> str:
    """The heading counts against the reply's tokens, as far as the least budget allows."""
    if not checkout.heading:
        return TOOLS[name].answer(checkout, **arguments)
    heading = printable([checkout.heading])
    asked = min(
        arguments.get("tokens", DEFAULT_TOKENS if name == "explore" else budget.DEFAULT),
        budget.MOST,
    )
    # A token holds at least a byte, so this needs no vocabulary.
    left = max(asked - len(heading.encode()), min(asked, budget.LEAST))
    reply = TOOLS[name].answer(checkout, **arguments | {"tokens": left})
    is_diagram = (
        name == "draw" and arguments.get("format", "text") != "text"
    )  # which must stay whole and valid
    return reply if is_diagram else heading + reply


def refusal(error: GraphyError) -> str:
    lines = layout.error(error)
    return budget.fitted(lambda _: lines, 0, budget.DEFAULT)


def _typed(name: str, value: Any, wanted: str) -> Any:
    """Models often quote a number, or give one item for a list."""
    if (
        wanted == "integer"
        and isinstance(value, str | float)
        and (digits := str(value).removesuffix(".0")).isdecimal()
    ):
        value = int(digits[:18])
    if wanted == "array" and isinstance(value, str):
        value = [value]
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    actual = (
        "array" if is_texts else {str: "string", int: "integer", bool: "boolean"}.get(type(value))
    )
    if actual != wanted:
        raise GraphyError(
            "usage", f"`{name}` must be of type {wanted}{' of strings' * (wanted == 'array')}"
        )
    return value


def _within(limit: int, tokens: int) -> int:
    first((), limit)  # refuses a negative one
    most = max(budget.LEAST, min(tokens, budget.MOST)) // _TOKENS_PER_ROW
    return min(limit or most, most)


def _reply(result: Shown, lines_of: Callable[[Shown], list[str]], tokens: int) -> str:
    lists = {name: getattr(result, name) for name in _LISTS if hasattr(result, name)}

    def shortened(count: int) -> list[str]:
        return lines_of(replace(result, **{name: rows[:count] for name, rows in lists.items()}))

    return _fitted(shortened, max(map(len, lists.values())), tokens, result.stale)


def _fitted(
    lines_of: Callable[[int], Sequence[str]], rows: int, tokens: int, is_stale: bool
) -> str:
    if tokens < budget.LEAST:
        raise GraphyError("budget-too-small", f"give `tokens` of {budget.LEAST} or more")
    return budget.fitted(
        lambda count: [*[_STALE] * is_stale, *lines_of(count)], rows, min(tokens, budget.MOST)
    )
