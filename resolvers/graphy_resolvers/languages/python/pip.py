"""Runs pip. It takes only wheels from its index, so that nothing is built or run."""

from __future__ import annotations

import importlib.util
import re
import sys

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from graphy_resolvers.languages.python.environments import SITE_PACKAGES
from graphy_resolvers.plugins.provisioning import ProvisionFailed, Workshop
from graphy_resolvers.plugins.releases import Unavailable

# pip takes a name that ends like an archive for a local file, and would build it.
_ARCHIVES = (
    *(".zip", ".gz", ".tar", ".tgz", ".bz2", ".tbz"),
    *(".xz", ".txz", ".tlz", ".lz", ".lzma", ".whl"),
)
_PINS = "pins.txt"
_NO_SUCH_VERSION = re.compile(r"No matching distribution found for ([a-z0-9-]+)==")
_NO_NETWORK = re.compile(r"connection broken by|NewConnectionError|ProxyError|ConnectTimeout")
_OFFERED = re.compile(r"the requirement (?P<wanted>\S+) \(from versions: (?P<versions>[^)]*)\)")
_INSTALL = (
    *("-m", "pip", "install", "--only-binary", ":all:"),
    *("--no-input", "--disable-pip-version-check", "--quiet", "--no-compile"),
)


def from_index(line: str) -> Requirement | None:
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return None
    if requirement.url or requirement.name.lower().endswith(_ARCHIVES):
        return None
    return requirement


def _as_requirements(pins: dict[str, Version]) -> list[str]:
    return [f"{name}=={version}" for name, version in pins.items()]


class Pip:
    """Each method that runs it returns why it failed, or nothing."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._python = sys.executable
        self._unpacked = 0
        if not importlib.util.find_spec("pip"):  # tools installed by uv or pipx have none
            workshop.announce("making an environment for pip")
            if failure := self._run("-m", "venv", "pip"):
                raise ProvisionFailed(f"--provision needs pip, and making a venv failed: {failure}")
            program = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
            self._python = workshop.path_of(f"pip/{program}")

    def install(self, requirements: list[str], pins: dict[str, Version]) -> str:
        self._workshop.announce("pip is installing", requirements)
        target = self._workshop.path_of(SITE_PACKAGES)
        self._workshop.write(_PINS, "\n".join(_as_requirements(pins)))
        return self._run(*_INSTALL, "--constraint", _PINS, "--target", target, "--", *requirements)

    def unpack_alone(self, requirements: list[str], python: str) -> str:
        """Into a new folder, which it returns, without what they require. Raises `Unavailable`."""
        self._unpacked += 1
        folder = self._workshop.path_of(f"unpacked{self._unpacked}")
        options = ["--no-deps", "--retries", "1", "--target", folder]
        options += ["--python-version", python] if python else []
        command = [self._python, "-I", *_INSTALL, *options, "--", *requirements]
        finished = self._workshop.run("pip", command)
        if finished.has_failed:
            raise Unavailable(_why_unavailable(" ".join(requirements), finished.errors))
        return folder

    def those_available(self, pins: dict[str, Version]) -> dict[str, Version]:
        """pip stops at the first that has no wheel, and names it. Those before it are there."""
        available, untried = dict(pins), list(pins)
        while untried:
            exact = _as_requirements({name: pins[name] for name in untried})
            missing = _NO_SUCH_VERSION.search(self._resolve(exact, "--no-deps"))
            if not missing or missing[1] not in untried:
                break
            del available[missing[1]]
            untried = untried[untried.index(missing[1]) + 1 :]
        return available

    def those_that_resolve(self, wanted: list[str], accepted: list[str]) -> list[str]:
        """Given `a b c d`, where `c` has no wheel: tries `a b`, `a b c d`, `a b c`, and `a b d`.

        The list is halved until each requirement that fails, or that conflicts with those already
        accepted, stands alone.
        """
        failure = self._resolve([*accepted, *wanted])
        if not failure:
            return [*accepted, *wanted]
        if len(wanted) == 1:
            self._workshop.report(f"{wanted[0]} was not installed: {failure}")
            return accepted
        half = len(wanted) // 2
        accepted = self.those_that_resolve(wanted[:half], accepted)
        return self.those_that_resolve(wanted[half:], accepted)

    def _resolve(self, requirements: list[str], *options: str) -> str:
        self._workshop.announce("pip is trying", requirements)
        dry_run = ("--dry-run", "--ignore-installed", "--target", "unused")
        return self._run(*_INSTALL, *dry_run, *options, "--", *requirements)

    def _run(self, *arguments: str) -> str:
        finished = self._workshop.run("pip", [self._python, "-I", *arguments])
        if not finished.has_failed:
            return ""
        return _last_error(finished.errors)


def _last_error(output: str) -> str:
    errors = [line for line in output.splitlines() if line.startswith("ERROR")]
    if errors:
        return errors[-1].removeprefix("ERROR: ")
    return " ".join(output.split())[-300:] or "pip failed"


def _why_unavailable(wanted: str, output: str) -> str:
    if _NO_NETWORK.search(output):
        return f"pip could not reach its index to get {wanted}; is there a network?"
    if not (offered := _OFFERED.search(output)):
        return f"pip could not get {wanted}: {_last_error(output)}"
    newest = offered["versions"].rpartition(" ")[2]
    hint = "" if newest == "none" else f" (the newest is {newest})"
    return f"the index has no wheel of {offered['wanted']} for this Python{hint}"
