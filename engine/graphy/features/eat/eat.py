"""The verb `eat`: fetches and installs what it is asked to, updates the estate, and reports."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphy.build import freshness, members, options
from graphy.build.disk import Disk
from graphy.build.problems import ignore
from graphy.errors import GraphyError
from graphy.features.eat import kept_report
from graphy.features.eat.request import Paths, Request
from graphy.features.eat.results import EatResult
from graphy.store import finding, generation
from graphy.store.home import Home

if TYPE_CHECKING:
    from graphy.build.options import Tenant
    from graphy.build.work import Progress
    from graphy.store.stamps import Comparison


def eat(
    path: str | os.PathLike[str],
    *,
    packages: Sequence[str] | None,
    site_packages: Paths | None,
    ring: str | None,
    provision: bool,
    reset: bool,
    jobs: int | None,
    tenant_id: str | None,
    repos: Paths | None,
    force: bool,
    cluster: str | None,
    progress: Progress,
    say: Callable[[str], None],
) -> EatResult:
    if not os.path.isdir(path):
        raise GraphyError("no-such-path", f"{path} is not a folder; give the root of a repo")
    request = Request(
        packages=packages,
        site_packages=site_packages,
        ring=ring,
        repos=repos,
        tenant_id=tenant_id,
        provision=provision,
        reset=reset,
        force=force,
        jobs=jobs,
        cluster=cluster,
    )
    request.check()
    return _Eat(finding.home_of(Path(path).resolve()), request, progress, say).run()


class _Eat:
    def __init__(
        self, home: Home, request: Request, progress: Progress, say: Callable[[str], None]
    ) -> None:
        self._started = time.perf_counter()
        self._home, self._request, self._progress, self._say = home, request, progress, say
        self._disk = Disk(home.root, {})
        self._current = generation.current(home)
        self._problems: list[str] = []  # of this eat alone, so its report is not kept

    def run(self) -> EatResult:
        tenant = self._request.tenant(self._home, self._disk, self._current)
        comparison = self._compare()
        if comparison and not comparison.changed and (result := self._as_last_time(tenant)):
            return result
        specs = self._specs(tenant)
        fetches = any(map(members.remote_of, specs))

        from graphy.build import update

        if fetches or self._request.provision:
            from graphy.features.eat.provision import require_own_folder

            require_own_folder(self._home)
        waiting = "waiting for another eat of this repo to finish"
        try:
            with update.writing(self._home, None, lambda: self._say(waiting)):
                return self._write(specs, None if fetches else comparison)
        except OSError as error:
            cause = f"{error.strerror or error} ({error.filename or self._home.path})"
            message = f"cannot write the estate: {cause}; mend that and run `graphy eat` again"
            raise GraphyError("unwritable", message) from None

    def _compare(self) -> Comparison | None:
        """None where this eat has work to do even if no file has changed."""
        request, current = self._request, self._current
        if not current or request.provision or request.force or request.cluster:
            return None
        if any(members.remote_of(each.get("listed_as", "")) for each in current.members.values()):
            return None
        return freshness.compare(current)

    def _as_last_time(self, tenant: Tenant) -> EatResult | None:
        if self._current and tenant == options.remembered(self._home):
            return kept_report.again(self._current, self._seconds())
        return None

    def _specs(self, tenant: Tenant) -> tuple[str, ...]:
        """The paths, patterns and URLs of the members. None for a single repo."""
        faults: list[str] = []
        specs = options.resolve(self._disk, tenant["options"], faults.append).repos
        if self._current and self._current.members and faults and not specs:
            message = f"the repos cannot be listed until this is mended: {faults[0]}"
            raise GraphyError("bad-option", message)
        return specs

    def _write(self, specs: Sequence[str], comparison: Comparison | None) -> EatResult:
        """The caller holds the lock."""
        from graphy.build import clones, update
        from graphy.features.eat import refusals, report

        home, request, current = self._home, self._request, self._current
        # Another eat may have changed the options while this one waited.
        tenant = request.tenant(home, self._disk, generation.current(home, current))
        listed = members.listed(self._disk, specs)
        self._fetch(listed, tenant)
        if request.provision:
            self._provision(specs, listed)
        how = update.How(
            workers=request.jobs,
            cluster=request.cluster,
            progress=self._progress,
            accept=lambda layout: refusals.check(layout, request.packages or ()),
            may_drop=request.force,
            retries=True,
        )
        done = update.update(home, tenant, current, comparison, how)
        clones.tidy(home, list(done.layout.members))
        if current and current is not done.generation:
            current.release()
        generation.clean(done.generation)

        in_force = options.resolve(self._disk, tenant["options"], ignore)
        notes = [*self._problems, *report.lasting_notes(done, in_force, tenant["unconfirmed"])]
        result = report.report(done, in_force, notes, self._seconds())
        if not self._problems and not done.problems and not done.layout.has_our_failures:
            kept_report.keep(done.generation, result)
        return result

    def _fetch(self, listed: Sequence[members.Member], tenant: Tenant) -> None:
        from graphy.build import clones

        remotes = [member for member in listed if member.remote]
        if not remotes:
            return
        confirmed = [member for member in remotes if member.listed_as not in tenant["unconfirmed"]]
        in_settings = options.given_by(self._disk, ignore).get("repos", [])
        as_written = [*in_settings, *self._request.repos_as_written(self._disk)]
        clones.fetch(self._home, confirmed, as_written, self._progress)

    def _provision(self, specs: Sequence[str], listed: Sequence[members.Member]) -> None:
        from graphy.features.eat.provision import provision, provision_each

        def announce(step: str) -> None:
            self._progress(step, 0, 0)

        announce("installing dependencies")
        if specs:
            provision_each(self._disk, listed, self._problems.append, announce)
        else:
            provision(self._disk, self._problems.append, announce)

    def _seconds(self) -> float:
        return time.perf_counter() - self._started
