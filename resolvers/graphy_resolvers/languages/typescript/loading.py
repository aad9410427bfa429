"""Which files are published, and which are loaded by their paths and not by an import."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.kits.folders import below, joined, upward
from graphy_resolvers.plugins.codebase import Codebase, Definition

_PUBLISHING_KEYS = frozenset({"module", "exports", "types", "typings", "files", "publishConfig"})
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_EXPORT = re.compile(r"^export\b", re.MULTILINE)
# These let code reach a definition without importing it.
_LEAK = re.compile(
    r"module\.exports\b|^export\s*=|^declare (module|global)\b|\beval\(", re.MULTILINE
)
_DEFAULT_EXPORT = re.compile(r"\s*export\s+default\s+([\w$]+)\s*;?\s*")
# The last folder before the computed part, as `locales` in import(`./locales/${name}.ts`).
_COMPUTED_FOLDER = re.compile(
    r"""\b(?:import|require)\(\s*(?:/\*.*?\*/\s*)?["'`]([^"'`$\n]*)/[^/"'`$\n]*(?:\$\{|["']\s*\+)"""
)
# A bundler chooses among `a.ts`, `a.ios.ts` and `a.web.ts`, and an import is bound to only one.
_FOR_ONE_PLATFORM = re.compile(r"\.(ios|android|native|web)\.\w+$")
# From the package's folder: where hosts and frameworks commonly look for code.
_USUAL_ENTRIES = re.compile(
    r"""(?:src/|app/)?
    (?: (?:[Aa]pp|main|server|cli|worker|root|entry[.-]\w+|hooks[.\w]*|service-worker|sw)\.\w+
      | (?:api|bin|functions|netlify|plugins|params|public|static|theme|convex|i18n)/.* )
    | [^/]+ | (?:.*/)?(?:\.[^/]+|__mocks__|seeds|seeders)(?:/.*)?""",
    re.VERBOSE,
)


class _Package(NamedTuple):
    folder: str
    is_published: bool


class Loading:
    def __init__(self, code: Codebase, nodes: Sequence[Definition]) -> None:
        self._code, self._nodes = code, nodes
        self._packages: dict[str, _Package | None] = {}
        self._default_exports: dict[str, set[tuple[int, str]]] = {}

    def is_of_application(self, file: str) -> bool:
        package = self._package_of(file)
        return package is not None and not package.is_published

    def is_es_module(self, file: str) -> bool:
        text = (self._code.text(file) or "") if _SCRIPT.search(file) else ""
        return bool(_EXPORT.search(text)) and not _LEAK.search(text)

    def is_loaded_by_path(self, file: str) -> bool:
        if _FOR_ONE_PLATFORM.search(file):
            return True
        return any(f"/{folder}/" in f"/{file}" for folder in self._computed_folders)

    def may_be_entry(self, file: str) -> bool:
        package = self._package_of(file)
        if not package or _USUAL_ENTRIES.fullmatch(below(package.folder, file)):
            return True
        return not self.is_es_module(file) or (self._code.text(file) or "").startswith("#!")

    def default_exports(self, file: str) -> set[tuple[int, str]]:
        """The line and the name of each `export default NAME`."""
        if file not in self._default_exports:
            lines = enumerate((self._code.text(file) or "").split("\n"), 1)
            self._default_exports[file] = {
                (number, found[1])
                for number, line in lines
                if (found := _DEFAULT_EXPORT.fullmatch(line))
            }
        return self._default_exports[file]

    @cached_property
    def _computed_folders(self) -> set[str]:
        found = set()
        for module in (node for node in self._nodes if node.kind == "module"):
            for path in _COMPUTED_FOLDER.findall(self._code.text(module.file) or ""):
                if path.startswith("."):
                    found.add(posixpath.normpath(joined(posixpath.dirname(module.file), path)))
                else:  # it begins with an alias
                    found.add(path.partition("/")[2])
        return found

    def _package_of(self, file: str) -> _Package | None:
        for folder in upward(posixpath.dirname(file)):
            if folder not in self._packages:
                self._packages[folder] = self._package_in(folder)
            if self._packages[folder]:
                return self._packages[folder]
        return None

    def _package_in(self, folder: str) -> _Package | None:
        try:
            manifest = json.loads(self._code.text(joined(folder, "package.json")) or "")
        except (ValueError, RecursionError):
            return None
        if not isinstance(manifest, dict):
            return None
        scripts = manifest.get("scripts")
        is_started = isinstance(scripts, dict) and "start" in scripts
        # `npm init` writes a `main` for an application too.
        offers_code = not _PUBLISHING_KEYS.isdisjoint(manifest) or (
            "main" in manifest and not is_started
        )
        return _Package(folder, is_published=offers_code and not manifest.get("private"))
