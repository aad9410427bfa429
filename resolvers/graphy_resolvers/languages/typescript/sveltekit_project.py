"""A SvelteKit project's aliases and its folders of routes."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import Any

from graphy_producers.typescript.config_values import REPO, Script
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import below, joined
from graphy_resolvers.languages.typescript.offers import OwnFiles
from graphy_resolvers.languages.typescript.suffixes import stem_of

_PARAMETER = re.compile(r"\[[^/]*\]")


class SvelteKit:
    def __init__(self, folder: str, script: Script, files: OwnFiles) -> None:
        self.folder = folder
        self._script = script
        self._files = files
        self.routes = self._located(self._setting("files", "routes"), "src/routes")

    def _setting(self, *keys: str) -> Any:
        """They are under `kit`, or are given to Vite's plugin."""
        settings = self._script.settings(keys[-1])
        return next((each.value for each in settings if each.keys in (keys, ("kit", *keys))), None)

    def _located(self, written: Any, default: str = "") -> str:
        path = written if isinstance(written, str) else default
        is_absolute = f"{path}/".startswith(f"{REPO}/")
        return joined("", path[len(REPO) + 1 :]) if is_absolute else joined(self.folder, path)

    def aliases(self) -> dict[str, str]:
        found = {"$lib": self._located(self._setting("files", "lib"), "src/lib")}
        for name, target in table(self._setting("alias")).items():
            if isinstance(target, str):
                found[name.removesuffix("/*")] = self._located(target.removesuffix("/*"))
        return found

    def has_route_folder(self, folder: str) -> bool:
        return f"{folder}/".startswith(f"{self.routes}/")

    def script_in(self, folder: str, stem: str) -> str | None:
        """Such as `+page.server`."""
        return self._scripts.get(joined(folder, stem))

    def actions_at(self, path: str) -> str | None:
        """The file with the actions of the page at a URL's path, in which `*` is a parameter."""
        pages = [
            file
            for stem, file in self._scripts.items()
            if stem.endswith("/+page.server") and self._pattern_of(stem) == path.strip("/")
        ]
        return pages[0] if len(pages) == 1 else None

    def _pattern_of(self, stem: str) -> str:
        steps = below(self.routes, posixpath.dirname(stem)).split("/")
        return _PARAMETER.sub("*", "/".join([step for step in steps if not step.startswith("(")]))

    @cached_property
    def _scripts(self) -> dict[str, str]:
        return {stem_of(path): path for path in self._files.below(self.routes) if "/+" in path}
