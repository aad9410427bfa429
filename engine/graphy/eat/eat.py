"""The verb `eat`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphy.eat import environment, freshness, options
from graphy.eat.disk import Disk
from graphy.eat.options import RINGS, resolve
from graphy.errors import GraphyError
from graphy.store import generation
from graphy.store.generation import Generation
from graphy.store.home import Home, note, recall
from graphy.verbs.results import EatResult
from graphy_resolvers.layout import OWN

if TYPE_CHECKING:
    from graphy.eat.state import Layout
    from graphy.eat.work import Progress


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
    progress: Progress,
    say: Callable[[str], None],
) -> EatResult:
    started = time.perf_counter()
    home = Home(Path(path).resolve())
    if not home.root.is_dir():
        raise GraphyError("no-such-path", f"{path} is not a folder; give the root of a repo")
    disk = Disk(home.root, {})
    given = _given(disk, packages, site_packages, ring, jobs)

    def tenant_for(current: Generation | None) -> dict[str, Any]:
        tenant = options.tenant_of(home, current)
        chosen = ({} if reset else tenant["options"]) | given
        chosen["active"] = environment.active(disk, chosen.get("active", []))
        chosen["variables"] = environment.variables(chosen.get("variables", []))
        return {"id": tenant_id or tenant["id"], "options": chosen}

    current = generation.current(home)
    comparison = freshness.compare(current) if current and not provision else None
    is_untouched = comparison and not comparison.changed and tenant_for(current) == options.remembered(home)
    if current and is_untouched and (result := _as_reported(current, started)):
        return result

    from graphy.eat import update
    from graphy.eat.report import report

    problems: list[str] = []
    try:
        with update.writing(home, None, lambda: say("waiting for another eat of this repo to finish")):
            tenant = tenant_for(generation.current(home, current))
            if provision:
                progress("installing dependencies", 0, 0)
                _provision(disk, problems.append)
            done = update.update(
                home,
                tenant,
                jobs,
                progress,
                lambda layout: _check_packages(layout, packages or ()),
                current,
                comparison,
            )
            if current and current is not done.generation:
                current.release()
            generation.clean(done.generation)
            in_force = resolve(disk, tenant["options"], lambda problem: None)  # the build has reported any
            lasting = [f"the repo has no package {name}" for name in _absent(done.layout, in_force.packages)]
            result = report(done, in_force, [*problems, *lasting], time.perf_counter() - started)
            if not problems and not done.problems:
                note(home.report, (done.generation.name, vars(result)))
    except OSError as error:
        cause = f"{error.strerror or error} ({error.filename or home.path})"
        raise GraphyError(
            "unwritable", f"cannot write the estate: {cause}; mend that and run `graphy eat` again"
        ) from None
    return result


def _as_reported(current: Generation, started: float) -> EatResult | None:
    """The last eat's report, if it was about this generation and left nothing to clean up."""
    home = current.home
    name, fields = recall(home.report) or ("", {})
    if name != current.name or len(os.listdir(home.path / "generations")) > 1:
        return None
    nothing = {"changed": False, "parsed": frozenset(), "rebound": frozenset(), "cached": 0}
    return EatResult(**fields | nothing | {"root": str(home.root), "seconds": time.perf_counter() - started})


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
        name: value if isinstance(value, str) else list(value) for name, value in given.items() if value is not None
    }


def _provision(disk: Disk, report_problem: Callable[[str], None]) -> None:
    from graphy.eat import provision, provision_npm
    from graphy.eat.discovery import discover

    tree = discover(disk, set(), lambda problem: None)
    if "python" in tree.sources:
        provision.provision(disk, tree.manifests.get("python", []), report_problem)
    if "typescript" in tree.sources and "typescript" in tree.manifests:
        provision_npm.provision(disk, tree.manifests["typescript"], report_problem)


def _check_packages(layout: Layout, packages: Sequence[str]) -> None:
    if absent := _absent(layout, packages):
        raise GraphyError(
            "no-such-package", f"the repo has no package {absent[0]}; `graphy eat --reset` reads them all"
        )


def _absent(layout: Layout, packages: Sequence[str]) -> list[str]:
    places = [record.place for record in layout.records.values() if record.place.origin == OWN] if packages else []

    def is_there(name: str) -> bool:
        prefix = name.replace("/", ".").strip(".") + "."
        return any(f"{place.dotted}.".startswith(prefix) or place.corpus.endswith(f"+{name}") for place in places)

    return [name for name in packages if not is_there(name)]
