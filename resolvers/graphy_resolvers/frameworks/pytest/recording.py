"""How a run of pytest under coverage.py names its tests, and which set-up they share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from graphy_resolvers.plugins.runner import Context, Test

_PARAMETERS = re.compile(r"\[.*\]", re.DOTALL)
_WIDER_THAN_FUNCTION = re.compile(r"""scope\s*=\s*(?!\s|["']function)""")


class PytestRecording:
    command = "COVERAGE_CORE=ctrace pytest --cov --cov-context=test"

    def contexts(self, labels: Iterable[str], tests: Sequence[Test]) -> dict[str, Context]:
        """pytest-cov writes `file::Class::test[case]|phase`, and coverage.py a dotted name."""
        meanings = _tests_by_spelling(tests)
        found = {}
        for label in labels:
            plain = _PARAMETERS.sub("", label)
            names = tuple(name for piece in plain.split("|") for name in meanings.get(piece, ()))
            found[label] = Context(
                tests=names if len(names) == 1 else (),
                is_setup=plain.endswith(("|setup", "|teardown")),
            )
        return found

    def sources_of_installed(self, path: str) -> Sequence[str]:
        _, is_installed, inner = f"/{path}".partition("/site-packages/")
        return (inner, f"src/{inner}") if is_installed else ()

    def is_shared_hook(self, id: str) -> bool:
        return id.lower().endswith(("class", "module", "data"))

    def is_shared_fixture(self, decorators: str) -> bool:
        return bool(_WIDER_THAN_FUNCTION.search(decorators))


def _tests_by_spelling(tests: Sequence[Test]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for test in tests:
        file, _, inner = test.name.partition("::")
        folders = file.split("/")
        for start in range(len(folders)):  # pytest's root may lie below the repo's
            tail = "/".join(folders[start:])
            module = tail.removesuffix(".py").replace("/", ".")
            found[f"{tail}::{inner}"].add(test.name)
            found[f"{module}.{inner.replace('::', '.')}"].add(test.name)
    return found | {test.name: {test.name} for test in tests}
