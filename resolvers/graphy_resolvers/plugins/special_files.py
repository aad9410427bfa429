"""For a framework that loads some files by their names, which are too common to count elsewhere."""

from __future__ import annotations

import re

from graphy_resolvers.kits.folders import below, upward
from graphy_resolvers.plugins.codebase import Codebase, Definition


def is_in_special_file(
    code: Codebase, node: Definition, paths: re.Pattern[str], settings: str
) -> bool:
    """`paths` start at a folder that has a file whose name begins with `settings`."""
    return any(
        paths.fullmatch(below(folder, node.file))
        and any(name.startswith(settings) for name in code.entries(folder))
        for folder in upward(node.file.rpartition("/")[0])
    )
