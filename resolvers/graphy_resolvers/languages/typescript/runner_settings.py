"""What can be told from the settings of Jest, Vitest and Mocha. Most are code, and are not run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.plugins.codebase import Codebase
from graphy_resolvers.plugins.selection import Files

_MANIFEST = "package.json"
_SETTINGS_FILE = re.compile(
    r"(jest|vitest|vite|playwright|cypress|babel)[.-].*\w|\.mocharc.*|\.babelrc"
)
_TOOL = re.compile(r"(?<![\w/@-])(jest|vitest|mocha)(?:rc)?(?![\w/-])")
_PATH = re.compile(r"[\w.@/-]+")
_ENDINGS = ("", ".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", "/index.js", "/index.ts")


class Settings(NamedTuple):
    tools: set[str]
    """Those that the project may run its tests with."""
    demands_coverage: bool
    has_tests_in_sources: bool
    excludes_files: bool


def read(files: Files, start: str) -> Settings:
    """Those of the nearest folder that names a tool."""
    for folder in upward(start):
        names = [name for name in files.entries(folder) if _SETTINGS_FILE.fullmatch(name)]
        manifest = _manifest(files, folder)
        declared = [
            *manifest,
            *table(manifest, "devDependencies"),
            *table(manifest, "dependencies"),
        ]
        scripts = map(str, table(manifest, "scripts").values())
        if tools := set(_TOOL.findall(" ".join([*names, *declared, *scripts]))):
            text = "\n".join(_texts_in(files, folder))
            is_measured = re.search(
                r"""(collectCoverage|enabled)["']?\s*:\s*true|--coverage""", text
            )
            return Settings(
                tools=tools,
                demands_coverage=bool(is_measured and re.search("(?i)threshold", text)),
                has_tests_in_sources="includeSource" in text,
                excludes_files=bool(re.search(r"\b(ignore|exclude)\b", text)),
            )
    return Settings(set(), demands_coverage=False, has_tests_in_sources=False, excludes_files=False)


def modules_loaded_by(code: Codebase, folder: str) -> list[str]:
    """The ids of the folder's settings, of the files that they name, and of its mocks.

    A set-up file, a transformer or the target of a mapping may run in any test, with no import.
    """
    names = code.entries(folder)
    paths = [joined(folder, name) for name in names if _SETTINGS_FILE.fullmatch(name)]
    for text in _texts_in(code, folder):
        for word in _PATH.findall(text.replace("<rootDir>", ".")):
            # A bare folder is most often a root to search, and not the module in it.
            endings = _ENDINGS if "/" in word.removeprefix("./") else _ENDINGS[:-2]
            paths += [joined(folder, word) + ending for ending in endings]
    if _MANIFEST in names or not folder:
        paths += [file for file in code.modules if "/__mocks__/" in f"/{file}"]
    return [code.modules[path].id for path in dict.fromkeys(paths) if path in code.modules]


def declares(files: Files, start: str, package: str) -> bool:
    """Whether a manifest in the folder, or above it, has this dependency."""
    return any(f'"{package}"' in (files.text(joined(f, _MANIFEST)) or "") for f in upward(start))


def _texts_in(files: Files, folder: str) -> Iterator[str]:
    for name in files.entries(folder):
        if _SETTINGS_FILE.fullmatch(name):
            yield files.text(joined(folder, name)) or ""
        elif name == _MANIFEST:
            manifest = _manifest(files, folder)
            test_script = table(manifest, "scripts").get("test")
            yield json.dumps([manifest.get("jest"), manifest.get("mocha"), test_script])


def _manifest(files: Files, folder: str) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        return table(json.loads(files.text(joined(folder, _MANIFEST)) or ""))
    return {}
