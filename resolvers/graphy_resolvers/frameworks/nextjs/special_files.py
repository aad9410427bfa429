"""The files that Next.js loads by their names, which are too common to count in other projects."""

from __future__ import annotations

import re

from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.plugins.codebase import Codebase, Definition

_SPECIAL = re.compile(
    r"""(?:src/)?
    (?: middleware | proxy | instrumentation(?:-client)? | mdx-components
      | app/(?:.*/)?
        (?: loading | error | global-error | not-found | global-not-found | forbidden
          | unauthorized | template | default | sitemap | robots | manifest
          | (?:icon|apple-icon|opengraph-image|twitter-image)\d* ) )
    \.[jt]sx?""",
    re.VERBOSE,
)
_DEPENDENCY = re.compile(r'"next"\s*:')


def is_in_special_file(code: Codebase, node: Definition) -> bool:
    return any(
        _SPECIAL.fullmatch(below(folder, node.file)) and _is_project(code, folder)
        for folder in upward(node.file.rpartition("/")[0])
    )


def _is_project(code: Codebase, folder: str) -> bool:
    if any(name.startswith("next.config.") for name in code.entries(folder)):
        return True
    if _DEPENDENCY.search(code.text(joined(folder, "package.json")) or ""):
        return True
    is_root = f"{folder}/".lstrip("/") in code.prefixes
    return is_root and any(name.startswith(("next/", "next.")) for name in code.imported_names)
