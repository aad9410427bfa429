"""`graphy check`: which estate is checked, and in which form it is reported."""

from __future__ import annotations

import sys
from pathlib import Path

from graphy import api, worktrees
from graphy.cli.output import chosen_format, print_json, print_lines
from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.features.check import reports, settings
from graphy.features.check import text as check_text


def run(
    path: str,
    tenant_id: str | None,
    update: bool,
    update_baseline: bool,
    form: str | None,
    limit: int,
    as_json: bool,
) -> int:
    form = chosen_format(form, as_json)
    estate = _opened(path, tenant_id)
    result = estate.check(
        update=update,
        update_baseline=update_baseline,
        limit=0 if form in ("github", "sarif") else limit,
    )
    below = estate.root.relative_to(worktrees.top_of(estate.root) or estate.root)
    prefix = "".join(f"{name}/" for name in below.parts)
    if form == "json":
        print_json(result.to_dict())
    elif form == "sarif":
        from graphy.features.check import sarif

        report = sarif.report(result, estate.root, prefix)
        print_json(report.log)
        sys.stderr.write(printable(f"graphy: {warning}" for warning in report.warnings))
    elif form == "github":
        print_lines(reports.github(result, prefix), is_for_ci=True)
    else:
        print_lines(check_text.check(result))
    return 0 if result.ok else 1


def _opened(path: str, tenant_id: str | None) -> api.Estate:
    """A clean checkout has rules and no estate, and its rules can be checked only by building one."""
    try:
        return api.open(path, tenant_id=tenant_id)
    except GraphyError as error:
        start = Path(path).resolve()
        roots = (start, worktrees.top_of(start) or start) if error.code == "no-estate" else ()
        if not (root := next((each for each in roots if settings.read(each).rules), None)):
            raise
    print("graphy: there is no estate yet; building one to check the rules", file=sys.stderr)
    api.eat(root)
    return api.open(root, tenant_id=tenant_id)
