"""The verbs `history` and `bloodhound`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from graphy.features.history import text
from graphy.query.estate import OpenEstate, StrPath
from graphy.query.flags import DEFAULT_LIMIT, Limit, Where
from graphy.query.parameters import Argument, Option, OptionsOf
from graphy.query.verbs import Cut, Job, Tool, Verb, fails_if_empty

if TYPE_CHECKING:
    from graphy.features.history.results import BloodhoundResult, HistoryResult

_DEFAULT_WINDOW = 10

Other = Annotated[str | None, Option("Only where this term is near.", "TERM", flags=("--with",))]
Window = Annotated[int, Option(f"How near, in lines ({_DEFAULT_WINDOW}).", "N", minimum=0)]


def history(
    estate: OpenEstate,
    term: Annotated[str | None, Argument()] = None,
    other: Other = None,
    *,
    symbol: Annotated[
        str | None,
        Option("The commits that changed it, and the exchanges that mention it.", "SYMBOL"),
    ] = None,
    window: Window = _DEFAULT_WINDOW,
    remint: Annotated[bool, Option("First build the history shard anew.")] = False,
    limit: Limit = DEFAULT_LIMIT,
) -> HistoryResult:
    """The commits and exchanges about a symbol, or with these terms, oldest first."""
    from graphy.features.history.history import history

    view = estate.view()
    return history(view, symbol and estate.symbol(symbol), term, other, window, remint, limit)


HISTORY = Verb(
    job=Job.REMEMBER,
    help="Show the commits and conversations about something.",
    examples=("graphy history --symbol Client.send",),
    run=history,
    text=text.history,
    exit_code=lambda result, term: fails_if_empty(result) if term else 0,
    methods=(history,),
    tool=Tool(
        "Commits and earlier conversations about a `symbol`, "
        "or that hold the term `query` (near the term `with`).",
        omits=("window", "remint"),
        renames={"term": "query", "other": "with"},
        cut=Cut.FIRST_ROWS,  # the newest are the last
    ),
)


def bloodhound(
    term: str,
    other: Other = None,
    *,
    window: Window = _DEFAULT_WINDOW,
    limit: Limit = DEFAULT_LIMIT,
    path: StrPath = ".",
) -> BloodhoundResult:
    """Where two terms meet in the archive of conversations, within `window` lines.

    It needs no estate.
    """
    from graphy.features.history.bloodhound import bloodhound
    from graphy.features.memory.verbs import root_around

    return bloodhound(str(root_around(path)), term, other, window, limit)


def _bloodhound_command(
    where: Where,
    term: Annotated[str, Argument()],
    **options: Annotated[Any, OptionsOf(bloodhound)],
) -> BloodhoundResult:
    where.check_tenant_id()
    return bloodhound(term, path=where.path, **options)


BLOODHOUND = Verb(
    job=Job.REMEMBER,
    help="Find where two terms meet in the archive, hottest first.",
    examples=("graphy bloodhound timeout --with retry",),
    run=_bloodhound_command,
    text=text.bloodhound,
    exit_code=fails_if_empty,
)
