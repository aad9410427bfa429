"""Places a diff in the estate: what is there to walk from, and which code still uses what is gone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from graphy.impact.changes import ADDED, IMPORTS, REMOVED, RENAMED, Diff
from graphy.impact.seeds import Seeds
from graphy.store.index import Index, Label, Node, dotted_of
from graphy.verbs.results import ChangeRow
from graphy.verbs.steps import Steps
from graphy_resolvers import reasons

_MISSING = (reasons.NOT_EXPORTED, reasons.NO_SUCH_MODULE, reasons.NOT_INSTALLED)
_NOT_IN_SCHEMA = (reasons.DROPPED, reasons.UNDEFINED)


def with_diff(index: Index, named: Seeds, diff: Diff) -> Seeds:
    steps = Steps(index)
    seeds = Seeds(list(named.whole), [], dict(named.broken), [], [], list(diff.unbounded))
    for change in diff.changes:
        row = change.row
        if row["change"] in (REMOVED, RENAMED) and not index.node(row["id"]):
            if uses := set(_still_using(index, steps, row)):
                seeds.broken[row["id"]] = sorted(uses, key=lambda label: (label.file, label.line, label))
            if change.is_minor:
                seeds.rows.extend([row] if uses else [])
                continue
            seeds.gone.append(Node(row["id"], "own", row["file"], row["line"], row["line"], False))
            seeds.whole.extend(_inherited_in_place(index, steps, row))
        elif index.node(row["id"]):
            (seeds.alone if row["change"] == IMPORTS else seeds.whole).append(row["id"])
        elif row["file"] not in seeds.unbounded:  # the diff ends at another commit than the one that is checked out
            seeds.unbounded.append(row["file"])
        seeds.rows.append(row)
    renamed = {row["to"] for row in seeds.rows}
    return seeds._replace(
        rows=[row for row in seeds.rows if row["id"] not in renamed],
        whole=list(dict.fromkeys(seeds.whole)),
        body_only=named.body_only | {change.row["id"] for change in diff.changes if change.is_body_only},
        added=frozenset(change.row["id"] for change in diff.changes if change.row["change"] == ADDED),
        unhooked=frozenset(change.row["id"] for change in diff.changes if change.is_unhooked),
    )


def owner_of(index: Index, row: ChangeRow | Node) -> Node | None:
    """What held a definition that is gone, if that is still there."""
    id, file = (row.id, row.file) if isinstance(row, Node) else (row["id"], row["file"])
    dotted = dotted_of(id).rpartition(".")[0]
    return next((n for n in index.named(dotted.rpartition(".")[2]) if (n.dotted, n.file) == (dotted, file)), None)


def _inherited_in_place(index: Index, steps: Steps, row: ChangeRow) -> list[str]:
    """The users of a removed override now get what it overrode."""
    owner, name = owner_of(index, row), row["dotted"].rpartition(".")[2]
    bases = steps.closure(owner.id, "inherits", inward=False) if owner else ()
    return [id for base in bases for id in steps.linked(base, "contains", inward=False) if id.endswith(f".{name}")][:1]


def _still_using(index: Index, steps: Steps, row: ChangeRow) -> Iterator[Label]:
    """Uses that lead to where the definition was, and find nothing. A mere namesake is a lead, and not among them."""
    dotted, name = row["dotted"], row["dotted"].rpartition(".")[2]
    yield from (label for label in index.labels_under(dotted) if label.reason in _MISSING)
    if row["file"].endswith(".sql"):
        yield from (x for x in index.labels_under(dotted) if x.reason in _NOT_IN_SCHEMA and x.literal == dotted)
    if row["kind"] == "module":
        yield from _by_relative_path(index, row["file"])
        return
    owner = owner_of(index, row)
    heirs = steps.closure(owner.id, "inherits", inward=True) if owner else ()
    literals = {dotted, *(f"{dotted_of(heir)}.{name}" for heir in heirs)}
    for label in index.labels_named(name):
        if label.reason == reasons.NO_SUCH_MEMBER and label.literal in literals:
            yield label
        elif label.reason == reasons.UNDEFINED and row["kind"] != "method":
            yield from [label] * (label.file == row["file"] or _star_imports(index, label.file, row["file"]))


def _star_imports(index: Index, file: str, source: str) -> bool:
    modules = (node for node in index.in_file(file) if node.kind == "module" and node.file == file)
    edges = (edge for module in modules for edge in index.edges(module.id, False, "imports") if not edge.kind.binds)
    return any((node := index.node(edge.other)) and node.file == source for edge in edges)


def _by_relative_path(index: Index, file: str) -> Iterator[Label]:
    """An import by a path that leads nowhere keeps that path as its literal."""
    stem = re.sub(r"(\.d)?\.\w+$", "", file)
    targets = {stem, stem.removesuffix("/index")}
    for label in index.labels_with_reason(reasons.NO_SUCH_MODULE):
        if label.literal.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(label.file), label.literal))
            if any(path == target or path.startswith(f"{target}.") for target in targets):
                yield label
