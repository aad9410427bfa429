"""What Astro loads by the name of its file, outside the pages."""

from __future__ import annotations

import re

from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.special_files import is_in_special_file

_SPECIAL = re.compile(r"src/(?:middleware|actions|content/config)\.[cm]?[jt]s")


def is_loaded_by_astro(code: Codebase, node: Definition) -> bool:
    return is_in_special_file(code, node, _SPECIAL, settings="astro.config.")
