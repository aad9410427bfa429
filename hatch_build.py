"""Compiles the modules that a build spends its time in with mypyc, if `GRAPHY_COMPILE=1`.

Without that setting this does nothing, and the wheel is pure Python. The source is the same either
way, and goes into the wheel beside what was compiled from it.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGES = ("engine/graphy", "producers/graphy_producers", "resolvers/graphy_resolvers")
# By folder. A class that code outside these derives from needs `allow_interpreted_subclasses`.
COMPILED = {
    "graphy/build": "part_rows",
    "graphy/store": "index_build",
    "graphy_producers": "ids",
    "graphy_producers/syntax": "bodies builder flow literals trees written",
    "graphy_producers/python": (
        "annotations assignments calls classes conditions expressions functions imports matching "
        "produce scopes statements supplied targets walk written"
    ),
    "graphy_producers/typescript": (
        "assignments calls classes conditions databases declaring exports expressions functions "
        "hoisting imports jsdoc jsdoc_types jsx members namespaces objects patterns produce "
        "prototypes repair scopes statements types variables walk"
    ),
    "graphy_resolvers/binding": (
        "binder evaluator evidence file_rows forms memo modules node_rows outcomes outlines "
        "qualified_names reaching rulebook scoping semantics values world"
    ),
    "graphy_resolvers/frameworks/django": "lookups models querysets",
    "graphy_resolvers/frameworks/web": "clients requests url_names",
    "graphy_resolvers/frameworks/written": "classes code follow names strings",
    "graphy_resolvers/kits": (
        "calls forms generics matching members narrowing objects overrides signatures unify"
    ),
    "graphy_resolvers/languages/python": (
        "attributes decorators forms iteration library objects semantics"
    ),
}
_SETUP = """
import os
from mypyc.build import mypycify
from setuptools import setup

modules = mypycify(
    ["--ignore-missing-imports", "--follow-imports=silent", *{files!r}],
    opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
    debug_level="0",
    multi_file=True,
    group_name="graphy_estate",
)
setup(name="graphy", packages=[], ext_modules=modules)
"""
_COMPILER_SECONDS = 3600


def _is_wanted() -> bool:
    return os.environ.get("GRAPHY_COMPILE") == "1"


class CompileHook(BuildHookInterface[Any]):
    _scratch: Path | None = None

    def dependencies(self) -> list[str]:
        """mypyc needs the types of the libraries that those modules use."""
        if not _is_wanted():
            return []
        return ["mypy>=2.5", "setuptools", *self.metadata.core.dependencies]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _is_wanted() or version == "editable":  # compiled code would hide every edit
            return
        scratch = self._scratch = Path(tempfile.mkdtemp())
        for package in PACKAGES:
            shutil.copytree(Path(self.root, package), scratch / Path(package).name)
        files = [f"{folder}/{name}.py" for folder in COMPILED for name in COMPILED[folder].split()]
        (scratch / "setup.py").write_text(_SETUP.format(files=files), "utf-8")
        subprocess.run(
            [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"],
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            timeout=_COMPILER_SECONDS,
            check=True,
        )
        shutil.rmtree(scratch / "build")  # it has a second copy of each
        for path in scratch.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            build_data["force_include"][str(path)] = path.relative_to(scratch).as_posix()
        build_data["pure_python"], build_data["infer_tag"] = False, True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
