"""The verb `upgrade`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from graphy.features.upgrade import text
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Limit
from graphy.query.output import chosen_format, print_json, print_lines
from graphy.query.parameters import Argument, Option
from graphy.query.verbs import Job, Tool, Verb

if TYPE_CHECKING:
    from graphy.features.upgrade.results import UpgradeResult


def upgrade(estate: OpenEstate, *packages: str, limit: int = DEFAULT_LIMIT) -> UpgradeResult:
    """What these versions would break. Each is `NAME==VERSION`, or a wheel, tarball or folder."""
    from graphy.features.upgrade.upgrade import upgrade

    return upgrade(estate.view(), [str(each) for each in packages], limit)


def _command(
    estate: OpenEstate,
    as_json: bool,
    *packages: Annotated[str, Argument("PACKAGE==VERSION...")],
    format: Annotated[
        str | None, Option("markdown suits a pull request.", choices=("text", "json", "markdown"))
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
) -> int:
    format = chosen_format(format, as_json)
    result = upgrade(estate, *packages, limit=limit)
    if format == "json":
        print_json(result.to_dict())
    else:
        print_lines(text.markdown(result) if format == "markdown" else text.upgrade(result))
    return 1 if result.breaking else 0


def _tool(
    estate: OpenEstate, packages: Annotated[str, Argument()], limit: Limit = DEFAULT_LIMIT
) -> UpgradeResult:
    return upgrade(estate, *packages.split(), limit=limit)


UPGRADE = Verb(
    job=Job.FOLLOW,
    help="List what another version of a dependency would break. Nothing is installed or run.",
    examples=(
        "graphy upgrade click==8.2.1",
        "graphy upgrade zod@4 --format markdown",
        "graphy upgrade dist/shop_core-2.0-py3-none-any.whl",
    ),
    run=_command,
    methods=(upgrade,),
    tool=Tool(
        "What new versions of dependencies would break here, without installing them. "
        "`packages`: `click==8.2.1 zod@4`.",
        run=_tool,
        text=text.upgrade,
        uses_network=True,
    ),
)
