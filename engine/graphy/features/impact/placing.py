"""Places a diff in the estate: what there is to walk from, and which code uses what is gone."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from graphy.build import languages
from graphy.features.impact.change import Change, Diff, How
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions
from graphy.query.steps import Steps
from graphy.store.index import Index, Label, Node, dotted_of
from graphy_producers.ids import bare
from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.spelling import Spelling

_MISSING = (reasons.NOT_EXPORTED, reasons.NO_SUCH_MODULE, reasons.NOT_INSTALLED)
_NOT_IN_SCHEMA = (reasons.DROPPED, reasons.UNDEFINED)


def with_diff(index: Index, named: Seeds, diff: Diff) -> Seeds:
    steps = Steps(index)
    whole, alone, gone, listed = list(named.whole), [], [], []
    broken, unbounded = dict(named.broken), list(diff.unbounded)
    for change in diff.changes:
        if index.node(change.id):
            if change.how is How.IMPORTS:
                alone.append(change.id)
            else:
                whole.append(change.id)
            if change.how in (How.REMOVED, How.RENAMED) and change.kind == "var":
                broken |= _uses_of_undeclared(index, steps, change)
        elif change.how in (How.REMOVED, How.RENAMED):
            removal = _Removal(index, steps, change)
            if uses := set(removal.remaining_uses()):
                broken[change.id] = sorted(uses, key=lambda label: (label.file, label.line, label))
            if not change.is_minor:
                gone.append(_as_node(change))
                whole += inherited_in_place_of(index, steps, change)
            elif not uses:
                continue
        elif change.file not in unbounded:
            unbounded.append(change.file)  # the diff ends at a commit that is not checked out
        listed.append(change)
    new_names = {change.renamed_to for change in listed}
    return Seeds(
        whole=list(dict.fromkeys(whole)),
        alone=alone,
        broken=broken,
        gone=gone,
        rows=[change.as_row() for change in listed if change.id not in new_names],
        unbounded=unbounded,
        body_only=named.body_only | {each.id for each in diff.changes if each.is_body_only},
        added=frozenset(each.id for each in diff.changes if each.how is How.ADDED),
        unhooked=frozenset(each.id for each in diff.changes if each.is_unhooked),
    )


def _uses_of_undeclared(index: Index, steps: Steps, gone: Change) -> dict[str, list[Label]]:
    """Its class no longer declares it, but it has a node since some method still assigns it.

    After a rename, every use of the old name has been forgotten.
    """
    uses, name = set(_Removal(index, steps, gone).remaining_uses()), gone.shape.name
    if gone.how is How.RENAMED:
        reason = reasons.NO_SUCH_MEMBER
        uses.update(
            Label(e.other, name, gone.dotted, reason, e.kind.edge_type, name, e.file, e.line)
            for e in index.edges(gone.id, inward=True)
            if e.kind.edge_type != "contains"
        )
        if assigned := index.node(gone.id):
            around = [n for n in index.in_file(gone.file) if n.line <= assigned.line <= n.end_line]
            method = next((n.id for n in around if n.kind == "method"), gone.id)
            uses.add(
                Label(
                    method, name, gone.dotted, reason, "references", name, gone.file, assigned.line
                )
            )
    return {gone.id: sorted(uses, key=lambda use: (use.file, use.line, use))} if uses else {}


def _as_node(change: Change) -> Node:
    line = change.shape.line
    return Node(change.id, "own", change.file, line=line, end_line=line, is_test=False)


def owner_of(index: Index, id: str, file: str) -> Node | None:
    """What held a definition that is gone, if that is still there."""
    dotted = _above(dotted_of(id))
    owners = [
        node
        for node in index.named(dotted.rpartition(".")[2])
        if node.dotted == dotted
        and (node.file == file or (node.kind != "module" and id.startswith(f"{node.corpus}:")))
    ]
    return min(owners, key=lambda node: node.file != file, default=None)


def inherited_in_place_of(index: Index, steps: Steps, gone: Change) -> list[str]:
    """The users of a removed override now get what it overrode."""
    owner = owner_of(index, gone.id, gone.file)
    if not owner:
        return []
    name = gone.dotted.rpartition(".")[2]
    for base in steps.closure(owner.id, "inherits", inward=False):
        for member in steps.linked(base, "contains", inward=False):
            if member.endswith(f".{name}"):
                return [member]
    return []


class _Removal:
    """A definition that is gone."""

    def __init__(self, index: Index, steps: Steps, change: Change) -> None:
        self._index = index
        self._steps = steps
        self._gone = change
        self._owner = owner_of(index, change.id, change.file)

    def remaining_uses(self) -> Iterator[Label]:
        """Uses that lead to where it was, and find nothing. A mere namesake is only a lead."""
        gone, language = self._gone, languages.of_file(self._gone.file)
        if not language:  # a script, which no other file can use
            return
        dotted = gone.dotted if gone.kind == "module" else bare(gone.dotted)
        for label in self._index.labels_under(dotted):
            is_lost_object = label.reason in _NOT_IN_SCHEMA and label.literal == dotted
            if label.reason in _MISSING or (language.is_schema and is_lost_object):
                yield label._replace(text=label.text or label.literal)  # the index drops some
        if gone.kind == "module":
            yield from self._imports_by_relative_path(language.spelling)
        else:
            yield from self._uses_by_name(dotted)

    def _imports_by_relative_path(self, spelling: Spelling) -> Iterator[Label]:
        """An import by a path that leads nowhere keeps that path as its literal."""
        stem = spelling.stem_of(self._gone.file)
        targets = {stem, stem.removesuffix(f"/{spelling.index_file}")}
        for label in self._index.labels_with_reason(reasons.NO_SUCH_MODULE):
            if label.literal.startswith("."):
                folder = posixpath.dirname(label.file)
                path = posixpath.normpath(posixpath.join(folder, label.literal))
                if any(path == target or path.startswith(f"{target}.") for target in targets):
                    yield label

    def _uses_by_name(self, dotted: str) -> Iterator[Label]:
        name = dotted.rpartition(".")[2]
        heirs: list[str] = []
        if self._owner:
            heirs += self._steps.closure(self._owner.id, "inherits", inward=True)
        as_members = {dotted, *(f"{bare(dotted_of(heir))}.{name}" for heir in heirs)}
        files_of_heirs = {node.file for heir in heirs if (node := self._index.node(heir))}
        needs_imports = conventions.of_file(self._gone.file).needs_imports
        for label in self._index.labels_named(name):
            if label.reason == reasons.NO_SUCH_MEMBER:
                # A migration works on a model as it was then.
                is_of_past = "/migrations/" in label.file and self._gone.kind == "var"
                is_a_use = bare(label.literal) in as_members and not is_of_past
            elif needs_imports:
                is_a_use = self._was_in_file_scope(label)
            else:
                is_a_use = self._was_in_package_scope(label, files_of_heirs)
            if is_a_use:
                yield label

    def _was_in_file_scope(self, label: Label) -> bool:
        if label.reason != reasons.UNDEFINED or self._gone.kind == "method":
            return False
        return label.file == self._gone.file or self._imports_all_of_its_file(label.file)

    def _was_in_package_scope(self, label: Label, files_of_heirs: set[str]) -> bool:
        gone = self._gone
        if label.reason in reasons.SETTLED:
            is_top_level = self._owner is None and gone.kind != "method"
            return is_top_level and self._hid_a_wildcard_import(label)
        if label.reason not in (reasons.UNDEFINED, reasons.NOT_EXPORTED):
            return False
        # Such a name is in no scope at all, so it is an error whatever it meant.
        is_near = gone.kind != "method" or label.file == gone.file or label.file in files_of_heirs
        return is_near and languages.suffix_of(label.file) == languages.suffix_of(gone.file)

    def _hid_a_wildcard_import(self, label: Label) -> bool:
        """A wildcard import now seems to supply the name, but the file's package came first."""
        if label.edge_type == "imports" or not label.literal.endswith(f".{label.name}"):
            return False
        packages = {_above(module.dotted) for module in self._modules_of(label.file)}
        is_imported_by_name = any(
            each.edge_type == "imports" and each.file == label.file
            for each in self._index.labels_named(label.name)
        )
        return _above(self._gone.dotted) in packages and not is_imported_by_name

    def _imports_all_of_its_file(self, file: str) -> bool:
        imported = (
            self._index.node(edge.other)
            for module in self._modules_of(file)
            for edge in self._index.edges(module.id, inward=False, edge_type="imports")
            if not edge.kind.binds
        )
        return any(node and node.file == self._gone.file for node in imported)

    def _modules_of(self, file: str) -> list[Node]:
        return [n for n in self._index.in_file(file) if n.kind == "module" and n.file == file]


def _above(dotted: str) -> str:
    return dotted.rpartition(".")[0]
