"""The verbs `hunt` and `explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from graphy.features.lookup import text
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Limit
from graphy.query.parameters import Argument
from graphy.query.verbs import Job, Tool, Verb, fails_if_empty

if TYPE_CHECKING:
    from graphy.features.lookup.results import ExplainResult, HuntResult


def hunt(
    estate: OpenEstate, text: Annotated[str, Argument()], *, limit: Limit = DEFAULT_LIMIT
) -> HuntResult:
    """The definitions whose name is, or holds, this text."""
    from graphy.features.lookup.hunt import hunt

    return hunt(estate.view(), text, limit)


def _query_by_any_name(given: dict[str, Any]) -> dict[str, Any]:
    """The command's help calls it TEXT, and the other tools take a `symbol`."""
    if "query" in given:
        return given
    return {"query" if name in ("text", "symbol") else name: given[name] for name in given}


HUNT = Verb(
    job=Job.FIND,
    help="Find the definitions that go by a name.",
    examples=("graphy hunt send",),
    run=hunt,
    text=text.hunt,
    exit_code=fails_if_empty,
    methods=(hunt,),
    tool=Tool(
        "Find definitions by name, part of a name, or * pattern.",
        renames={"text": "query"},
        forgives=_query_by_any_name,
    ),
)


def explain(
    estate: OpenEstate, symbol: Annotated[str, Argument()], *, limit: Limit = DEFAULT_LIMIT
) -> ExplainResult:
    """A symbol's signature, doc, source and nearest neighbours."""
    from graphy.features.lookup.explain import explain

    return explain(estate.view(), estate.symbol(symbol), limit)


EXPLAIN = Verb(
    job=Job.FIND,
    help="Show what a symbol is, with its callers and callees.",
    examples=("graphy explain Client.send",),
    run=explain,
    text=text.explain,
    methods=(explain,),
    tool=Tool("A symbol's signature, doc, source, callers and callees."),
)
