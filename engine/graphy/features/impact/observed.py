"""Says, for a change, which tests a recorded run can speak for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from graphy.features.impact import digests
from graphy.features.impact.closure import closure
from graphy.features.impact.verdict import Verdict
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions
from graphy.store.index import kind_of
from graphy.store.observations import Observations
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_resolvers.binding import reasons


def verdict(own: Own, observations: Observations, seeds: Seeds, changed: Sequence[str]) -> Verdict:
    """`changed` holds the seeds with their members.

    If `RATE` changes and `total` reads it, a run shows no test that ran `RATE`. So `total` stands
    in for it, and the tests that ran `total` are chosen, with the chain `RATE`, `total`.
    """
    trace = _Trace(own, observations, seeds, changed)
    now = digests.digests_of(own, {id for run in observations.runs.values() for id in run.digests})
    executing, current = {}, set()
    for name, run in observations.runs.items():
        if hit := next((id for id in trace.chains if id in run.executed or id == run.src), None):
            executing[name] = trace.chains[hit]
        if all(now.get(id, "") == digest for id, digest in run.digests.items()):
            current.add(name)
    return Verdict(executing, current, trace.unseen)


class _Trace:
    """Follows a change to the functions whose running would show it."""

    def __init__(
        self, own: Own, observations: Observations, seeds: Seeds, changed: Sequence[str]
    ) -> None:
        self._own = own
        self._observations = observations
        self._seeds = seeds
        self._conventions = conventions.applied_to(own)
        self._users: dict[str, set[str]] = defaultdict(set)
        for use in own.uses:
            if use.edge_type != "imports":
                self._users[use.dst].add(use.src)
            if use.edge_type == "overrides" and use.src in seeds.added:
                self._users[use.src].add(use.dst)  # it takes calls that went to the base
        self.chains = {id: [id] for id in (*changed, *(node.id for node in seeds.gone))}
        for id, labels in seeds.broken.items():
            self.chains |= {label.src: [id, label.src] for label in labels}
        self._add_stand_ins()
        self.unseen = [
            *seeds.alone,
            *(id for id in self.chains if not self._is_shown_by_runs(id)),
            *self._caches_around(),
        ]

    def _add_stand_ins(self) -> None:
        pending = list(self.chains)
        for id in pending:
            node = self._own.nodes.get(id)
            if not node or not self._needs_stand_ins(node):
                continue
            for user in sorted(self._users[id] | self._users_by_name(node)):
                if user not in self.chains:
                    self.chains[user] = [*self.chains[id], user]
                    pending.append(user)

    def _needs_stand_ins(self, node: Definition) -> bool:
        """Whether only its users can show that it was used."""
        if node.kind not in FUNCTIONS:
            return node.kind == "var"
        recorded = self._observations
        return node.id not in recorded.outside and node.id not in recorded.measured

    def _users_by_name(self, node: Definition) -> set[str]:
        return {
            label.src
            for label in self._own.generation.index.labels_named(node.name)
            if label.reason not in reasons.SETTLED and label.src in self._own.nodes
        }

    def _is_shown_by_runs(self, id: str) -> bool:
        """Whether a test can be affected by way of this only if it ran it, or a stand-in."""
        recorded, seeds = self._observations, self._seeds
        node = self._own.nodes.get(id)
        if not node:  # it is gone, or in a dependency
            is_traceable = id in recorded.measured or kind_of(id) in ("var", "class")
            return is_traceable and id not in recorded.outside
        if node.kind == "var":
            owner = self._own.parent(id)
            return owner is not None and owner.kind == "module" and not self._is_special(node)
        if node.kind not in FUNCTIONS or id in recorded.outside:
            return False
        if id in recorded.measured:
            is_stand_in = len(self.chains[id]) > 1
            return is_stand_in or id in seeds.body_only or id not in seeds.whole
        return id in seeds.added and self._runs_only_if_named(node)

    def _runs_only_if_named(self, function: Definition) -> bool:
        language = self._conventions[function.language]
        inert = (language.callbacks.plain_decorators, language.testing.fixtures)
        is_plain = all(
            any(names.holds(decorator.name) for names in inert)
            for decorator in self._own.decorators_of(function.id)
        )
        return is_plain and function.kind == "func" and not self._is_special(function)

    def _is_special(self, node: Definition) -> bool:
        return self._conventions[node.language].callbacks.special_methods.holds(node.name)

    def _caches_around(self) -> list[str]:
        """A cached function, with all that it calls, runs in one test and answers in the others."""
        runs = self._observations.runs.values()
        affected = [run.executed for run in runs if not run.executed.isdisjoint(self.chains)]
        cached = set(filter(self._may_be_cached, set().union(*affected) & self._own.nodes.keys()))
        return sorted(cached & closure(self.chains, self._users)) if cached else []

    def _may_be_cached(self, id: str) -> bool:
        """Rows cannot tell the repo's own cache from any wrapper, so its name raises doubt."""
        caches = self._conventions.of(id).callbacks.caches
        return any(caches.resembles(each.name) for each in self._own.decorators_of(id))
