"""Code that is probably dead, and exports that no other file needs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphy.features.health import unused_templates
from graphy.features.health.liveness import Liveness
from graphy.features.health.module_access import ModuleAccess
from graphy.store.own import Definition, Own


def findings(own: Own) -> Iterator[dict[str, Any]]:
    """What a dead file or definition holds is not listed apart."""
    liveness = Liveness(own, ModuleAccess(own))
    dead = liveness.dead()
    outermost = [own.nodes[id] for id in dead if own.parents.get(id) not in dead]
    outermost += unused_templates.unused(own, liveness.used)

    def likeliest_first(node: Definition) -> tuple[object, ...]:
        is_private = node.name.startswith("_")
        return node.id in liveness.used, not is_private, node.file, node.line, node.id

    for node in sorted(outermost, key=likeliest_first):
        lines = node.end_line - node.line + 1
        yield _row(node) | {"lines": lines, "used_by_dead": node.id in liveness.used}


def unused_exports(own: Own) -> Iterator[dict[str, Any]]:
    """Only their own file uses them, so they need not be exported."""
    access = ModuleAccess(own)
    unneeded = access.exports_that_nothing_imports()
    dead = Liveness(own, access).dead() if unneeded else set()
    for node in sorted(unneeded, key=lambda node: (node.file, node.line, node.id)):
        if node.id not in dead:
            yield _row(node)


def _row(node: Definition) -> dict[str, Any]:
    return {
        "id": node.id,
        "kind": node.kind,
        "dotted": node.dotted,
        "file": node.file,
        "line": node.line,
    }
