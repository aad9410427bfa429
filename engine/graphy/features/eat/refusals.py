"""The layouts that an eat will not land, since the user can hardly have meant them."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.build.state import Layout
from graphy.build.tenancy import UNLISTED
from graphy.errors import GraphyError
from graphy_resolvers.binding.layout import OWN, Place


def check(layout: Layout, packages: Sequence[str]) -> None:
    """`packages` are those that this eat was given."""
    dropped = [name for name, member in layout.members.items() if member.problem == UNLISTED]
    if dropped:
        them = "them" if len(dropped) > 1 else "it"
        message = f"this would drop the shards of {', '.join(dropped)}; list {them} too"
        raise GraphyError("refused", f"{message}, or add --force")
    if _has_only_failures(layout):
        causes = "; ".join([member.problem for member in layout.members.values()][:3])
        raise GraphyError("no-such-path", f"none of the repos can be read: {causes}")
    if absent := absent_packages(layout, packages):
        message = f"the repo has no package {absent[0]}; `graphy eat --reset` reads them all"
        raise GraphyError("no-such-package", message)


def absent_packages(layout: Layout, packages: Sequence[str]) -> list[str]:
    if not packages:
        return []
    places = [record.place for record in layout.records.values() if record.place.origin == OWN]
    return [name for name in packages if not any(_is_in(place, name) for place in places)]


def _is_in(place: Place, package: str) -> bool:
    prefix = package.replace("/", ".").strip(".") + "."
    return f"{place.dotted}.".startswith(prefix) or place.corpus.endswith(f"+{package}")


def _has_only_failures(layout: Layout) -> bool:
    """Whether every member of a tenant failed, and none has earlier files to stand in."""
    if not layout.members or not all(member.problem for member in layout.members.values()):
        return False
    return not any(record.place.member in layout.members for record in layout.records.values())
