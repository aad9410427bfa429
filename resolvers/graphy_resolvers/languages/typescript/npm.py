"""Runs npm, with every script turned off."""

from __future__ import annotations

import json
import posixpath
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.plugins.provisioning import ProvisionFailed, Workshop
from graphy_resolvers.plugins.releases import Unavailable

FOLDER = posixpath.basename(PROVISIONED)
_NAME = r"(?:@\w[\w.-]*/)?\w[\w.-]*"
# A range or a tag, perhaps under an alias. npm would build a path, an archive or a git URL, and so
# run its code.
_FROM_REGISTRY = re.compile(
    rf"(?:npm:{_NAME}@)?(?!\.)[\w.^~<>=|*+ -]*(?<!\.tgz)(?<!\.tar)(?<!\.gz)", re.IGNORECASE
)
_OPTIONS = (
    *("--ignore-scripts", "--git=graphy-runs-no-git", "--no-bin-links", "--no-package-lock"),
    *("--legacy-peer-deps", "--omit=optional", "--workspaces=false", "--no-audit", "--no-fund"),
    *("--no-update-notifier", "--loglevel=error"),
)
_NO_NETWORK = re.compile(r"\bcode (?:ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ETIMEDOUT|ENETUNREACH)")


class Order(NamedTuple):
    """One package that npm is to install."""

    name: str
    versions: str
    declared: str  # what will do if the locked version cannot be had


def is_from_registry(name: str, versions: str) -> bool:
    return bool(re.fullmatch(_NAME, name) and _FROM_REGISTRY.fullmatch(versions))


class Npm:
    """Each method that runs it returns why it failed, or nothing."""

    def __init__(self, workshop: Workshop) -> None:
        program = workshop.find_program("npm")
        if not program:
            message = "--provision needs npm for this repo's package.json; install Node.js"
            raise ProvisionFailed(message)
        self._workshop, self._program = workshop, program

    def install(self, wanted: list[Order], overrides: dict[str, str]) -> str:
        self._workshop.announce("npm is installing", [each.name for each in wanted])
        return self._run(wanted, overrides)

    def install_apart(self, versions: Mapping[str, str]) -> str:
        """Each with all that it needs inside it, in the `node_modules` that it returns.

        Raises `Unavailable`.
        """
        wanted = [Order(name, each, each) for name, each in versions.items()]
        spelled = " ".join(f"{each.name}@{each.versions}" for each in wanted)
        folder = f"apart{zlib.crc32(spelled.encode())}"
        options = ("--install-strategy=shallow", "--fetch-retries=0")
        if failure := self._run(wanted, {}, *options, folder=folder):
            raise Unavailable(f"npm could not get {spelled}: {failure}")
        return self._workshop.path_of(f"{folder}/node_modules")

    def those_that_resolve(self, wanted: list[Order]) -> list[Order]:
        """Given `a b c d`, where `c` cannot be had: tries `a b`, `c d`, `c` and `d`."""
        self._workshop.announce("npm is trying", [each.name for each in wanted])
        failure = self._run(wanted, {}, "--dry-run")
        if not failure:
            return wanted
        if len(wanted) == 1:
            (only,) = wanted
            if only.versions != only.declared:
                return self.those_that_resolve([only._replace(versions=only.declared)])
            self._workshop.report(f"{only.name}@{only.versions} was not installed: {failure}")
            return []
        half = len(wanted) // 2
        return self.those_that_resolve(wanted[:half]) + self.those_that_resolve(wanted[half:])

    def _run(
        self, wanted: list[Order], overrides: dict[str, str], *options: str, folder: str = FOLDER
    ) -> str:
        dependencies = {each.name: each.versions for each in wanted}
        manifest = {"private": True, "dependencies": dependencies, "overrides": overrides}
        self._workshop.write(f"{folder}/package.json", json.dumps(manifest))
        prefix = self._workshop.path_of(folder)
        command = [self._program, "install", "--prefix", prefix, *_OPTIONS, *options]
        finished = self._workshop.run("npm", command, inside=folder)
        if not finished.has_failed:
            return ""
        lines = finished.errors.splitlines()
        lines = [re.sub(r"^npm (?:error|ERR!) ?", "", line).strip() for line in lines]
        failure = "; ".join([line for line in lines if line][:2])[:300] or "npm failed"
        if _NO_NETWORK.search(failure):
            raise ProvisionFailed(f"npm could not reach its registry: {failure}")
        return failure
