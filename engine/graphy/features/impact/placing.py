"""Places a diff in the estate: what is there to walk from, and which code still uses what is gone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from graphy.build.languages import COMPILED, language_of, suffix_of
from graphy.features.impact.changes import ADDED, IMPORTS, REMOVED, RENAMED, Diff
from graphy.features.walks.results import ChangeRow
from graphy.features.walks.seeds import Seeds
from graphy.query.steps import Steps
from graphy.store.index import Index, Label, Node, dotted_of
from graphy_producers.facts.ids import bare
from graphy_resolvers.binding import reasons

_MISSING = (reasons.NOT_EXPORTED, reasons.NO_SUCH_MODULE, reasons.NOT_INSTALLED)
_NOT_IN_SCHEMA = (reasons.DROPPED, reasons.UNDEFINED)


def with_diff(index: Index, named: Seeds, diff: Diff) -> Seeds:
    steps = Steps(index)
    seeds = Seeds(list(named.whole), [], dict(named.broken), [], [], list(diff.unbounded))
    for change in diff.changes:
        row = change.row
        if row["change"] in (REMOVED, RENAMED) and not index.node(row["id"]):
            if uses := set(_still_using(index, steps, row)):
                seeds.broken[row["id"]] = sorted(
                    uses, key=lambda label: (label.file, label.line, label)
                )
            if change.is_minor:
                seeds.rows.extend([row] if uses else [])
                continue
            seeds.gone.append(Node(row["id"], "own", row["file"], row["line"], row["line"], False))
            seeds.whole.extend(_inherited_in_place(index, steps, row))
        elif index.node(row["id"]):
            (seeds.alone if row["change"] == IMPORTS else seeds.whole).append(row["id"])
        elif (
            row["file"] not in seeds.unbounded
        ):  # the diff ends at another commit than the one that is checked out
            seeds.unbounded.append(row["file"])
        seeds.rows.append(row)
    renamed = {row["to"] for row in seeds.rows}
    return seeds._replace(
        rows=[row for row in seeds.rows if row["id"] not in renamed],
        whole=list(dict.fromkeys(seeds.whole)),
        body_only=named.body_only
        | {change.row["id"] for change in diff.changes if change.is_body_only},
        added=frozenset(
            change.row["id"] for change in diff.changes if change.row["change"] == ADDED
        ),
        unhooked=frozenset(change.row["id"] for change in diff.changes if change.is_unhooked),
    )


def owner_of(index: Index, row: ChangeRow | Node) -> Node | None:
    """What held a definition that is gone, if that is still there."""
    id, file = (row.id, row.file) if isinstance(row, Node) else (row["id"], row["file"])
    dotted = dotted_of(id).rpartition(".")[0]
    found = [node for node in index.named(dotted.rpartition(".")[2]) if node.dotted == dotted]
    found = [
        node
        for node in found
        if node.file == file or (node.kind != "module" and id.startswith(f"{node.corpus}:"))
    ]
    return min(found, key=lambda node: node.file != file, default=None)


def _inherited_in_place(index: Index, steps: Steps, row: ChangeRow) -> list[str]:
    """The users of a removed override now get what it overrode."""
    owner, name = owner_of(index, row), row["dotted"].rpartition(".")[2]
    bases = steps.closure(owner.id, "inherits", inward=False) if owner else ()
    return [
        id
        for base in bases
        for id in steps.linked(base, "contains", inward=False)
        if id.endswith(f".{name}")
    ][:1]


def _still_using(index: Index, steps: Steps, row: ChangeRow) -> Iterator[Label]:
    """Uses that lead to where the definition was, and find nothing. A mere namesake is a lead, and not among them."""
    dotted = row["dotted"] if row["kind"] == "module" else bare(row["dotted"])
    name = dotted.rpartition(".")[2]
    yield from (label for label in index.labels_under(dotted) if label.reason in _MISSING)
    if language_of(row["file"]) == "sql":
        yield from (
            x
            for x in index.labels_under(dotted)
            if x.reason in _NOT_IN_SCHEMA and x.literal == dotted
        )
    if row["kind"] == "module":
        yield from _by_relative_path(index, row["file"])
        return
    owner = owner_of(index, row)
    heirs = steps.closure(owner.id, "inherits", inward=True) if owner else ()
    literals = {dotted, *(f"{bare(dotted_of(heir))}.{name}" for heir in heirs)}
    heir_files = {node.file for heir in heirs if (node := index.node(heir))}
    is_compiled = language_of(row["file"]) in COMPILED
    for label in index.labels_named(name):
        if label.reason == reasons.NO_SUCH_MEMBER and bare(label.literal) in literals:
            yield label
        elif (
            is_compiled
            and label.reason in reasons.SETTLED
            and owner is None
            and row["kind"] != "method"
        ):
            yield from [label] * _was_in_scope(index, label, row)
        elif is_compiled and label.reason in (reasons.UNDEFINED, reasons.NOT_EXPORTED):
            # Such a name is in no scope at all, so it is an error whatever it meant.
            is_near = (
                row["kind"] != "method" or label.file == row["file"] or label.file in heir_files
            )
            yield from [label] * (is_near and suffix_of(label.file) == suffix_of(row["file"]))
        elif label.reason == reasons.UNDEFINED and row["kind"] != "method":
            yield from [label] * (
                label.file == row["file"] or _star_imports(index, label.file, row["file"])
            )


def _was_in_scope(index: Index, label: Label, row: ChangeRow) -> bool:
    """A wildcard import now seems to supply the name, but the file's own package came first while it had it."""
    modules = (
        node
        for node in index.in_file(label.file)
        if node.kind == "module" and node.file == label.file
    )
    is_neighbour = any(
        module.dotted.rpartition(".")[0] == row["dotted"].rpartition(".")[0] for module in modules
    )
    imported = (each for each in index.labels_named(label.name) if each.edge_type == "imports")
    is_whole = label.edge_type != "imports" and label.literal.endswith(f".{label.name}")
    return is_neighbour and is_whole and not any(each.file == label.file for each in imported)


def _star_imports(index: Index, file: str, source: str) -> bool:
    modules = (node for node in index.in_file(file) if node.kind == "module" and node.file == file)
    edges = (
        edge
        for module in modules
        for edge in index.edges(module.id, False, "imports")
        if not edge.kind.binds
    )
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
