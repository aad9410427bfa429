"""Says, for a change, which tests a recorded run can speak for."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.features.impact import digests
from graphy.features.impact.closure import closure
from graphy.features.impact.stand_ins import StandIns, adding_migrations, is_in_template
from graphy.features.impact.verdict import Verdict
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions, routes
from graphy.store.index import kind_of
from graphy.store.observations import Observations
from graphy.store.own import FUNCTIONS, Definition, Own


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
        self._stand_ins = StandIns(own, seeds)
        self.chains = {id: [id] for id in (*changed, *(node.id for node in seeds.gone))}
        for id, labels in seeds.broken.items():
            self.chains |= {label.src: [id, label.src] for label in labels}
        self._add_stand_ins()
        self._used_fields = self._new_fields_that_tests_meet()
        # Such a migration serves the new fields. If it is broken, their tests fail with the rest.
        self._migrations = adding_migrations(own, seeds) if self._used_fields else set()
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
            for user in sorted(self._stand_ins.of(node)):
                if user not in self.chains:
                    self.chains[user] = [*self.chains[id], user]
                    pending.append(user)

    def _needs_stand_ins(self, node: Definition) -> bool:
        """Whether only its users can show that it was used."""
        if is_in_template(node):
            return True
        if node.kind not in FUNCTIONS:
            is_on_the_way = node.kind in ("class", routes.KIND) and self._is_for_new_field(node.id)
            return node.kind == "var" or is_on_the_way
        recorded = self._observations
        return node.id not in recorded.outside and node.id not in recorded.measured

    def _is_for_new_field(self, id: str) -> bool:
        first = self._own.nodes.get(self.chains[id][0])
        return first is not None and self._stand_ins.is_new_field(first)

    def _new_fields_that_tests_meet(self) -> set[str]:
        ran = set().union(*(run.executed for run in self._observations.runs.values()))
        owners = {
            self._own.parents[self.chains[id][0]]
            for id in ran & self.chains.keys()
            if self._is_for_new_field(id)
        }
        fields = (field for owner in owners for field in self._own.members[owner])
        return {field.id for field in fields if self._stand_ins.is_new_field(field)}

    def _is_shown_by_runs(self, id: str) -> bool:
        """Whether a test can be affected by way of this only if it ran it, or a stand-in."""
        recorded, seeds = self._observations, self._seeds
        node = self._own.nodes.get(id)
        if not node:  # it is gone, or in a dependency
            is_traceable = id in recorded.measured or kind_of(id) in ("var", "class")
            return is_traceable and id not in recorded.outside
        if node.file in self._migrations:
            return True
        if is_in_template(node):
            return node.kind != "module" or not self._stand_ins.is_read_unseen(node)
        if self.chains[id][0] in self._used_fields:
            # Product code that ran outside any test served some set-up, which is seen by itself.
            return not (node.is_test and id in recorded.outside) and node.kind != "module"
        if node.kind == "var":
            owner = self._own.parent(id)
            is_plain = not self._is_special(node) and not self._stand_ins.is_read_unseen(node)
            return owner is not None and owner.kind == "module" and is_plain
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
        return sorted(cached & closure(self.chains, self._stand_ins.users)) if cached else []

    def _may_be_cached(self, id: str) -> bool:
        """Rows cannot tell the repo's own cache from any wrapper, so its name raises doubt."""
        caches = self._conventions.of(id).callbacks.caches
        return any(caches.resembles(each.name) for each in self._own.decorators_of(id))
