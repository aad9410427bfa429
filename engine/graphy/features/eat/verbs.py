"""The verbs `eat`, `watch` and `cache`."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from graphy.errors import GraphyError
from graphy.features.eat import text
from graphy.query.estate import OpenEstate, StrPath
from graphy.query.flags import Where
from graphy.query.output import print_lines, say
from graphy.query.parameters import Argument, Option, OptionsOf, as_sequence
from graphy.query.verbs import Job, Verb
from graphy.store import finding
from graphy.store.home import FOLDER

if TYPE_CHECKING:
    from graphy.features.eat.results import CacheRow, EatResult
    from graphy.query.results import Result


def eat(
    path: StrPath = ".",
    *,
    repos: Sequence[StrPath] | None = None,
    packages: Annotated[
        Sequence[str] | None,
        Option("Read only this package; repeatable.", "NAME", flags=("--package",)),
    ] = None,
    site_packages: Annotated[
        StrPath | Sequence[StrPath] | None,
        Option("Where dependencies are installed; repeatable.", "DIR"),
    ] = None,
    ring: Annotated[
        str | None, Option("Which dependencies to read (all).", choices=("none", "direct", "all"))
    ] = None,
    provision: Annotated[
        bool,
        Option(
            "Install the declared dependencies under .graphy/ first.",
            flags=("--provision/--no-provision",),
        ),
    ] = False,
    reset: Annotated[bool, Option("Forget the options remembered from earlier eats.")] = False,
    force: Annotated[
        bool, Option("Drop the shards of repos that are no longer listed, or cannot be read.")
    ] = False,
    cluster: Annotated[
        str | None,
        Option("Work on this Dask scheduler's cluster. Needs the extra [cluster].", "ADDRESS"),
    ] = None,
    jobs: Annotated[
        int | None,
        Option("Worker processes (one a core, up to 8).", "N", flags=("--jobs", "-j"), minimum=1),
    ] = None,
    tenant_id: str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> EatResult:
    """Builds or updates the estate of the repo at `path`. An option left out keeps its last value.

    With `repos` (paths, patterns and git URLs), `path` is the folder of one tenant for them all.
    """
    from graphy.features.eat.eat import eat

    result = eat(
        path,
        repos=_as_paths(repos),
        packages=packages and as_sequence(packages),
        site_packages=_as_paths(site_packages),
        ring=ring,
        provision=provision,
        reset=reset,
        force=force,
        cluster=cluster,
        jobs=jobs,
        tenant_id=tenant_id,
        progress=progress or (lambda stage, done, total: None),
        say=say,
    )
    return _with_history(result)


def _as_paths(given: StrPath | Sequence[StrPath] | None) -> Sequence[StrPath] | None:
    return [given] if isinstance(given, str | os.PathLike) else given


def _with_history(result: EatResult) -> EatResult:
    """The code's graph has landed, so a history that cannot be read is only a note."""
    from dataclasses import replace

    from graphy.features.history import shard
    from graphy.store import generation

    home = finding.home_of(Path(result.root))
    try:
        if (landed := generation.current(home)) and shard.outgrown(landed):
            shard.current(landed, with_links=False)
    except GraphyError as error:
        return replace(result, problems=[*result.problems, error.message])
    return result


def _eat_command(
    where: Where,
    *paths: Annotated[str, Argument("[REPO]...")],
    **options: Annotated[Any, OptionsOf(eat)],
) -> EatResult:
    from graphy.features.eat.progress import progress_bar

    named = str(finding.find(where.path).root) if where.tenant else where.repo
    if _are_members(paths, named or ".", options["force"]):
        folder = named or "."
        options["repos"] = paths
    else:
        folder = _one_repo(paths, named)
    gc.disable()  # the process ends with this eat, so all that it leaves need never be searched
    was_eaten = os.path.exists(os.path.join(folder, FOLDER))
    with progress_bar(is_slow=options["provision"], may_be_idle=was_eaten) as progress:
        return eat(folder, tenant_id=where.tenant_id, progress=progress, **options)


def _are_members(paths: Sequence[str], folder: str, force: bool) -> bool:
    """Whether the paths list the repos of a tenant in that folder, and not one repo to eat."""
    from graphy.build import members

    resolved = {Path(path).resolve() for path in paths}
    if len(resolved) > 1 or any(map(members.is_no_path, paths)):
        return True
    if not force:
        return False
    # In a tenant, `graphy eat MEMBER --force` drops all members but that one.
    home = finding.home_of(Path(folder).resolve())
    return bool(resolved & (home.members() - {home.root}))


def _one_repo(paths: Sequence[str], named: str | None) -> str:
    if named and paths and Path(named).resolve() != Path(paths[0]).resolve():
        raise GraphyError(
            "usage", "name the repo once: as an argument, with --repo, or with --tenant"
        )
    if named:
        return named
    if paths:
        return paths[0]
    around = finding.nearest(Path.cwd())
    return str(around.root) if around else "."


EAT = Verb(
    job=Job.BUILD,
    help=(
        "Build or update the estate of a repo, or of several.\n\n"
        "Several paths, a pattern or a git URL (URL#REF) make one estate in the working directory."
    ),
    examples=("graphy eat .",),
    run=_eat_command,
    text=text.eat,
    exit_code=lambda result: 1 if result.stale else 0,
)


def watch(estate: OpenEstate) -> None:
    """Keeps the estate current until it is interrupted."""
    from graphy.features.eat.watch import watch

    watch(estate.home, say)


def _watch_command(where: Where) -> int:
    path = where.repo or where.tenant or "."
    if not where.tenant and not finding.nearest(Path(path).resolve()):
        print_lines(text.eat(eat(path, tenant_id=where.tenant_id)))
    with suppress(KeyboardInterrupt):
        watch(OpenEstate(path, tenant_id=where.tenant_id))
    return 0


WATCH = Verb(
    job=Job.BUILD,
    help="Keep the estate current while the code is edited.",
    examples=("graphy watch",),
    run=_watch_command,
    methods=(watch,),
)


def _cache(
    prune: Annotated[bool, Option("Drop what was used longest ago, down to --keep.")] = False,
    keep: Annotated[int, Option("How much --prune keeps (0).", "MB", minimum=0)] = 0,
) -> Result[CacheRow]:
    from graphy.features.eat.cache import cache

    return cache(keep if prune else None)


CACHE = Verb(
    job=Job.BUILD,
    help="Show or prune the per-user cache of dependencies.",
    examples=("graphy cache --prune --keep 200",),
    run=_cache,
    text=text.cache,
)
