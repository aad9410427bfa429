"""Every verb, and the module that declares it: `hunt` is that module's `HUNT`.

A command imports only its own verb's module. `graphy --help` lists each job's verbs in this order.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphy.query.verbs import Verb

VERBS = {
    "eat": "graphy.features.eat.verbs",
    "watch": "graphy.features.eat.verbs",
    "cache": "graphy.features.eat.verbs",
    "explore": "graphy.features.explore.verbs",
    "hunt": "graphy.features.lookup.verbs",
    "explain": "graphy.features.lookup.verbs",
    "routes": "graphy.features.routes.verbs",
    "lightning": "graphy.features.memory.verbs",
    "estate": "graphy.features.sql.verbs",
    "blast": "graphy.features.impact.verbs",
    "descend": "graphy.features.walks.verbs",
    "walk": "graphy.features.walks.verbs",
    "upgrade": "graphy.features.upgrade.verbs",
    "observe": "graphy.features.impact.verbs",
    "traversals": "graphy.features.walks.verbs",
    "check": "graphy.features.check.verbs",
    "health": "graphy.features.health.verbs",
    "draw": "graphy.features.draw.verbs",
    "showcase": "graphy.features.draw.verbs",
    "history": "graphy.features.history.verbs",
    "bloodhound": "graphy.features.history.verbs",
    "note": "graphy.features.memory.verbs",
    "shell": "graphy.features.memory.verbs",
    "hook": "graphy.features.memory.verbs",
}


def load(name: str, module: str) -> Verb:
    verb: Verb = getattr(import_module(module), name.upper())
    return verb


def load_all() -> dict[str, Verb]:
    return {name: load(name, module) for name, module in VERBS.items()}
