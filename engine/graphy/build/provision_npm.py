"""Installs a repo's declared npm dependencies under `.graphy/`, with every script turned off."""

from __future__ import annotations

import json
import posixpath
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from graphy.build.disk import Disk
from graphy.errors import GraphyError
from graphy.query.layout import some
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.typescript.manifests import Manifests, Package
from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.languages.typescript.workspaces import find_workspaces

_NPM_SECONDS = 1800
_NAME = r"(?:@\w[\w.-]*/)?\w[\w.-]*"
# A range or a tag, perhaps under an alias. npm would build a path, an archive or a git URL, and so run its code.
_FROM_REGISTRY = re.compile(
    rf"(?:npm:{_NAME}@)?(?!\.)[\w.^~<>=|*+ -]*(?<!\.tgz)(?<!\.tar)(?<!\.gz)", re.IGNORECASE
)
_OPTIONS = (
    "--ignore-scripts", "--git=graphy-runs-no-git", "--no-bin-links", "--no-package-lock", "--legacy-peer-deps",
    "--omit=optional", "--workspaces=false", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error",
)  # fmt: skip

Wanted = list[tuple[str, str]]  # each package's name and version range


def provision(
    disk: Disk,
    paths: Sequence[str],
    report: Callable[[str], None],
    announce: Callable[[str], None],
) -> None:
    wanted = _declared(disk, paths, report)
    if not wanted:
        report("no npm dependencies are declared, so none were installed")
        return
    program = shutil.which("npm")
    if not program:
        raise GraphyError(
            "provision-failed",
            "--provision needs npm for this repo's package.json; install Node.js",
        )
    target = Path(disk.full(PROVISIONED))
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch, "npm")
        staged.mkdir()

        def install(packages: Wanted, *options: str) -> str:
            names = [name for name, _ in packages]
            announce(f"npm is {'trying' if options else 'installing'} {some(names, 3)}")
            return _install(program, staged, packages, options)

        if failure := install(wanted):
            wanted = _those_that_resolve(
                lambda packages: install(packages, "--dry-run"), wanted, report
            )
            if not wanted or (failure := install(wanted)):
                raise GraphyError(
                    "provision-failed",
                    f"npm could not install the declared dependencies: {failure}",
                )
        if target.exists():
            shutil.rmtree(target)
        staged.rename(target)


def _declared(disk: Disk, paths: Sequence[str], report: Callable[[str], None]) -> Wanted:
    """Where several packages of the repo want one dependency, the one nearest the root chooses its version."""
    manifests = Manifests(disk, lambda problem: None)
    own = find_workspaces(manifests, paths)
    folders = [
        posixpath.dirname(path) for path in paths if posixpath.basename(path) == "package.json"
    ]
    wanted: dict[str, str] = {}
    for package in map(
        manifests.package_in,
        sorted(folders, key=lambda folder: (len(list(upward(folder))), folder)),
    ):
        for name, versions in package.dependencies().items():
            if name in own or name in wanted or versions.startswith("workspace:"):
                continue
            versions = "*" if versions.startswith("catalog:") else versions
            if re.fullmatch(_NAME, name) and _FROM_REGISTRY.fullmatch(versions):
                wanted[name] = _locked(manifests, package, name, versions)
            else:
                report(f"not installed, because it is a path or a URL: {name}@{versions}")
    return list(wanted.items())


def _locked(manifests: Manifests, package: Package, name: str, versions: str) -> str:
    for folder in upward(package.folder):
        locked = table(manifests.document(joined(folder, "package-lock.json")).get("packages"))
        version = table(locked.get(f"node_modules/{name}")).get("version")
        if (
            isinstance(version, str)
            and ":" not in versions + version
            and _FROM_REGISTRY.fullmatch(version)
        ):
            return version
    return versions


def _those_that_resolve(
    attempt: Callable[[Wanted], str], wanted: Wanted, report: Callable[[str], None]
) -> Wanted:
    """Halves the list until the packages that cannot be had stand alone."""
    failure = attempt(wanted)
    if not failure:
        return wanted
    if len(wanted) == 1:
        report(f"{'@'.join(wanted[0])} was not installed: {failure}")
        return []
    half = len(wanted) // 2
    return _those_that_resolve(attempt, wanted[:half], report) + _those_that_resolve(
        attempt, wanted[half:], report
    )


def _install(program: str, folder: Path, packages: Wanted, options: Sequence[str]) -> str:
    """Returns why it failed, or nothing."""
    (folder / "package.json").write_text(
        json.dumps({"private": True, "dependencies": dict(packages)}), "utf-8"
    )
    try:
        done = subprocess.run(
            [program, "install", "--prefix", str(folder), *_OPTIONS, *options],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_NPM_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GraphyError(
            "provision-failed", f"npm did not finish in {_NPM_SECONDS // 60} minutes"
        ) from None
    lines = [
        re.sub(r"^npm (?:error|ERR!) ?", "", line).strip() for line in done.stderr.splitlines()
    ]
    failure = "; ".join([line for line in lines if line][:2])[:300] or "npm failed"
    if done.returncode and re.search(
        r"\bcode (?:ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ETIMEDOUT|ENETUNREACH)", failure
    ):
        raise GraphyError("provision-failed", f"npm could not reach its registry: {failure}")
    return failure if done.returncode else ""
