"""One update of an estate, from taking the writer's lock to landing the new generation."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from graphy.build import freshness, ignores, layouts, options, state, stored_layout
from graphy.build.disk import Disk
from graphy.build.fingerprint import fingerprint
from graphy.build.locating import in_parts
from graphy.build.options import Tenant
from graphy.build.state import Content, Layout, Previous
from graphy.build.tenancy import Tenancy
from graphy.build.work import Progress, Work
from graphy.bulk import in_bulk
from graphy.store import generation, stamps
from graphy.store.generation import Generation
from graphy.store.home import Home, holds_its_name
from graphy_resolvers.binding.layout import PRELUDE, RING, Source

_UNSEALED_FOLDERS = ("members", "receipts", "search")


class How(NamedTuple):
    """The defaults are those of the update that a query makes."""

    workers: int | None = None
    cluster: str | None = None
    progress: Progress = lambda stage, done, total: None
    accept: Callable[[Layout], None] = lambda layout: None
    """May refuse the layout, before anything is landed or remembered."""
    may_drop: bool = False
    """Whether to drop the members that are unlisted or cannot be read."""
    retries: bool = False
    """Whether to try the files that graphy failed on again, though they have not changed."""


class Update(NamedTuple):
    generation: Generation
    layout: Layout
    parsed: frozenset[str]  # the keys of files
    rebound: frozenset[str]
    is_changed: bool
    cached: int
    started_from: str  # the root of the checkout whose estate was copied, if any
    problems: list[str]


class Busy(Exception):
    """Another process is updating the estate."""


@contextmanager
def writing(
    home: Home, patience: float | None, on_wait: Callable[[], None] = lambda: None
) -> Iterator[None]:
    from filelock import FileLock, Timeout

    home.create()
    lock = FileLock(home.lock)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        try:
            lock.acquire(timeout=-1 if patience is None else patience)
        except Timeout:
            raise Busy from None
    try:
        with in_bulk():
            yield
    finally:
        lock.release()


def update(
    home: Home,
    tenant: Tenant | None,
    known: Generation | None,
    comparison: stamps.Comparison | None,
    how: How,
) -> Update:
    """The caller holds the lock. `comparison` is of `known`, and may be from before that."""
    current = generation.current(home, known)
    if not current:  # whatever is there may be a stranger's
        for name in _UNSEALED_FOLDERS:
            shutil.rmtree(home.path / name, ignore_errors=True)
    elif not comparison or current is not known:
        comparison = freshness.compare(current)
    tenant = tenant or options.tenant_of(home, current)
    return _Updater(home, tenant, current, comparison, how).run()


def blob_folders(home: Home) -> tuple[str, str]:
    return f"{home.from_root('shards')}/", f"{home.from_root('derived')}/"


def damaged(disk: Disk, current: Generation) -> list[str]:
    paths = map(current.home.from_root, generation.blobs_of(current.manifest))
    return [path for path in dict.fromkeys(paths) if not holds_its_name(path, disk.digest(path))]


class _Updater:
    def __init__(
        self,
        home: Home,
        tenant: Tenant,
        current: Generation | None,
        comparison: stamps.Comparison | None,
        how: How,
    ) -> None:
        self._home, self._tenant, self._how = home, tenant, how
        self._current, self._comparison = current, comparison
        self._chosen: dict[str, Any] = tenant["options"]
        _, seen = ("", comparison.seen) if comparison else stamps.load(home)
        self._disk = Disk(home.root, seen)
        made_by = fingerprint(self._disk)
        for path in ignores.users_files():
            self._disk.digest(path)
        self._before = self._reusable_layout(made_by)
        self._has_same_options = current is not None and self._chosen == current.manifest["options"]
        self._work = Work(self._disk, how.workers, how.progress, made_by, how.cluster)
        self._rebound: set[str] = set()
        self._previous = (
            Previous(current.manifest, self._before) if current and self._before else None
        )
        self._started_from = ""

    def run(self) -> Update:
        home, work, current = self._home, self._work, self._current
        tenancy = Tenancy(self._disk, home, self._before, self._how.may_drop)
        with closing(work):
            work.connect()
            if not self._previous:
                self._start_from_sibling()
            layout = self._revised()
            if not layout:
                layout = layouts.work_out(self._disk, self._chosen, self._contents, tenancy)
            self._how.accept(layout)
            is_same = self._is_as_before(layout)
            if not current or not is_same:
                current, layout = self._land(layout)
                is_same = self._is_as_before(layout)
            if not self._before:
                self._offer_to_siblings(layout)
        stored_layout.loaded[current] = layout
        options.remember(home, self._tenant)
        tenancy.remember(layout)
        _stamp(self._disk, current)
        produced = work.contents.keys() & layout.records.keys()
        parsed = {key for key in produced if layout.records[key].place.origin != PRELUDE}
        return Update(
            generation=current,
            layout=layout,
            parsed=frozenset(parsed - work.cached),
            rebound=frozenset(self._rebound),
            is_changed=not is_same,
            cached=self._cached(layout, parsed),
            started_from=self._started_from,
            problems=work.problems,
        )

    def _reusable_layout(self, made_by: str) -> Layout | None:
        current = self._current
        if current and current.manifest["fingerprint"] == made_by:
            return None if damaged(self._disk, current) else stored_layout.layout_of(current)
        return None

    def _start_from_sibling(self) -> None:
        from graphy.build import siblings

        work = self._work
        if sibling := siblings.borrow(work.cache, self._home, self._disk, work.fingerprint):
            self._started_from, self._previous = sibling

    def _offer_to_siblings(self, layout: Layout) -> None:
        from graphy.build import siblings

        siblings.remember(self._work.cache, self._home, layout)

    def _cached(self, layout: Layout, produced: set[str]) -> int:
        """How many files of the ring came from the cache, or with a sibling's estate."""
        if not self._started_from:
            return len(self._work.cached)
        ring = {key for key, record in layout.records.items() if record.place.origin == RING}
        return len(ring - produced) + len(self._work.cached)

    def _is_as_before(self, layout: Layout) -> bool:
        return self._has_same_options and layout == self._before

    def _revised(self) -> Layout | None:
        """The quick way, for edits inside known files."""
        before, comparison = self._before, self._comparison
        if not before or not comparison or not self._has_same_options or self._how.may_drop:
            return None
        if self._how.retries and before.has_our_failures:
            return None
        layout = layouts.revise(before, comparison.changed, self._disk, self._contents)
        if layout:  # what was not looked at again must still be watched
            self._disk.seen = comparison.seen | self._disk.seen
        return layout

    def _contents(self, sources: Sequence[Source]) -> Mapping[str, Content]:
        known = {each.key: content for each in sources if (content := self._unchanged(each))}
        self._work.produce([source for source in sources if source.key not in known])
        return {each.key: known.get(each.key) or self._work.contents[each.key] for each in sources}

    def _unchanged(self, source: Source) -> Content | None:
        """What this update or the last made of the file, if it still holds."""
        content = self._work.contents.get(source.key)
        if not content:
            old = self._previous.layout.records.get(source.key) if self._previous else None
            if not old or (self._how.retries and old.content.is_our_failure):
                return None
            content = old.content
        if content.sha256 and content.sha256 == self._disk.digest(source.path):
            return content
        return None

    def _land(self, layout: Layout) -> tuple[Generation, Layout]:
        """A file that cannot be bound is skipped, and whatever led into it is bound again."""
        from graphy.build.rebuild import BindingFailed, Rebuild

        while True:
            rebuild = Rebuild(self._home, self._previous, layout, self._work)
            try:
                manifest = rebuild.run(self._work.fingerprint, self._chosen)
            except BindingFailed as error:
                layout = self._skipping(layout, error.failures)
            else:
                self._rebound = rebuild.rebound - rebuild.adopted
                return generation.land(self._home, manifest), layout

    def _skipping(self, layout: Layout, failures: Mapping[str, str]) -> Layout:
        records = dict(layout.records)
        for key, problem in failures.items():
            content = records[key].content._replace(status=state.SKIPPED, problem=problem)
            records[key] = records[key]._replace(content=content)
            self._work.contents[key] = content
        return layout._replace(records=in_parts(records))


def _stamp(disk: Disk, current: Generation) -> None:
    """Saves all that the generation rests on, its own files too, for the next query to compare."""
    home = current.home
    blobs = set(map(home.from_root, generation.blobs_of(current.manifest)))
    folders = blob_folders(home)
    for path in [path for path in disk.seen if path.startswith(folders) and path not in blobs]:
        del disk.seen[path]
    for path in blobs:
        _, digest = disk.seen.get(path, (stamps.MISSING, ""))
        if not holds_its_name(path, digest):  # new, or found damaged and written again since
            disk.digest(path)
    disk.digest(home.from_root("tenant.json"))
    # Most of what was written too lately to trust has settled by now.
    racy = {
        path: (stamp, digest) for path, (stamp, digest) in disk.seen.items() if stamp == stamps.RACY
    }
    _, touched = stamps.compare(home, racy)
    stamps.save(home, current.name, disk.seen | touched)
