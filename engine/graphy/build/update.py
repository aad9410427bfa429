"""One update of an estate, from taking the writer's lock to landing the new generation."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from graphy.build import freshness, ignores, options, state
from graphy.build.disk import Disk
from graphy.build.fingerprint import fingerprint
from graphy.build.locating import in_parts
from graphy.build.state import Content, Layout
from graphy.build.survey import revise, survey
from graphy.build.tenancy import Tenancy
from graphy.build.work import Progress, Work
from graphy.bulk import in_bulk
from graphy.store import generation, stamps
from graphy.store.generation import Generation
from graphy.store.home import Home, holds_its_name
from graphy_resolvers.binding.layout import PRELUDE, Source

_UNSEALED_FOLDERS = ("members", "receipts", "search")
_layouts: WeakKeyDictionary[Generation, Layout] = (
    WeakKeyDictionary()
)  # a long-lived process need not load them again


class Update(NamedTuple):
    generation: Generation
    layout: Layout
    parsed: frozenset[str]  # the keys of files
    rebound: frozenset[str]
    is_changed: bool
    cached: int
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


def is_blob(home: Home, path: str) -> bool:
    return path.startswith((f"{home.from_root('shards')}/", f"{home.from_root('derived')}/"))


def damaged(disk: Disk, current: Generation) -> list[str]:
    paths = map(current.home.from_root, generation.blobs_of(current.manifest))
    return [path for path in dict.fromkeys(paths) if not holds_its_name(path, disk.digest(path))]


def update(
    home: Home,
    tenant: dict[str, Any] | None = None,
    workers: int | None = None,
    progress: Progress = lambda stage, done, total: None,
    accept: Callable[[Layout], None] = lambda layout: None,
    known: Generation | None = None,
    comparison: stamps.Comparison | None = None,
    may_drop: bool = False,
    cluster: str | None = None,
    retries: bool = False,
) -> Update:
    """The caller holds the lock. `accept` may refuse the layout before anything is landed or remembered.

    With `retries`, the files that graphy failed on are tried again though they have not changed.
    """
    current = generation.current(home, known)
    if not current:  # whatever is there may be a stranger's
        for name in _UNSEALED_FOLDERS:
            shutil.rmtree(home.path / name, ignore_errors=True)
    if current and not (comparison and current is known):
        comparison = freshness.compare(current)
    seen = comparison.seen if comparison else stamps.load(home)[1]
    tenant = tenant or options.tenant_of(home, current)
    disk = Disk(home.root, seen)
    made_by = fingerprint(disk)
    for path in ignores.users_files():
        disk.digest(path)
    is_usable = (
        current and current.manifest["fingerprint"] == made_by and not damaged(disk, current)
    )
    before = layout_of(current) if current and is_usable else None
    work = Work(disk, workers, progress, made_by, cluster)
    tenancy = Tenancy(disk, home, before, may_drop)

    def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
        known = {}
        for key, path, _ in sources:
            content = work.contents.get(key) or (
                old.content if before and (old := before.records.get(key)) else None
            )
            if content and content.is_our_failure and retries and key not in work.contents:
                continue
            if content and content.sha256 and content.sha256 == disk.digest(path):
                known[key] = content
        work.produce([source for source in sources if source.key not in known])
        return {key: known.get(key) or work.contents[key] for key, _, _ in sources}

    try:
        work.connect()
        layout = None
        has_same_options = current is not None and tenant["options"] == current.manifest["options"]
        if (
            before
            and comparison
            and not (
                retries and any(each.content.is_our_failure for each in before.records.values())
            )
            and has_same_options
            and not may_drop
            and (layout := revise(before, comparison.changed, disk, contents))
        ):
            disk.seen = seen | disk.seen
        layout = layout or survey(disk, tenant["options"], contents, tenancy)
        accept(layout)
        rebound: set[str] = set()
        is_same = has_same_options and layout == before
        if not current or not is_same:
            current, layout, rebound = _land(home, current, before, layout, work, tenant["options"])
            is_same = has_same_options and layout == before
    finally:
        work.close()
    _layouts[current] = layout
    options.remember(home, tenant)
    tenancy.remember(layout)
    _stamp(disk, current)
    parsed = frozenset(
        key
        for key in work.contents
        if key in layout.records and layout.records[key].place.origin != PRELUDE
    )
    return Update(
        current,
        layout,
        parsed - work.cached,
        frozenset(rebound),
        not is_same,
        len(work.cached),
        work.problems,
    )


def layout_of(current: Generation) -> Layout:
    if current not in _layouts:
        _layouts[current] = state.load(
            (current.home.path / current.manifest["blobs"]["layout"]).read_bytes()
        )
    return _layouts[current]


def _land(
    home: Home,
    current: Generation | None,
    before: Layout | None,
    layout: Layout,
    work: Work,
    chosen: dict[str, Any],
) -> tuple[Generation, Layout, set[str]]:
    from graphy.build.rebuild import BindingFailed, Previous, Rebuild

    previous = Previous(current.manifest, before) if current and before else None
    while True:
        rebuild = Rebuild(home, previous, layout, work)
        try:
            return (
                generation.land(home, rebuild.run(work.fingerprint, chosen)),
                layout,
                rebuild.rebound - rebuild.adopted,
            )
        except (
            BindingFailed
        ) as error:  # these files are skipped, and whatever led into them is bound again
            records = dict(layout.records)
            for key, problem in error.failures.items():
                content = records[key].content._replace(status=state.SKIPPED, problem=problem)
                records[key], work.contents[key] = records[key]._replace(content=content), content
            layout = layout._replace(records=in_parts(records))


def _stamp(disk: Disk, current: Generation) -> None:
    blobs = set(map(current.home.from_root, generation.blobs_of(current.manifest)))
    for path in [path for path in disk.seen if is_blob(current.home, path) and path not in blobs]:
        del disk.seen[path]
    # A file that was found damaged has been written again since.
    sound = {path for path in blobs & disk.seen.keys() if holds_its_name(path, disk.seen[path][1])}
    for path in (*(blobs - sound), current.home.from_root("tenant.json")):
        disk.digest(path)
    # Most of what was written too lately to trust has settled by now.
    _, touched = stamps.compare(
        current.home, {path: mark for path, mark in disk.seen.items() if mark[0] == stamps.RACY}
    )
    stamps.save(current.home, current.name, disk.seen | touched)
