"""What `--own`, `--no-tests` and `--sure` leave of a walk."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from graphy.query.search import Stepper
    from graphy.query.steps import Step
    from graphy.store.index import Node


class Narrowing(NamedTuple):
    own: bool = False
    no_tests: bool = False
    sure: bool = False

    def keeps(self, node: Node) -> bool:
        return not (self.own and node.origin != "own") and not (self.no_tests and node.is_test)

    def described(self, plural: str, seeds: str) -> str:
        """As in "sure dependents of tax.rate outside tests"."""
        whole = f"sure {plural} of {seeds}" if self.sure else f"{plural} of {seeds}"
        if self.own:
            whole += " in the repo"
        return f"{whole} outside tests" if self.no_tests else whole

    def applied_to(self, steps: Stepper) -> Stepper:
        """A node that is nearest by an uncertain step may be reached by sure ones too."""

        def sure_steps(id: str) -> Iterable[Step]:
            return (step for step in steps(id) if step.is_sure)

        return sure_steps if self.sure else steps


EVERYTHING = Narrowing()
