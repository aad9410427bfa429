"""What one eat was asked for: checked, and laid over what earlier eats were."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphy.build import environment, members, options
from graphy.build.disk import Disk
from graphy.build.options import RINGS, Tenant
from graphy.build.problems import ignore
from graphy.errors import GraphyError
from graphy.store.generation import Generation
from graphy.store.home import Home

Paths = Sequence[str | os.PathLike[str]]
_ADDRESS = re.compile(r"(?:(?:tcp|tls|ucx|wss?)://)?[^\s/@]+:(?P<port>\d{1,5})/?")


class Request(NamedTuple):
    """The arguments of `graphy.eat`. An option that is None keeps its remembered value."""

    packages: Sequence[str] | None
    site_packages: Paths | None
    ring: str | None
    repos: Paths | None
    tenant_id: str | None
    provision: bool
    reset: bool
    force: bool
    jobs: int | None
    cluster: str | None

    def check(self) -> None:
        if self.cluster is not None and (self.jobs or not _is_address(self.cluster)):
            wanted = "a scheduler's address, such as tcp://HOST:8786, and no --jobs"
            raise GraphyError("bad-option", f"--cluster takes {wanted}")
        if self.ring not in (None, *RINGS):
            message = f"ring must be one of {', '.join(RINGS)}, not {self.ring!r}"
            raise GraphyError("bad-option", message)
        if self.jobs is not None and self.jobs < 1:
            raise GraphyError("bad-option", f"jobs must be 1 or more, not {self.jobs}")
        for folder in self.site_packages or ():
            if not os.path.isdir(folder):
                raise GraphyError("no-such-path", f"--site-packages {folder} is not a folder")

    def repos_as_written(self, disk: Disk) -> list[str]:
        """A URL still has its password. A path now starts from the tenant's folder."""
        repos = [os.fspath(repo) for repo in self.repos or ()]
        return [
            repo if members.remote_of(repo) else disk.shortest(Path(os.path.abspath(repo)))
            for repo in repos
        ]

    def tenant(self, home: Home, disk: Disk, current: Generation | None) -> Tenant:
        """What `tenant.json` will hold after this eat."""
        earlier, given = options.tenant_of(home, current), self._given(disk)
        chosen = self._kept(disk, earlier["options"]) | given
        chosen |= environment.surroundings(disk, chosen)
        unconfirmed = [url for url in earlier["unconfirmed"] if url not in given.get("repos", ())]
        if self.reset or self.repos is not None:
            unconfirmed = [url for url in unconfirmed if url in chosen.get("repos", ())]
        return Tenant(id=self.tenant_id or earlier["id"], options=chosen, unconfirmed=unconfirmed)

    def _kept(self, disk: Disk, earlier: dict[str, Any]) -> dict[str, Any]:
        """A reset forgets the repos only if the settings list others, or with `--force`."""
        if not self.reset:
            return earlier
        if "repos" not in earlier or self.force or "repos" in options.given_by(disk, ignore):
            return {}
        return {"repos": earlier["repos"]}

    def _given(self, disk: Disk) -> dict[str, Any]:
        given: dict[str, Any] = {}
        if self.ring is not None:
            given["ring"] = self.ring
        if self.packages is not None:
            given["packages"] = list(self.packages)
        if self.site_packages is not None:
            folders = map(os.path.abspath, self.site_packages)
            given["site_packages"] = [disk.resolve(folder) for folder in folders]
        if self.repos is not None:
            given["repos"] = [members.storable(repo) for repo in self.repos_as_written(disk)]
        return given


def _is_address(text: str) -> bool:
    if found := _ADDRESS.fullmatch(text):
        return 0 < int(found["port"]) < 65536
    return text.startswith("inproc://")
