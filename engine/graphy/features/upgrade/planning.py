"""Gets each version that was asked for, and works out which installed files it would replace."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from graphy.build import languages
from graphy.build.disk import Disk
from graphy.build.problems import ignore
from graphy.build.stored_layout import layout_of
from graphy.errors import GraphyError
from graphy.features.upgrade.wanted import Request
from graphy.query import dependencies
from graphy.query.workshop import Workshop
from graphy.store.generation import Generation
from graphy.store.own import own_rows
from graphy_producers.ids import package_of
from graphy_resolvers.binding.layout import RING, Shard
from graphy_resolvers.plugins.ecosystem import Project
from graphy_resolvers.plugins.provisioning import ProvisionFailed
from graphy_resolvers.plugins.releases import Plan, Releases, Swap, Unavailable, Wanted


class _Installer(NamedTuple):
    """One repo's packages of a platform that can fetch others."""

    releases: Releases
    project: Project
    root: Path


def plan_for(generation: Generation, requests: Sequence[Request], scratch: Path) -> Plan:
    """All paths in the plan are absolute, and have no links."""
    installers = _installers(generation)
    whole = Plan()
    wanted_of: list[list[Wanted]] = [[] for _ in installers]
    for request in requests:
        able = _able_to_get(request, installers)
        for position, wanted in able.items():
            wanted_of[position].append(wanted)
        if not able:
            _add(whole, _from_disk(generation, request), generation.home.root)
    for installer, wanted_here in zip(installers, wanted_of, strict=True):
        if wanted_here:
            _add(whole, _fetched(installer, wanted_here, scratch), installer.root)
    return whole


def _installers(generation: Generation) -> list[_Installer]:
    own = own_rows(generation)
    return [
        _Installer(releases.load(), declared.project, root)
        for prefix, root in generation.repos.items()
        for declared in dependencies.declared_in(own, prefix)
        if (releases := declared.platform.packages.releases)
    ]


def _able_to_get(request: Request, installers: Sequence[_Installer]) -> dict[int, Wanted]:
    """By position. Of namesakes on two platforms, `==` or `@` says which is meant."""
    found = {}
    for position, (releases, project, _root) in enumerate(installers):
        wanted: Wanted | None = Wanted(request.name, request.version, request.folder)
        if not request.name:
            wanted = releases.identify(project.disk, request.folder)
        if wanted and releases.is_installed(project, wanted.name):
            found[position] = wanted
    meant = {at for at in found if installers[at].releases.separator == request.separator}
    return {at: wanted for at, wanted in found.items() if at in meant or not meant}


def _fetched(installer: _Installer, wanted: Sequence[Wanted], scratch: Path) -> Plan:
    folder = Path(tempfile.mkdtemp(dir=scratch)).resolve()
    workshop = Workshop(Disk(installer.root, {}), (), (), folder, ignore, ignore)
    try:
        return installer.releases.plan(workshop, installer.project, wanted)
    except (Unavailable, ProvisionFailed) as error:
        raise GraphyError("unavailable", str(error)) from None


def _from_disk(generation: Generation, request: Request) -> Plan:
    """Other toolchains keep all versions side by side, in paths that differ only in the version."""
    shards = [each for each in layout_of(generation).shards if _is_named(each, request.name)]
    if not shards:
        raise _not_installed(generation, request)
    plan = Plan()
    for shard in shards:
        version = request.version
        if version and (shard.version or "").startswith("v"):
            version = "v" + version.removeprefix("v")
        sibling = shard.root.replace(shard.version, version) if shard.version and version else ""
        other = request.folder or (sibling if shard.version and shard.version in shard.root else "")
        if not other or not (generation.home.root / other).exists():
            raise GraphyError(
                "unavailable",
                f"{request.spelled} is not on disk beside {shard.version or 'the installed one'}; "
                f"download it with its own toolchain, or give {request.name}@FOLDER",
            )
        plan.mounts[shard.root] = other
        plan.swaps.append(Swap(request.name, shard.version or "", version, is_asked=True))
    return plan


def _is_named(shard: Shard, name: str) -> bool:
    platforms = [each for each in languages.platforms() if each.packages.releases]
    is_fetched = any(shard.ecosystem == each.name for each in platforms)
    spellings = {name, name.replace("-", "_"), name.replace(":", "."), name.rpartition(":")[2]}
    return shard.origin == RING and not is_fetched and package_of(shard.corpus) in spellings


def _not_installed(generation: Generation, request: Request) -> GraphyError:
    known = dependencies.known_packages(own_rows(generation))
    near = [] if request.name in known else get_close_matches(request.name, known, 1, 0.75)
    if not request.name:
        message = (
            f"{request.spelled} holds no package of which the repo has a version installed; "
            f"if it lacks its name, give NAME@{request.spelled}"
        )
    elif near:
        message = f"{request.name} is not installed for this repo; did you mean {near[0]}?"
    else:
        message = (
            f"{request.name} is not installed for this repo, so there is nothing to compare with; "
            "`graphy eat --provision` installs what is declared"
        )
    return GraphyError("not-installed", message)


def _add(whole: Plan, part: Plan, root: Path) -> None:
    def real(path: str) -> str:
        return os.path.realpath(root / path)

    whole.mounts |= {real(path): other and real(other) for path, other in part.mounts.items()}
    whole.ignored += map(real, part.ignored)
    whole.swaps += [each for each in dict.fromkeys(part.swaps) if each not in whole.swaps]
    whole.conflicts += [each for each in part.conflicts if each not in whole.conflicts]
    whole.caveats += [each for each in part.caveats if each not in whole.caveats]
