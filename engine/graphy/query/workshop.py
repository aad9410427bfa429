"""The scratch folder in which a platform runs its installer."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphy.build.disk import Disk
from graphy.build.problems import Report
from graphy.query.layout import some
from graphy.query.repo_files import text_of
from graphy_producers.syntax.text import MAX_BYTES
from graphy_resolvers.plugins.provisioning import Finished, ProvisionFailed

_INSTALLER_SECONDS = 1800


@dataclass
class Workshop:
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
