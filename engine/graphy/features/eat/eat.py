"""The verb `eat`."""

from __future__ import annotations

import os
import re
import shlex
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphy.build import environment, freshness, members, options
from graphy.build.disk import Disk
from graphy.build.options import RINGS, resolve
from graphy.errors import GraphyError
from graphy.features.eat.results import EatResult
from graphy.store import finding, generation
from graphy.store.generation import Generation
from graphy.store.home import Home
from graphy_resolvers.binding.layout import OWN

if TYPE_CHECKING:
    from graphy.build.state import Layout
    from graphy.build.work import Progress

_REPORT = "report"


def eat(
    path: str | os.PathLike[str],
    *,
    packages: Sequence[str] | None,
    site_packages: Sequence[str | os.PathLike[str]] | None,
    ring: str | None,
    provision: bool,
    reset: bool,
    jobs: int | None,
    tenant_id: str | None,
    repos: Sequence[str | os.PathLike[str]] | None,
    force: bool,
    cluster: str | None,
    progress: Progress,
    say: Callable[[str], None],
) -> EatResult:
    started = time.perf_counter()
    if not os.path.isdir(path):
        raise GraphyError("no-such-path", f"{path} is not a folder; give the root of a repo")
    home = finding.home_of(Path(path).resolve())
    if cluster is not None and (jobs or not _is_address(cluster)):
        raise GraphyError(
            "bad-option",
            "--cluster takes a scheduler's address, such as tcp://HOST:8786, and no --jobs",
        )
    disk = Disk(home.root, {})
    given = _given(disk, packages, site_packages, ring, jobs)
    as_written = [_spelled(disk, os.fspath(repo)) for repo in repos or ()]
    if repos is not None:
        given["repos"] = [*map(members.storable, as_written)]

    def tenant_for(current: Generation | None) -> dict[str, Any]:
        tenant = options.tenant_of(home, current)
        keeps_repos = (
            reset and not force and "repos" not in options.given_by(disk, lambda problem: None)
        )
        kept = {
            name: value
            for name, value in tenant["options"].items()
            if name == "repos" and keeps_repos
        }
        chosen = (kept if reset else tenant["options"]) | given
        chosen |= environment.surroundings(disk, chosen)
        unconfirmed = [url for url in tenant["unconfirmed"] if url not in given.get("repos", ())]
        if reset or repos is not None:
            unconfirmed = [url for url in unconfirmed if url in chosen.get("repos", ())]
        return {"id": tenant_id or tenant["id"], "options": chosen, "unconfirmed": unconfirmed}

    current = generation.current(home)
    faults: list[str] = []
    specs = resolve(disk, tenant_for(current)["options"], faults.append).repos
    if current and current.members and faults and not specs:
        raise GraphyError(
            "bad-option", f"the repos cannot be listed until this is mended: {faults[0]}"
        )
    fetches = bool(specs) and any(map(members.remote_of, specs))
    if fetches or provision:
        _require_own_folder(home)
    comparison = (
        freshness.compare(current)
        if current and not (provision or force or fetches or cluster)
        else None
    )
    is_untouched = (
        comparison and not comparison.changed and tenant_for(current) == options.remembered(home)
    )
    if current and is_untouched and (result := _as_reported(current, started)):
        return result

    from graphy.build import clones, update
    from graphy.features.eat.report import report

    problems: list[str] = []
    try:
        with update.writing(
            home, None, lambda: say("waiting for another eat of this repo to finish")
        ):
            tenant = tenant_for(generation.current(home, current))
            listed = members.listed(disk, specs)
            if fetches:
                in_settings = options.given_by(disk, lambda problem: None).get("repos", [])
                remotes = [member for member in listed if member.remote]
                remotes = [each for each in remotes if each.listed_as not in tenant["unconfirmed"]]
                clones.fetch(home, remotes, [*in_settings, *as_written], progress)
            if provision:
                progress("installing dependencies", 0, 0)
                if specs:
                    _provision_each(disk, listed, problems.append, progress)
                else:
                    _provision(disk, problems.append, progress)
            done = update.update(
                home,
                tenant,
                jobs,
                progress,
                lambda layout: _accept(layout, packages or ()),
                current,
                comparison,
                force,
                cluster,
                retries=True,
            )
            clones.tidy(home, list(done.layout.members))
            if current and current is not done.generation:
                current.release()
            generation.clean(done.generation)
            in_force = resolve(
                disk, tenant["options"], lambda problem: None
            )  # the build has reported any
            lasting = [
                f"the repo has no package {name}"
                for name in _absent(done.layout, in_force.packages)
            ]
            lasting += _about_strangers(home, tenant["unconfirmed"], specs)
            result = report(done, in_force, [*problems, *lasting], time.perf_counter() - started)
            has_failures = any(each.content.is_our_failure for each in done.layout.records.values())
            if not problems and not done.problems and not has_failures:
                home.note(_REPORT, (done.generation.name, vars(result)))
    except OSError as error:
        cause = f"{error.strerror or error} ({error.filename or home.path})"
        raise GraphyError(
            "unwritable", f"cannot write the estate: {cause}; mend that and run `graphy eat` again"
        ) from None
    return result


def _require_own_folder(home: Home) -> None:
    if cause := finding.why_elsewhere(home.root):
        raise GraphyError(
            "refused", f"nothing can be fetched or installed while {cause}; mend that first"
        )


