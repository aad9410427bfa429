"""The verb `routes`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from graphy.query import blind_spots
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Limit, NoTests, OnlySure
from graphy.query.layout import aligned, counted, dotted, listed, place, rest, some
from graphy.query.narrowing import Narrowing
from graphy.query.parameters import Argument
from graphy.query.verbs import Job, Tool, Verb
from graphy_producers.edges import MAY

if TYPE_CHECKING:
    from graphy.features.routes.routes import RoutesResult
    from graphy.query.routes import RouteRow


def routes(
    estate: OpenEstate,
    symbol: Annotated[str | None, Argument("[SYMBOL]")] = None,
    *,
    limit: Limit = DEFAULT_LIMIT,
    no_tests: NoTests = False,
    sure: OnlySure = False,
) -> RoutesResult:
    """The routes that the repo serves, or those of them that reach this symbol."""
    from graphy.features.routes.routes import served

    narrowing = Narrowing(own=False, no_tests=no_tests, sure=sure)
    return served(estate.view(), symbol and estate.symbol(symbol), narrowing, limit)


def _text(result: RoutesResult) -> list[str]:
    summary = counted(result.total, "route") if result.total else "No known route"
    if result.seeds:
        verb = "reach" if result.total > 1 else "reaches"
        summary += f" {verb} {some([dotted(seed) for seed in result.seeds])}"
    elif not result.total:
        from graphy.build import languages

        read = sorted(each.name for each in languages.frameworks() if each.serves_routes)
        summary += f". Only those of {listed(read)} are read"
    return [
        summary,
        *blind_spots.text(result.blind_spots),
        *aligned(map(_cells, result.rows)),
        *rest(len(result.rows), result.total),
    ]


def _cells(row: RouteRow) -> list[str]:
    notes = [row["name"] or "", MAY.value if row["certainty"] == MAY else ""]
    note = f"[{', '.join(filter(None, notes))}]" if any(notes) else ""
    handler = "(inline)" if row["inline"] else dotted(row["handler"] or "?")
    return [row["method"], row["path"], handler, place(row), note]


ROUTES = Verb(
    job=Job.FIND,
    help="List the routes that are served, or those that reach a symbol.",
    examples=("graphy routes", "graphy routes Client.send"),
    run=routes,
    text=_text,
    methods=(routes,),
    tool=Tool(
        "HTTP routes with their handlers: all, or those that reach a symbol. "
        "Other tools take `POST /orders/7` as a symbol."
    ),
)
