"""The estate's views: their columns, and questions worth asking of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class ViewInfo(NamedTuple):
    about: str
    columns: str


VIEWS = {
    "nodes": ViewInfo(
        "modules and definitions",
        "repo corpus id kind name dotted language origin file line end_line signature doc "
        "is_test role deprecated",
    ),
    "adj": ViewInfo(
        "edges, one for each site: src depends on dst",
        "repo corpus src dst edge_type file line col rule certainty implicit attrs "
        "src_repr dst_repr origin",
    ),
    "labels": ViewInfo(
        "uses that are not bound to a node, and why",
        "repo corpus src edge_type name text literal reason file line col origin",
    ),
    "links": ViewInfo("relations that are not dependencies", "src dst link_type attrs"),
    "files": ViewInfo(
        "each source file and its status",
        "repo corpus origin file language sha256 status problem role",
    ),
    "shards": ViewInfo(
        "packages: the repo's and its dependencies", "repo corpus ecosystem version origin root"
    ),
    "traversals": ViewInfo(
        "kept walks", "verb seed hop node via edge_type generation certainty target depth"
    ),
}
HISTORY = {
    "commits": ViewInfo("the newest commits", "id sha time author subject message repo"),
    "exchanges": ViewInfo(
        "archived prompts with their answers",
        "id conversation agent number time file line user assistant",
    ),
    "cochange": ViewInfo("definitions that the same commits changed", "src dst commits"),
}
FINDINGS = {  # worked out when a query mentions them
    "cycles": ViewInfo(
        "modules that import one another", "cycle size id dotted file line chain on_import"
    ),
    "dead_code": ViewInfo(
        "definitions that are probably dead", "id kind dotted file line lines used_by_dead"
    ),
    "unused_exports": ViewInfo("exports that only their own file uses", "id kind dotted file line"),
    "hubs": ViewInfo("definitions that many modules use", "id kind dotted file line users"),
    "hotspots": ViewInfo(
        "much changed and much depended on", "id kind dotted file line commits users"
    ),
    "oversized": ViewInfo("very large modules", "id dotted file line lines definitions"),
    "clones": ViewInfo(
        "functions of the same structure", "clone copies id dotted file line lines tokens"
    ),
    "dependency_gaps": ViewInfo(
        "packages that are imported and not declared, or the reverse",
        "problem package ecosystem file line certainty",
    ),
    "route_gaps": ViewInfo(
        "URLs that no route serves, and routes that nothing requests",
        "problem method path id file line",
    ),
    "deprecated_uses": ViewInfo(
        "uses of what is deprecated", "id dotted file line target edge_type"
    ),
}
DERIVED = FINDINGS | {
    "dependencies": ViewInfo(
        "the packages in manifests and lock files",
        "repo ecosystem package declared locked installed scope file line",
    ),
    "pillars": ViewInfo(
        "each module's main part of the repo",
        "pillar layer id dotted file line inside outside evidence",
    ),
    "owners": ViewInfo("each file's owners, by CODEOWNERS", "repo file owner pattern"),
}
OF_EDGES = {
    "routes": ViewInfo(
        "what an application serves",
        "repo id method path name framework handler file line certainty",
    )
}
EVERY_VIEW = VIEWS | OF_EDGES | HISTORY | DERIVED
_WALK_COLUMNS = "id hop via edge_type certainty kind name dotted corpus origin file line is_test"
MACROS = {
    "blast(id)": ViewInfo("what depends on a node", _WALK_COLUMNS),
    "descend(id)": ViewInfo("what a node depends on", _WALK_COLUMNS),
}
EXAMPLES = {
    "the most called functions": "SELECT dst, count(DISTINCT src) AS callers FROM adj "
    "WHERE edge_type = 'calls' AND origin = 'own' GROUP BY 1 ORDER BY 2 DESC",
    "which package uses which": "SELECT a.corpus, n.corpus AS uses, count(*) "
    "FROM adj a JOIN nodes n ON a.dst = n.id "
    "WHERE a.corpus <> n.corpus GROUP BY 1, 2 ORDER BY 3 DESC",
    "what is not bound, and why": "SELECT reason, count(*) FROM labels "
    "WHERE origin = 'own' GROUP BY 1 ORDER BY 2 DESC",
}
COUNTS = "SELECT " + ", ".join(
    f"(SELECT count(*) FROM {name}) AS {name}" for name in VIEWS if name != "links"
)


def described(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    """`counts` is the row that `COUNTS` gives."""
    return [
        {
            "view": name,
            "about": view.about,
            "columns": view.columns.split(),
            "count": counts.get(name),
        }
        for name, view in (EVERY_VIEW | MACROS).items()
    ]
