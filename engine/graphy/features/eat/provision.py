"""`eat --provision`: each platform installs what the repo declares, under `.graphy/env`."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphy.build import languages
from graphy.build.discovery import discover, listings_in
from graphy.build.disk import Disk
from graphy.build.members import Member
from graphy.build.problems import Report, ignore, of_member
from graphy.errors import GraphyError
from graphy.query.layout import some
from graphy.query.repo_files import text_of
from graphy.store import finding
from graphy.store.home import Home
from graphy_producers.syntax.text import MAX_BYTES
from graphy_resolvers.plugins.provisioning import PROVISIONED, Finished, ProvisionFailed

_INSTALLER_SECONDS = 1800


def provision(disk: Disk, report: Report, announce: Callable[[str], None]) -> None:
    tree = discover(disk, set(), ignore, with_listings=True)
    kept = Path(disk.full(PROVISIONED))
    kept.mkdir(exist_ok=True)
    for platform in languages.platforms():
        if platform.name not in tree.sources:
            continue
        project_files = tree.manifests.get(platform.name, [])
        listings = listings_in(disk, tree, platform)
        with tempfile.TemporaryDirectory(dir=kept) as scratch:
            workshop = _Workshop(disk, project_files, listings, Path(scratch), report, announce)
            try:
                platform.packages.provision.load()(workshop)
            except ProvisionFailed as failure:
                raise GraphyError("provision-failed", str(failure)) from None


def provision_each(
    disk: Disk, members: Sequence[Member], report: Report, announce: Callable[[str], None]
) -> None:
    """Each member gets its own, since they may need different versions."""
    for member in members:
        announce(f"installing the dependencies of {member.name}")
        home = Home(Path(disk.full(member.path)))
        report_of_member = of_member(member.name, report)
        try:
            require_own_folder(home)
            home.create()
            provision(Disk(home.root, {}), report_of_member, announce)
        except (GraphyError, OSError) as error:
            report_of_member(str(error))


def require_own_folder(home: Home) -> None:
    if cause := finding.why_elsewhere(home.root):
        message = f"nothing can be fetched or installed while {cause}; mend that first"
        raise GraphyError("refused", message)


@dataclass
class _Workshop:
    disk: Disk
    project_files: Sequence[str]
    listings: Sequence[str]
    scratch: Path
    on_problem: Report
    on_step: Callable[[str], None]

    def report(self, problem: str) -> None:
        self.on_problem(problem)

    def announce(self, step: str, packages: Sequence[str] = ()) -> None:
        self.on_step(f"{step} {some(packages, 3)}" if packages else step)

    def find_program(self, name: str) -> str | None:
        return shutil.which(name)

    def path_of(self, name: str) -> str:
        return str(self.scratch / name)

    def entries(self, name: str) -> list[str]:
        return sorted(path.name for path in (self.scratch / name).glob("*"))

    def read(self, name: str) -> str:
        return text_of(self.scratch / name, MAX_BYTES)

    def write(self, name: str, text: str) -> None:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def run(self, title: str, command: Sequence[str], inside: str = "") -> Finished:
        try:
            done = subprocess.run(
                list(command),
                cwd=self.scratch / inside,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_INSTALLER_SECONDS,
            )
        except subprocess.TimeoutExpired:
            minutes = _INSTALLER_SECONDS // 60
            raise ProvisionFailed(f"{title} did not finish in {minutes} minutes") from None
        return Finished(has_failed=done.returncode != 0, errors=done.stderr)

    def keep(self, name: str) -> None:
        staged, target = self.scratch / name, self.scratch.parent / name
        if target.exists():
            shutil.rmtree(target)
        staged.mkdir(exist_ok=True)  # an installer with nothing to do may not have made it
        staged.rename(target)