def _about_strangers(home: Home, unconfirmed: Sequence[str], specs: Sequence[str]) -> list[str]:
    notes = []
    if cause := finding.why_elsewhere(home.root):
        notes.append(f"{cause}, so the estate, with its own options, is in {home.path}")
    if unconfirmed:
        command = shlex.join(["graphy", "eat", *dict.fromkeys([*specs, *unconfirmed])])
        notes.append(
            f"{', '.join(unconfirmed)} is not fetched, since the `.graphy/` that names it may be a stranger's; "
            f"to confirm it, run `{command}`"
        )
    return notes


def _is_address(text: str) -> bool:
    found = re.fullmatch(r"(?:(?:tcp|tls|ucx|wss?)://)?[^\s/@]+:(\d{1,5})/?", text)
    return 0 < int(found[1]) < 65536 if found else text.startswith("inproc://")


def _as_reported(current: Generation, started: float) -> EatResult | None:
    """The last eat's report, if it was about this generation and left nothing to clean up."""
    home = current.home
    reported: tuple[str, dict[str, Any]] = home.recall(_REPORT) or ("", {})
    name, fields = reported
    if name != current.name or len(os.listdir(home.path / "generations")) > 1:
        return None
    nothing: dict[str, Any] = {
        "changed": False,
        "parsed": frozenset(),
        "rebound": frozenset(),
        "cached": 0,
    }
    nothing["members"] = [member | {"changed": False} for member in fields["members"]]
    nothing |= {"root": str(home.root), "seconds": time.perf_counter() - started}
    return EatResult(**fields | nothing)


def _given(
    disk: Disk,
    packages: Sequence[str] | None,
    site_packages: Sequence[str | os.PathLike[str]] | None,
    ring: str | None,
    jobs: int | None,
) -> dict[str, Any]:
    if ring not in (None, *RINGS):
        raise GraphyError("bad-option", f"ring must be one of {', '.join(RINGS)}, not {ring!r}")
    if jobs is not None and jobs < 1:
        raise GraphyError("bad-option", f"jobs must be 1 or more, not {jobs}")
    for folder in site_packages or ():
        if not os.path.isdir(folder):
            raise GraphyError("no-such-path", f"--site-packages {folder} is not a folder")
    folders = site_packages and [disk.resolve(os.path.abspath(folder)) for folder in site_packages]
    given = {"ring": ring, "packages": packages, "site_packages": folders}
    return {
        name: value if isinstance(value, str) else list(value)
        for name, value in given.items()
        if value is not None
    }


def _provision(disk: Disk, report_problem: Callable[[str], None], progress: Progress) -> None:
    from graphy.build import provision, provision_npm
    from graphy.build.discovery import discover

    def announce(step: str) -> None:
        progress(step, 0, 0)

    tree = discover(disk, set(), lambda problem: None)
    if "python" in tree.sources:
        provision.provision(disk, tree.manifests.get("python", []), report_problem, announce)
    if "typescript" in tree.sources and "typescript" in tree.manifests:
        provision_npm.provision(disk, tree.manifests["typescript"], report_problem, announce)


def _provision_each(
    disk: Disk,
    listed: Sequence[members.Member],
    report_problem: Callable[[str], None],
    progress: Progress,
) -> None:
    """Each member gets its own, since they may need different versions."""
    for name, path, *_ in listed:
        progress(f"installing the dependencies of {name}", 0, 0)
        home = Home(Path(disk.full(path)))
        try:
            _require_own_folder(home)
            home.create()
            _provision(
                Disk(home.root, {}), partial(_report_of_member, report_problem, name), progress
            )
        except (GraphyError, OSError) as error:
            report_problem(f"{name}: {error}")


def _report_of_member(report_problem: Callable[[str], None], name: str, problem: str) -> None:
    report_problem(f"{name}: {problem}")


def _spelled(disk: Disk, repo: str) -> str:
    """A path is given from the working directory, and remembered from the tenant's folder."""
    return repo if members.remote_of(repo) else disk.shortest(Path(os.path.abspath(repo)))


def _accept(layout: Layout, packages: Sequence[str]) -> None:
    from graphy.build.tenancy import UNLISTED

    having = (
        {record.place.member for record in layout.records.values()} if layout.members else set()
    )
    dropped = [name for name, member in layout.members.items() if member.problem == UNLISTED]
    if dropped:
        message = f"this would drop the shards of {', '.join(dropped)}; list {'them' if dropped[1:] else 'it'} too"
        raise GraphyError("refused", f"{message}, or add --force")
    if (
        layout.members
        and not having & layout.members.keys()
        and all(each.problem for each in layout.members.values())
    ):
        causes = "; ".join(each.problem for each in list(layout.members.values())[:3])
        raise GraphyError("no-such-path", f"none of the repos can be read: {causes}")
    if absent := _absent(layout, packages):
        raise GraphyError(
            "no-such-package",
            f"the repo has no package {absent[0]}; `graphy eat --reset` reads them all",
        )


def _absent(layout: Layout, packages: Sequence[str]) -> list[str]:
    places = (
        [record.place for record in layout.records.values() if record.place.origin == OWN]
        if packages
        else []
    )

    def is_there(name: str) -> bool:
        prefix = name.replace("/", ".").strip(".") + "."
        return any(
            f"{place.dotted}.".startswith(prefix) or place.corpus.endswith(f"+{name}")
            for place in places
        )

    return [name for name in packages if not is_there(name)]
