"""What SvelteKit loads by the name of its file, outside the routes."""

from __future__ import annotations

import re

from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.special_files import is_in_special_file

_SPECIAL = re.compile(
    r"src/(?:hooks(?:\.client|\.server)?|service-worker|instrumentation\.server|params/.*)\.[jt]s"
)


def is_loaded_by_sveltekit(code: Codebase, node: Definition) -> bool:
    return is_in_special_file(code, node, _SPECIAL, settings="svelte.config.")
