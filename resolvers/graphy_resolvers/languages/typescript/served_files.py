"""The files that a framework may serve by their paths. The project's package.json names it."""

from __future__ import annotations

import posixpath
import re

from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.languages.typescript.manifests import Manifests

_CONFIGS = {"next": "next", "nuxt": "nuxt", "astro": "astro", "@sveltejs/kit": ""}
_MAY_BE_SERVED = re.compile(
    r"(?:^|/)(?:(?:pages|routes|server|middleware)/|app/(?:.*/)?(?:route|page|layout|template)\."
    r"|(?:middleware|proxy|hooks\.server)\.)"
)


def served_as(manifests: Manifests, path: str) -> str:
    """See `Place.served_as`."""
    if not _MAY_BE_SERVED.search(path):
        return ""
    for folder in upward(posixpath.dirname(path)):
        wanted = manifests.package_in(folder).dependencies()
        for package, config in _CONFIGS.items():
            names = (f"{config}.config.{suffix}" for suffix in ("js", "ts", "mjs") if config)
            if package in wanted or any(manifests.is_file(joined(folder, name)) for name in names):
                return f"{package} {below(folder, path)}"
        if wanted:
            break
    return ""
