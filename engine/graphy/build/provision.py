"""Installs a repo's declared Python dependencies under `.graphy/`. Only wheels, so that nothing is built or run."""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from graphy.build.disk import Disk
from graphy.build.environment import PROVISIONED
from graphy.errors import GraphyError
from graphy.query.layout import some
from graphy_resolvers.languages.python.projects import import_name, read_projects

_PIP_SECONDS = 1800


def provision(
    disk: Disk,
    manifests: Sequence[str],
    report: Callable[[str], None],
    announce: Callable[[str], None],
) -> None:
    projects = read_projects(disk, manifests, lambda problem: None).values()
    own = {import_name(project.name) for project in projects}
    required = _installable(
        (each for project in projects for each in project.requirements), own, report
    )
    optional = _installable(
        (each for project in projects for each in project.optional_requirements), own, report
    )
    wanted = list(dict.fromkeys([*required, *optional]))
    if not wanted:
        report("no Python dependencies are declared, so none were installed")
        return
    target = Path(disk.full(PROVISIONED))
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        pip, staged = _Pip(Path(scratch), announce), Path(scratch, "site-packages")
        if failure := pip.install(wanted, staged):
            wanted = _those_that_resolve(pip, wanted, [], report)
            if not wanted or (failure := pip.install(wanted, staged)):
                raise GraphyError(
                    "provision-failed",
                    f"pip could not install the declared dependencies: {failure}",
                )
        if target.exists():
            shutil.rmtree(target)
        staged.mkdir(exist_ok=True)
        staged.rename(target)


def _installable(lines: Iterable[str], own: set[str], report: Callable[[str], None]) -> list[str]:
    found = []
    for line in lines:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            requirement = None
        # pip takes a name that ends like an archive for a local file, and would build it.
        if (
            not requirement
            or requirement.url
            or requirement.name.lower().endswith(
                (
                    ".zip",
                    ".gz",
                    ".tar",
                    ".tgz",
                    ".bz2",
                    ".tbz",
                    ".xz",
                    ".txz",
                    ".tlz",
                    ".lz",
                    ".lzma",
                    ".whl",
                )
            )
        ):
            report(f"not installed, because it is a path or a URL: {line}")
        elif import_name(requirement.name) not in own:
            found.append(str(requirement))
    return found


def _those_that_resolve(
    pip: _Pip, wanted: list[str], accepted: list[str], report: Callable[[str], None]
) -> list[str]:
    """Halves the list until the requirements that have no wheel, or that conflict with earlier ones, stand alone."""
    failure = pip.install([*accepted, *wanted], None)
    if not failure:
        return [*accepted, *wanted]
    if len(wanted) == 1:
        report(f"{wanted[0]} was not installed: {failure}")
        return accepted
    half = len(wanted) // 2
    return _those_that_resolve(
        pip, wanted[half:], _those_that_resolve(pip, wanted[:half], accepted, report), report
    )


class _Pip:
    def __init__(self, scratch: Path, announce: Callable[[str], None]) -> None:
        self._scratch, self._announce = scratch, announce
        self._python = sys.executable
        if not importlib.util.find_spec("pip"):  # tools installed by uv or pipx have none
            announce("making an environment for pip")
            if failure := self._run("-m", "venv", "pip"):
                raise GraphyError(
                    "provision-failed",
                    f"--provision needs pip, and making a venv failed: {failure}",
                )
            self._python = str(
                scratch
                / "pip"
                / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
            )

    def install(self, requirements: list[str], target: Path | None) -> str:
        """Returns why it failed, or nothing. Without a target it only resolves."""
        self._announce(f"pip is {'installing' if target else 'trying'} {some(requirements, 3)}")
        where = (
            ["--target", str(target)]
            if target
            else ["--dry-run", "--ignore-installed", "--target", "unused"]
        )
        quiet = ["--no-input", "--disable-pip-version-check", "--quiet", "--no-compile"]
        return self._run(
            "-m", "pip", "install", "--only-binary", ":all:", *quiet, *where, "--", *requirements
        )

    def _run(self, *arguments: str) -> str:
        try:
            done = subprocess.run(
                [self._python, "-I", *arguments],
                cwd=self._scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PIP_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise GraphyError(
                "provision-failed", f"pip did not finish in {_PIP_SECONDS // 60} minutes"
            ) from None
        errors = [
            line.removeprefix("ERROR: ")
            for line in done.stderr.splitlines()
            if line.startswith("ERROR")
        ]
        return (
            (errors[-1] if errors else done.stderr.strip()[-300:] or "pip failed")
            if done.returncode
            else ""
        )
