"""What could hide part of an answer. Of what a build found, each takes what bears on it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Final

from graphy.build.languages import language_of
from graphy.query.layout import counted
from graphy.query.results import BlindSpot
from graphy.store.generation import (
    FAILED_FILE,
    FAILED_PLUGIN,
    FALLBACK_ENVIRONMENT,
    UNREAD_FILE,
    UNRESOLVED_IMPORT,
)
from graphy_producers.edges import CALLS
from graphy_resolvers.binding import reasons

if TYPE_CHECKING:
    from graphy.store.generation import Generation, KeptBlindSpot
    from graphy.store.index import Label

PARTIAL_HISTORY: Final = "partial-history"
UNKNOWN_REQUEST: Final = "unknown-request"
_OF_UNSEEN_USERS = (UNREAD_FILE, UNRESOLVED_IMPORT)
_VAGUE = re.compile(r" (?:…|…?/(?:\w+/?)?…[/…]*)(?:$|\?)")  # as `GET …` and `GET /api/…`
_LOST_IMPORTS = (reasons.NOT_INSTALLED, reasons.NO_SUCH_MODULE, reasons.UNREADABLE)


def of_estate(generation: Generation) -> list[BlindSpot]:
    return _merged(generation.manifest.get("blind_spots", []))


def of_build(generation: Generation) -> list[BlindSpot]:
    """For `eat`, whose report names the unread files and the missing packages in any case."""
    return [spot for spot in of_estate(generation) if spot["reason"] not in _OF_UNSEEN_USERS]


def of_history(gap: str) -> list[BlindSpot]:
    """`gap` says why a clone cannot tell all of its history, if it cannot."""
    return [BlindSpot(reason=PARTIAL_HISTORY, count=1, example=gap)] if gap else []


def around(generation: Generation, files: Iterable[str], of_users: bool = True) -> list[BlindSpot]:
    """For an answer that begins in these files, or passes through them.

    Code that is not read may use what is in them, but that hides nothing of what they use.
    """
    kept = generation.manifest.get("blind_spots", [])
    kept = [spot for spot in kept if of_users or spot["reason"] not in _OF_UNSEEN_USERS]
    if not kept:
        return []
    involved = set(files)
    languages = set(map(language_of, involved))

    def bears(spot: KeptBlindSpot) -> bool:
        if "files" in spot:
            return not involved.isdisjoint(spot["files"])
        return not spot["languages"] or not languages.isdisjoint(spot["languages"])

    return _merged(filter(bears, kept))


def with_leads(spots: list[BlindSpot], leads: Iterable[Label]) -> list[BlindSpot]:
    """Any unread file may hide part of an answer if it spells a name that was asked about."""
    files = {label.file for label in leads if label.reason == UNREAD_FILE}
    if not files or any(spot["reason"] == UNREAD_FILE for spot in spots):
        return spots
    return [*spots, BlindSpot(reason=UNREAD_FILE, count=len(files), example=min(files))]


def of_uses(generation: Generation, users: Container[str]) -> list[BlindSpot]:
    """What these nodes use through imports that lead to nothing that was read."""
    index = generation.index
    labels = (label for reason in _LOST_IMPORTS for label in index.labels_with_reason(reason))
    names: dict[str, str] = {}
    for label in sorted(label for label in labels if label.src in users):
        names.setdefault(label.literal or label.name, label.file)
    if not names:
        return []
    example = f"{min(names)} in {names[min(names)]}"
    return [BlindSpot(reason=UNRESOLVED_IMPORT, count=len(names), example=example)]


def of_requests(generation: Generation) -> list[BlindSpot]:
    """For an answer that holds routes: the product's requests whose path is not known."""
    index = generation.index
    labels = [e for e in index.labels_with_reason(reasons.UNKNOWN_URL) if _VAGUE.search(e.text)]
    for label in index.labels_with_reason(reasons.PASSED_URL):
        wrapper = index.node(label.src)
        if wrapper and not wrapper.is_test and not index.edges(label.src, True, edge_type=CALLS):
            labels.append(label)
    places = sorted({(each.file, each.line) for each in labels})
    example = "{}:{}".format(*places[0]) if places else ""
    return [BlindSpot(reason=UNKNOWN_REQUEST, count=len(places), example=example)] if places else []


def _merged(kept: Iterable[KeptBlindSpot]) -> list[BlindSpot]:
    """One for each reason, with the example of the largest."""
    by_reason: dict[str, list[KeptBlindSpot]] = {}
    for spot in kept:
        by_reason.setdefault(spot["reason"], []).append(spot)
    return [
        BlindSpot(
            reason=reason,
            count=sum(spot["count"] for spot in spots),
            example=max(spots, key=lambda spot: spot["count"])["example"],
        )
        for reason, spots in by_reason.items()
    ]


def files_of(generation: Generation, ids: Iterable[str]) -> Iterable[str]:
    """Lazy, since most estates have no blind spot."""
    return (node.file for node in map(generation.index.node, ids) if node)


def text(spots: Sequence[BlindSpot]) -> list[str]:
    """One line, or none."""
    if not spots:
        return []
    return [f"Blind spot: {'. '.join(_WORDING[spot['reason']](spot) for spot in spots)}"]


def _fallback_environment(spot: BlindSpot) -> str:
    return (
        "no environment was found for some of the code, so graphy's own stands in for "
        f"{counted(spot['count'], 'package')} ({spot['example']}); "
        "make one, or `graphy eat --provision` or `--site-packages DIR`"
    )


def _partial_history(spot: BlindSpot) -> str:
    return f"hotspots count only part of the history: {spot['example']}"


def _failed_file(spot: BlindSpot) -> str:
    return (
        f"a bug left out {counted(spot['count'], 'file')} ({spot['example']}); "
        "`graphy eat` names the cause"
    )


def _failed_plugin(spot: BlindSpot) -> str:
    return spot["example"]


def _unread_files(spot: BlindSpot) -> str:
    return f"{counted(spot['count'], 'file')} of code that graphy cannot read ({spot['example']})"


def _unresolved_imports(spot: BlindSpot) -> str:
    return f"{counted(spot['count'], 'import')} that graphy cannot follow ({spot['example']})"


def _unknown_requests(spot: BlindSpot) -> str:
    return f"{counted(spot['count'], 'request')} whose path is not known ({spot['example']})"


_WORDING = {
    UNKNOWN_REQUEST: _unknown_requests,
    UNREAD_FILE: _unread_files,
    UNRESOLVED_IMPORT: _unresolved_imports,
    FALLBACK_ENVIRONMENT: _fallback_environment,
    FAILED_FILE: _failed_file,
    FAILED_PLUGIN: _failed_plugin,
    PARTIAL_HISTORY: _partial_history,
}
