"""Which code is alive: what may be used from outside, and all that this leads to.

    def old(): helper()     nothing uses it, so it is dead
    def helper(): ...       only dead code uses it, so it is dead too

Whatever may be used unseen lives as long as the class or the file that holds it.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from graphy.features.health import mentions
from graphy.features.health.module_access import ModuleAccess
from graphy.features.health.unseen_uses import UnseenUses
from graphy.store.own import FUNCTIONS, Definition, Own, Use

_VALUES_AND_TYPES = ("var", "type", "interface", "enum")
# So many unused definitions of one name are there for something that knows the name.
_NAMESAKES_OF_A_CONVENTION = 3
_COMMENT_OR_EXPORT = re.compile(r"\s*(#|//|/?\*|export\s*(type\s*)?\{)")


class Liveness:
    def __init__(self, own: Own, access: ModuleAccess) -> None:
        self._own, self._access = own, access
        self._unseen_uses = UnseenUses(own, access)
        self.used: set[str] = set()
        """By anything outside itself, whether dead or alive."""
        self._needs: dict[str, set[str]] = defaultdict(set)
        self._overriding: set[str] = set()
        self._reasons: dict[str, bool] = {}
        self._live: set[str] = set()
        self._members_of_live: list[Definition] = []
        for use in self._real_uses():
            self._note(use)
        self._unused_namesakes = Counter(
            node.name
            for node in own.nodes.values()
            if self._is_judged(node) and node.id not in self.used
        )

    def dead(self) -> set[str]:
        """Reasons to spare a definition are slow to find, so they are sought after the edges."""
        own = self._own
        for node in own.nodes.values():
            if node.id not in own.parents and not self._may_be_dead_file(node):
                self._mark(node.id)
        while True:
            while self._members_of_live:
                member = self._members_of_live.pop()
                if member.id not in self._live and self._is_spared(member):
                    self._mark(member.id)
            dead = own.nodes.keys() - self._live
            revived = [id for id in dead if self._is_named_by_live_code(own.nodes[id])]
            if not revived:
                return dead
            for id in revived:
                self._mark(id)

    def _real_uses(self) -> Iterator[Use]:
        """Where a file imports a name and uses it, the use says who needs it."""
        own, access = self._own, self._access
        used_in = {(use.file, use.dst) for use in own.uses if use.edge_type != "imports"}
        for use in own.uses:
            used = own.nodes.get(use.dst)
            is_import = used and use.edge_type == "imports" and used.kind != "module"
            if is_import and (use.file, use.dst) in used_in and not use.has("reexport"):
                continue
            if not access.only_exports(use):
                yield use

    def _note(self, use: Use) -> None:
        if use.edge_type == "overrides":
            self._overriding.update((use.src, use.dst))
            self.used.update((use.src, use.dst))
        elif use.dst in self._own.nodes:
            self._needs[self._runner_of(use.src)].add(use.dst)
            self.used |= self._with_holders(use.dst) - self._with_holders(use.src)

    def _runner_of(self, id: str) -> str:
        """`server = listen(handle)` runs with its file, even if nothing reads `server`."""
        is_run_on_load = self._own.nodes[id].kind == "var" and id in self._access.callers
        return self._own.parents.get(id, id) if is_run_on_load else id

    def _with_holders(self, id: str) -> set[str]:
        found = {id}
        while id := self._own.parents.get(id, ""):
            found.add(id)
        return found

    def _mark(self, start: str) -> None:
        pending = [start]
        while pending:
            id = pending.pop()
            if id not in self._live:
                self._live.add(id)
                pending += self._needs.get(id, ())
                if id in self._own.parents:
                    pending.append(self._own.parents[id])
                self._members_of_live += self._own.members.get(id, ())

    def _is_judged(self, node: Definition) -> bool:
        if node.kind in _VALUES_AND_TYPES:
            parent = self._own.parent(node.id)
            return parent is not None and self._access.shows_uses_of_values(parent)
        return node.kind in (*FUNCTIONS, "class")

    def _may_be_dead_file(self, module: Definition) -> bool:
        if module.kind != "module" or not self._access.is_loaded_only_by_imports(module):
            return False
        members = self._own.members.get(module.id, ())
        return bool(members) and not any(map(self._is_spared, members))

    def _is_spared(self, node: Definition) -> bool:
        if node.id not in self._reasons:
            self._reasons[node.id] = self._has_reason_to_live(node)
        return self._reasons[node.id]

    def _has_reason_to_live(self, node: Definition) -> bool:
        if not self._is_judged(node) or node.id in self._overriding:
            return True
        if self._unseen_uses.may_have(node):
            return True
        if self._access.is_reached_only_by_imports(node):
            return False
        return (
            self._unused_namesakes[node.name] >= _NAMESAKES_OF_A_CONVENTION
            or node.name in self._mentioned
            or mentions.is_for_outsiders(self._own, node)
        )

    def _is_named_by_live_code(self, node: Definition) -> bool:
        """In its own file, where no edge accounts for the name: a use may be unbound."""
        parent = self._own.parent(node.id)
        if not parent or parent.kind != "module" or parent.id not in self._live:
            return False
        if node.kind not in _VALUES_AND_TYPES and not self._access.is_reached_only_by_imports(node):
            return False
        word = re.compile(rf"(?<![\w$/-])(?<![\w)\]?]\.){re.escape(node.name)}(?![\w$/-])")
        for number, line in enumerate((self._own.text(node.file) or "").split("\n"), 1):
            if node.name in line and word.search(line) and not _COMMENT_OR_EXPORT.match(line):
                is_outside = not node.line <= number <= node.end_line
                is_explained = (node.file, number, node.name) in self._explained_names
                if (
                    is_outside
                    and not is_explained
                    and self._own.at(node.file, number).id in self._live
                ):
                    return True
        return False

    @cached_property
    def _explained_names(self) -> set[tuple[str, int, str]]:
        """By file, line and name."""
        nodes = self._own.nodes
        used = {
            (use.file, use.line, nodes[use.dst].name) for use in self._own.uses if use.dst in nodes
        }
        return used | {(node.file, node.line, node.name) for node in nodes.values()}

    @cached_property
    def _mentioned(self) -> set[str]:
        return mentions.mentioned(self._own, {node.name for node in self._own.nodes.values()})
