"""What Nest looks providers and listeners up by: a string, or else a class or a symbol."""

from __future__ import annotations

from graphy_resolvers.binding import outcomes
from graphy_resolvers.binding.values import External
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import Written


def of(written: Written | None) -> list[str]:
    if not written:
        return []
    outside = [atom.literal for atom in written.denoted if isinstance(atom, External)]
    return strings.known(written) or outcomes.targets(written.denoted) or outside
