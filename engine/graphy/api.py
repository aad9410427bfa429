"""The Python API. Each method is one verb, and loads only what that verb needs."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphy.build import freshness
from graphy.errors import GraphyError
from graphy.escaping import printable
from graphy.store import finding, generation

if TYPE_CHECKING:
    from graphy.features.check.results import CheckResult
    from graphy.features.draw.results import DrawResult, ShowcaseResult
    from graphy.features.eat.results import EatResult
    from graphy.features.explore.explore import Explorer
    from graphy.features.explore.results import ExploreResult
    from graphy.features.export.results import ExportResult
    from graphy.features.health.results import HealthResult
    from graphy.features.history.results import BloodhoundResult, HistoryResult
    from graphy.features.impact.results import ObserveResult, TestsResult
    from graphy.features.lookup.results import ExplainResult, HuntResult
    from graphy.features.memory.results import HitLine, NoteResult
    from graphy.features.walks.results import ReachResult, TraversalsResult, WalkResult
    from graphy.query.results import Result
    from graphy.query.table import SqlResult
    from graphy.store.generation import Generation
    from graphy.store.sentinel import Sentinel

DEFAULT_LIMIT = 30
DEFAULT_TOKENS = 2000
StrPath = str | os.PathLike[str]


def _say(message: str) -> None:
    print(printable([f"graphy: {message}"]), end="", file=sys.stderr, flush=True)


def _several(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def eat(
    path: StrPath = ".",
    *,
    repos: Sequence[StrPath] | None = None,
    force: bool = False,
    cluster: str | None = None,
    packages: Sequence[str] | None = None,
    site_packages: StrPath | Sequence[StrPath] | None = None,
    ring: str | None = None,
    provision: bool = False,
    reset: bool = False,
    jobs: int | None = None,
    tenant_id: str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> EatResult:
    """Builds or updates the estate of the repo at `path`. An option left out keeps its remembered value.

    With `repos` (paths, patterns and git URLs), `path` is the folder of one tenant that covers them all.
    """
    from graphy.features.eat.eat import eat

    result = eat(
        path,
        packages=packages and _several(packages),
        site_packages=[site_packages]
        if isinstance(site_packages, str | os.PathLike)
        else site_packages,
        ring=ring,
        provision=provision,
        reset=reset,
        jobs=jobs,
        tenant_id=tenant_id,
        repos=[repos] if isinstance(repos, str | os.PathLike) else repos,
        force=force,
        cluster=cluster,
        progress=progress or (lambda stage, done, total: None),
        say=_say,
    )
    return _with_history(result)


def _with_history(result: EatResult) -> EatResult:
    """The code's graph has landed, so a history that cannot be read is only a note."""
    from dataclasses import replace

    from graphy.features.history import shard

    place = finding.home_of(Path(result.root))
    try:
        if shard.outgrown(place) and (landed := generation.current(place)):
            shard.current(landed, with_links=False)
    except GraphyError as error:
        return replace(result, problems=[*result.problems, error.message])
    return result


def open(path: StrPath = ".", *, on_stale: str = "refresh", tenant_id: str | None = None) -> Estate:
    """The estate at or above `path`."""
    return Estate(path, on_stale=on_stale, tenant_id=tenant_id)


def open_export(location: StrPath) -> Export:
    """What `Estate.export` published, in a folder or at `s3://BUCKET/PREFIX`."""
    return Export(location)


class Export:
    """Each query reads the export as it is then."""

    def __init__(self, location: StrPath) -> None:
        self.location = os.fspath(location)

    def sql(self, query: str) -> SqlResult:
        """One read-only SELECT."""
        from graphy.features.export.query import sql

        return sql(self.location, query)


def bloodhound(
    term: str,
    other: str | None = None,
    *,
    window: int = 10,
    limit: int = DEFAULT_LIMIT,
    path: StrPath = ".",
) -> BloodhoundResult:
    """Where two terms meet in the archive of conversations, within `window` lines. It needs no estate."""
    from graphy.features.history.history import bloodhound

    return bloodhound(str(_root(path)), term, other, window, limit)


def note(
    action: str = "list",
    text: str = "",
    *,
    id: str = "",
    symbol: str = "",
    tags: Sequence[str] = (),
    field: str = "",
    everywhere: bool = False,
    limit: int = DEFAULT_LIMIT,
    path: StrPath = ".",
) -> NoteResult:
    """One action on the user's notes, for the repo at or above `path`."""
    from graphy.features.memory.note import Request, note

    estate = Estate(root) if finding.nearest(root := _root(path)) else None
    symbol = estate._symbol(symbol) if estate and symbol else symbol
    return note(
        root,
        estate._view if estate else None,
        Request(action, text, id, symbol, _several(tags), field, everywhere, limit),
    )


