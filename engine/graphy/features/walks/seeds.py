"""Where a blast starts: named or changed definitions, and the uses of those that are gone."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from graphy.features.walks.results import ChangeRow, PackageRow
from graphy.store.index import Label, Node


class Seeds(NamedTuple):
    whole: list[str]  # each stands for its members too
    alone: list[str]  # modules of which only the imports changed, or handlers without names
    broken: dict[str, list[Label]]  # the uses of what is gone, or of a name from outside the estate
    gone: list[Node]
    rows: list[ChangeRow]
    unbounded: list[str]
    body_only: frozenset[str] = frozenset()
    added: frozenset[str] = frozenset()
    unhooked: frozenset[str] = frozenset()
    # The calls whose arguments no longer fit, by the change that each follows from.
    misfits: Mapping[str, list[Label]] = MappingProxyType({})
    unbuilt: frozenset[str] = frozenset()  # the members of new classes that nothing constructs
    spared: frozenset[str] = frozenset()  # members of the seeds that are known not to have changed
    has_other_routes: bool = False  # so that a request may now reach another than it did
    changed_files: tuple[str, ...] = ()
    packages: tuple[PackageRow, ...] = ()  # those that a diff changed

    @property
    def ids(self) -> list[str]:
        gone = (node.id for node in self.gone)
        return list(dict.fromkeys([*self.broken, *gone, *self.whole, *self.alone]))

    @property
    def broken_uses(self) -> list[Label]:
        """Each once, though it may be a use of a member, of its class and of their module."""
        of_gone = (x for id, labels in self.broken.items() if "://" in id for x in labels)
        found = dict.fromkeys(of_gone)
        places = {(label.file, label.line, label.name) for label in found}
        calls = (label for labels in self.misfits.values() for label in labels)
        others = {x for x in calls if (x.file, x.line, x.name) not in places}
        return [*found, *sorted(others, key=lambda label: (label.file, label.line, label))]

    def only(self, ids: list[str]) -> "Seeds":
        """Some of the seeds or of their users, in their place."""
        gone = [node for node in self.gone if node.id in ids]
        broken = {id: labels for id, labels in self.broken.items() if id in ids}
        others = {*self.alone, *broken, *(node.id for node in gone)}
        return self._replace(
            whole=[id for id in ids if id not in others],
            broken=broken,
            gone=gone,
            misfits={id: labels for id, labels in self.misfits.items() if id in ids},
        )


def of_symbols(ids: list[str], uses: dict[str, list[Label]]) -> Seeds:
    """A function that is named is taken to change in its body."""
    return Seeds(
        whole=ids, alone=[], broken=uses, gone=[], rows=[], unbounded=[], body_only=frozenset(ids)
    )
