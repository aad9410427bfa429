"""Expo Router loads every file under `app/` or `src/app/`."""

from __future__ import annotations

from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.plugins.codebase import Codebase, Definition


def is_in_screen(code: Codebase, node: Definition) -> bool:
    return any(
        below(folder, node.file).startswith(("app/", "src/app/"))
        and '"expo-router"' in (code.text(joined(folder, "package.json")) or "")
        for folder in upward(node.file.rpartition("/")[0])
    )