def _root(path: StrPath) -> Path:
    try:
        return finding.find(path).root
    except GraphyError as error:
        if error.code != "no-estate":
            raise
    from graphy.features.memory.folders import root_of

    return Path(root_of(os.fspath(path)))


class Estate:
    """Every answer first checks the code, and by default updates the estate if the code has changed."""

    def __init__(
        self, path: StrPath = ".", *, on_stale: str = "refresh", tenant_id: str | None = None
    ) -> None:
        if on_stale not in freshness.ON_STALE:
            raise GraphyError(
                "bad-option", f"on_stale must be one of {', '.join(freshness.ON_STALE)}"
            )
        self._home = finding.find(path)
        self._on_stale = on_stale
        self._generation: Generation | None = None
        self._sentinel: Sentinel | None = None
        self._explorer: Explorer | None = None
        self._guard = threading.Lock()
        if tenant_id is not None:
            self._check_tenant(tenant_id)

    @property
    def root(self) -> Path:
        return self._home.root

    def eat(self) -> EatResult:
        """Updates the estate now, with its remembered options."""
        return eat(self.root)

    def sql(self, query: str) -> SqlResult:
        """One read-only SELECT."""
        from graphy.features.sql.sql import sql

        return sql(self._view(), query)

    def export(self, location: StrPath) -> ExportResult:
        """Publishes the estate as Parquet, in a folder or at `s3://BUCKET/PREFIX`. Only what changed is sent."""
        from graphy.features.export.publish import publish

        return publish(self._view(), os.fspath(location))

    def explore(
        self,
        query: str = "",
        *,
        tokens: int = DEFAULT_TOKENS,
        level: str | None = None,
        focus: str | None = None,
        pin: Sequence[str] = (),
        have: Sequence[str] = (),
        why: bool = False,
        semantic: bool = False,
        tokenizer: str = "o200k_base",
        format: str = "text",
    ) -> ExploreResult:
        """The most useful view of the code whose `text`, in this format, fits the tokens."""
        from graphy.features.explore.explore import Explorer, Question

        view = self._view()
        self._explorer = self._explorer or Explorer(self._home, _say)
        pins = [self._symbol(symbol) for symbol in _several(pin)]
        focus = self._symbol(focus) if focus else None
        question = Question(
            query, tokens, level, focus, pins, _several(have), why, semantic, tokenizer, format
        )
        return self._explorer.explore(view, question)

    def hunt(self, text: str, *, limit: int = DEFAULT_LIMIT) -> HuntResult:
        """The definitions whose name is, or holds, this text."""
        from graphy.features.lookup.hunt import hunt

        return hunt(self._view(), text, limit)

    def explain(self, symbol: str, *, limit: int = DEFAULT_LIMIT) -> ExplainResult:
        """A symbol's signature, doc, source and nearest neighbours."""
        from graphy.features.lookup.explain import explain

        return explain(self._view(), self._symbol(symbol), limit)

    def blast(
        self,
        *symbols: str,
        diff: str | None = None,
        depth: int | None = None,
        limit: int = DEFAULT_LIMIT,
    ) -> ReachResult:
        """What depends on these symbols, and on what has changed since the git revision `diff`, nearest first."""
        from graphy.features.impact.start import seeds_of
        from graphy.features.walks.reach import blast

        view = self._view()
        return blast(view, seeds_of(view, [*map(self._symbol, symbols)], diff), diff, depth, limit)

    def tests(
        self,
        *symbols: str,
        diff: str | None = None,
        tier: str = "possible",
        depth: int | None = None,
        limit: int = DEFAULT_LIMIT,
    ) -> TestsResult:
        """`blast --tests`: the tests that could notice such a change, down to this tier of evidence."""
        from graphy.features.impact.start import seeds_of
        from graphy.features.impact.tests import tests

        view = self._view()
        return tests(
            view, seeds_of(view, [*map(self._symbol, symbols)], diff), diff, depth, tier, limit
        )

    def observe(
        self, path: StrPath = ".coverage", *, forget: bool = False, limit: int = DEFAULT_LIMIT
    ) -> ObserveResult:
        """Keeps which functions each test ran, from a data file of coverage.py; or forgets all that was kept."""
        from graphy.features.impact.observe import observe

        return observe(self._view(), None if forget else Path(path), limit)

    def descend(
        self, symbol: str, *, depth: int | None = None, limit: int = DEFAULT_LIMIT
    ) -> ReachResult:
        """What this symbol depends on, nearest first."""
        from graphy.features.walks.reach import descend

        return descend(self._view(), self._symbol(symbol), depth, limit)

    def walk(self, seed: str, target: str, *, depth: int | None = None) -> WalkResult:
        """The shortest directed chain from seed to target. It has no rows if there is none."""
        from graphy.features.walks.walk import walk

        return walk(self._view(), self._symbol(seed), self._symbol(target), depth)

    def history(
        self,
        term: str | None = None,
        other: str | None = None,
        *,
        symbol: str | None = None,
        window: int = 10,
        remint: bool = False,
        limit: int = DEFAULT_LIMIT,
    ) -> HistoryResult:
        """The commits and exchanges about a symbol, or with these terms, oldest first."""
        from graphy.features.history.history import history

        return history(
            self._view(), symbol and self._symbol(symbol), term, other, window, remint, limit
        )

    def lightning(
        self,
        pattern: str,
        *,
        fixed: bool = False,
        ignore_case: bool = False,
        within: str = "all",
        limit: int = DEFAULT_LIMIT,
    ) -> Result[HitLine]:
        """The lines of the code and of the archive that match, each with what holds it."""
        from graphy.features.memory.lightning import lightning

        return lightning(self._view(), pattern, fixed, ignore_case, within, limit)

    def draw(
        self, symbol: str | None = None, *, radius: int | None = None, format: str = "text"
    ) -> DrawResult:
        """The pillars, a package's modules or a symbol's neighbourhood, as text, mermaid, dot or svg."""
        from graphy.features.draw.draw import draw

        return draw(self._view(), symbol and self._symbol(symbol), radius, format)

    def showcase(self) -> ShowcaseResult:
        """Writes one page in which to explore the estate, offline."""
        from graphy.features.draw.showcase import showcase

        return showcase(self._view())

    def traversals(self, *, replay: bool = False, limit: int = DEFAULT_LIMIT) -> TraversalsResult:
        """The kept walks. A replay names each of their hops that no longer holds."""
        from graphy.features.walks.traversals import traversals

        return traversals(self._view(), replay, limit)

    def watch(self) -> None:
        """Keeps the estate current until it is interrupted."""
        from graphy.features.eat.watch import watch

        watch(self._home, _say)

    def check(
        self, *, update: bool = False, update_baseline: bool = False, limit: int = DEFAULT_LIMIT
    ) -> CheckResult:
        """Whether the estate is whole and matches the code, and the rules hold. It writes only what it is told to."""
        from graphy.features.check import settings
        from graphy.features.check.check import check

        rules = settings.read(self.root)
        if update or update_baseline:  # what is committed must describe the code, not an old estate
            freshness.view(self._home, "refresh", None, _say)
        return check(finding.home_of(self.root), rules, update, update_baseline, limit)

    def health(self, *kinds: str, limit: int = DEFAULT_LIMIT) -> HealthResult:
        """Import cycles, dead code, hubs, oversized modules, clones and dependency gaps; `limit` of each."""
        from graphy.features.health.health import health

        return health(self._view(), kinds, limit)

    def _view(self) -> freshness.View:
        with self._guard:
            if (
                self._generation and not self._sentinel
            ):  # only a process that asks twice gains from one
                from graphy.store.sentinel import Sentinel

                self._sentinel = Sentinel()
            view = freshness.view(
                self._home, self._on_stale, self._generation, _say, self._sentinel
            )
            if view.generation.home.path != self._home.path:
                self._home, self._explorer = view.generation.home, None
            self._generation = view.generation
        return view

    def _symbol(self, symbol: str) -> str:
        """A file may be given as the shell completes it: absolute, or relative to the working directory."""
        file, colon, rest = symbol.partition(":") if symbol[1:2] != ":" else (symbol, "", "")
        if "." in file and os.path.isfile(file):
            path, current = Path(file).resolve(), generation.current(self._home, self._generation)
            for prefix, root in sorted(
                current.repos.items() if current else [("", self.root)],
                key=lambda e: e[1],
                reverse=True,
            ):
                if path.is_relative_to(root):
                    return f"{prefix}{path.relative_to(root).as_posix()}{colon}{rest}"
        return symbol

    def _path_of(self, file: str) -> Path:
        return self._generation.path_of(file) if self._generation else self.root / file

    def _check_tenant(self, tenant_id: str) -> None:
        from graphy.build.options import remembered

        actual = (remembered(self._home) or {}).get("id") or self.root.name
        if tenant_id != actual:
            message = (
                f"this estate's tenant is {actual}, not {tenant_id}; correct or drop --tenant-id"
            )
            raise GraphyError("wrong-tenant", message)
