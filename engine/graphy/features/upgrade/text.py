"""An upgrade at a terminal, and as a comment on a pull request."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphy.query import blind_spots
from graphy.query.layout import aligned, counted, place, rest, short, some
from graphy.query.markdown import code, table

if TYPE_CHECKING:
    from graphy.features.upgrade.results import PackageRow, UpgradeResult, UpgradeRow

_WORDING = {
    "removed": "is gone",
    "missing-argument": "needs another argument",
    "extra-argument": "takes fewer arguments by position",
    "unknown-keyword": "no longer takes a keyword",
    "no-overload": "has no signature for these arguments",
    "base-changed": "no longer matches its override",
    "base-removed": "is gone, so nothing of the package uses its override",
    "new-abstract": "must now be implemented",
    "breaks-package": "is gone, and another package imports it",
    "conflict": "would be at a version that a package does not accept",
    "argument-moved": "takes its arguments in another order",
    "keyword-dropped": "no longer names this keyword, though it accepts any",
    "default-changed": "has another default",
    "deprecated": "is now deprecated",
    "lead": "is gone, and these uses of its name have an unknown receiver",
}
_MOST_NAMED = 5
_MOST_BROUGHT = 3


def upgrade(result: UpgradeResult) -> list[str]:
    lines = [_versions(result.packages), _verdict(result)]
    lines += _others_broken(result)
    lines += [*(f"Caveat: {x}" for x in result.caveats), *blind_spots.text(result.blind_spots)]
    for heading, rows in _sections(result):
        lines += ["", f"{heading}:", *(line for group in _groups(rows) for line in _group(group))]
    lines += rest(len(result.rows), result.total, " places")
    if result.routes_total or result.tests_total:
        lines.append("")
    if result.routes_total:
        routes = [f"{row['method']} {row['path']}" for row in result.routes]
        lines.append(f"Routes affected: {_some_of(routes, result.routes_total)}")
    if result.tests_total:
        tests = [row["test"] for row in result.tests]
        lines.append(f"Tests that reach these places: {_some_of(tests, result.tests_total)}")
    return lines


def markdown(result: UpgradeResult) -> list[str]:
    lines = [f"### Upgrade {code(_versions(result.packages))}", "", f"**{_verdict(result)}.**", ""]
    for line in [*_others_broken(result), *result.caveats, *blind_spots.text(result.blind_spots)]:
        lines += [code(line), ""]
    for heading, rows in _sections(result):
        cells = [_cells(group) for group in _groups(rows)]
        lines += [f"#### {heading}", "", *table(("name", "change", "places"), cells, len(cells))]
    if result.truncated:
        lines += [f"{len(result.rows):,} of {result.total:,} places are shown.", ""]
    if result.routes_total:
        routes = [code(f"{row['method']} {row['path']}") for row in result.routes]
        lines += [f"Routes affected: {_some_of(routes, result.routes_total)}.", ""]
    if result.tests_total:
        tests = [code(row["test"]) for row in result.tests]
        lines += [f"Tests that reach these places: {_some_of(tests, result.tests_total)}.", ""]
    return lines


def _versions(packages: Sequence[PackageRow]) -> str:
    asked = [_version(each) for each in packages if each["asked"]]
    brought = [_version(each) for each in packages if not each["asked"]]
    return ", ".join(asked) + (f", which brings {some(brought, _MOST_BROUGHT)}" if brought else "")


def _version(row: PackageRow) -> str:
    new = row["new"] or "the given files"
    return f"{row['package']} {row['old']} -> {new}" if row["old"] else f"{row['package']} {new}"


def _verdict(result: UpgradeResult) -> str:
    if not result.uses:
        return "No line of the repo is known to use it"
    uses = f"{counted(result.uses, 'line')} known to use it"
    if result.breaking:
        return f"{counted(result.breaking, 'break')} in the {uses}"
    return f"No name or call breaks in the {uses}; behaviour is not compared"


def _others_broken(result: UpgradeResult) -> list[str]:
    if not result.broken_packages:
        return []
    return [f"Upgrade these too, since they import what is gone: {some(result.broken_packages)}"]


def _sections(result: UpgradeResult) -> list[tuple[str, list[UpgradeRow]]]:
    breaking = [row for row in result.rows if row["breaks"]]
    others = [row for row in result.rows if not row["breaks"]]
    sections = [
        (f"Breaks ({result.breaking:,})", breaking),
        (f"Worth a look ({result.total - result.breaking:,})", others),
    ]
    return [(heading, rows) for heading, rows in sections if rows]


def _groups(rows: Sequence[UpgradeRow]) -> list[list[UpgradeRow]]:
    groups: dict[object, list[UpgradeRow]] = defaultdict(list)
    for row in rows:
        groups[row["target"], row["change"], row["detail"], row["replacement"]].append(row)
    return list(groups.values())


def _group(rows: Sequence[UpgradeRow]) -> list[str]:
    row = rows[0]
    heading = f"  {row['target']} {_WORDING[row['change']]}"
    heading += f": {row['detail']}" if row["detail"] else ""
    heading += f"; likely now {row['replacement']}" if row["replacement"] else ""
    cells = [(place(x), x["text"], f"in {short(x['id'])}") for x in rows if x["id"]]
    hidden = row["alike"] - len(rows)
    return [heading, *aligned(cells, "    "), *([f"    and {hidden:,} more"] if hidden else [])]


def _cells(rows: Sequence[UpgradeRow]) -> list[str]:
    row = rows[0]
    change = _WORDING[row["change"]]
    change += f": {code(row['detail'])}" if row["detail"] else ""
    change += f"; likely now {code(row['replacement'])}" if row["replacement"] else ""
    places = [code(place(each)) for each in rows if each["id"]]
    return [code(row["target"]), change, _some_of(places, row["alike"]) if places else ""]


def _some_of(items: Sequence[str], total: int) -> str:
    shown = items[:_MOST_NAMED]
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")
