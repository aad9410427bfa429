"""What Nuxt loads by the name of its file or folder."""

from __future__ import annotations

import re

from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.special_files import is_in_special_file

_SPECIAL = re.compile(
    r"""(?:[^/]+/)?  # the folder of sources
    (?: (?:[Aa]pp|error)\.vue | router\.options\.\w+
      | (?:layouts|middleware|modules|plugins|store)/.*
      | components/(?:content|global|islands)/.* | .*\.global\.vue
      | server/(?:api|middleware|plugins|routes|tasks)/.* )""",
    re.VERBOSE,
)


def is_loaded_by_nuxt(code: Codebase, node: Definition) -> bool:
    return is_in_special_file(code, node, _SPECIAL, settings="nuxt.config.")
