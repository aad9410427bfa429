"""`eat --provision`: each platform installs what the repo declares, under `.graphy/env`."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from graphy.build import languages
from graphy.build.discovery import discover, listings_in
from graphy.build.disk import Disk
from graphy.build.members import Member
from graphy.build.problems import Report, ignore, of_member
from graphy.errors import GraphyError
from graphy.query.workshop import Workshop
from graphy.store import finding
from graphy.store.home import Home
from graphy_resolvers.plugins.provisioning import PROVISIONED, ProvisionFailed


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
            workshop = Workshop(disk, project_files, listings, Path(scratch), report, announce)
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
