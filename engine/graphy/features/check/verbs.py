"""The verb `check`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from graphy import worktrees
from graphy.build import freshness
from graphy.errors import GraphyError
from graphy.features.check import text
from graphy.query.estate import OpenEstate
from graphy.query.flags import DEFAULT_LIMIT, Limit, Where
from graphy.query.output import chosen_format, print_json, print_lines, say
from graphy.query.parameters import Option, OptionsOf
from graphy.query.verbs import Job, Verb
from graphy.store import finding

if TYPE_CHECKING:
    from graphy.features.check.results import CheckResult


def check(
    estate: OpenEstate,
    *,
    update: Annotated[bool, Option("Write the snapshot that a rule names.")] = False,
    update_baseline: Annotated[
        bool, Option("Accept today's violations, so that only new ones fail.")
    ] = False,
    import_linter: Annotated[bool, Option("Check the contracts of import-linter too.")] = False,
    limit: Limit = DEFAULT_LIMIT,
) -> CheckResult:
    """Whether the estate is whole and matches the code, and the rules hold.

    It writes only what it is told to.
    """
    from graphy.features.check import settings
    from graphy.features.check.check import check

    rules = settings.read(estate.root, import_linter)
    if update or update_baseline:  # what is committed must describe the code, not an old estate
        freshness.view(estate.home, "refresh", None, say)
    return check(finding.home_of(estate.root), rules, update, update_baseline, limit)


def _check_command(
    where: Where,
    as_json: bool,
    format: Annotated[
        str | None, Option("How to report.", choices=("text", "json", "github", "sarif"))
    ] = None,
    **options: Annotated[Any, OptionsOf(check)],
) -> int:
    format = chosen_format(format, as_json)
    if format in ("github", "sarif"):
        options["limit"] = 0
    estate = _opened_or_built(where, options.get("import_linter", False))
    result = check(estate, **options)
    if format == "json":
        print_json(result.to_dict())
    elif format == "sarif":
        from graphy.features.check import sarif

        report = sarif.report(result, estate.root, _prefix_in_git(estate.root))
        print_json(report.log)
        for warning in report.warnings:
            say(warning)
    elif format == "github":
        from graphy.features.check import reports

        print_lines(reports.github(result, _prefix_in_git(estate.root)), is_for_ci=True)
    else:
        print_lines(text.check(result))
    return 0 if result.ok else 1


def _opened_or_built(where: Where, with_contracts: bool) -> OpenEstate:
    """A clean checkout has rules and no estate, and they can be checked only by building one."""
    try:
        return where.open()
    except GraphyError as error:
        if error.code != "no-estate":
            raise
        root = _folder_with_rules(Path(where.path).resolve(), with_contracts)
        if not root:
            raise
    from graphy.features.eat.verbs import eat

    say("there is no estate yet; building one to check the rules")
    eat(root)
    return OpenEstate(root, tenant_id=where.tenant_id)


def _folder_with_rules(start: Path, with_contracts: bool) -> Path | None:
    from graphy.build.disk import Disk
    from graphy.features.check import linter_settings, settings

    for folder in (start, worktrees.top_of(start) or start):
        has_contracts = with_contracts and linter_settings.file_in(Disk(folder, {}))
        if has_contracts or settings.read(folder).rules:
            return folder
    return None


def _prefix_in_git(root: Path) -> str:
    """`api/` for an estate in that folder of its git repo, and nothing for one at the top."""
    below = root.relative_to(worktrees.top_of(root) or root)
    return "".join(f"{name}/" for name in below.parts)


CHECK = Verb(
    job=Job.GUARD,
    help="Say whether the estate is current and the rules hold.",
    examples=("graphy check --format github",),
    run=_check_command,
    methods=(check,),
)
