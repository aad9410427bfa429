"""The verb `health`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from graphy.features.health import text
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Limit
from graphy.query.parameters import Argument, Option
from graphy.query.verbs import Job, Tool, Verb

if TYPE_CHECKING:
    from graphy.features.health.results import HealthResult

_OVERVIEW_LIMIT = 10


def health(estate: OpenEstate, *kinds: str, limit: int = DEFAULT_LIMIT) -> HealthResult:
    """Import cycles, dead code, hubs, oversized modules, clones and gaps; `limit` of each."""
    from graphy.features.health.health import health

    return health(estate.view(), kinds, limit)


def _health_command(
    estate: OpenEstate,
    as_json: bool,
    *kinds: Annotated[str, Argument("[KIND...]")],
    limit: Annotated[
        int | None,
        Option(f"Of each kind ({_OVERVIEW_LIMIT} in an overview); 0 is all.", "N", minimum=0),
    ] = None,
) -> HealthResult:
    if limit is None:
        limit = DEFAULT_LIMIT if as_json or kinds else _OVERVIEW_LIMIT
    return health(estate, *kinds, limit=limit)


def _health_tool(
    estate: OpenEstate,
    kinds: Annotated[Sequence[str], Argument("[KIND...]")] = (),
    *,
    limit: Limit = _OVERVIEW_LIMIT,
) -> HealthResult:
    return health(estate, *kinds, limit=limit)


HEALTH = Verb(
    job=Job.GUARD,
    help="Report cycles, dead code, hubs, clones and more.",
    examples=("graphy health dead_code --limit 0",),
    run=_health_command,
    text=text.health,
    methods=(health,),
    tool=Tool("Dead code, cycles, clones and more. Omit `kinds` to see all.", run=_health_tool),
)
