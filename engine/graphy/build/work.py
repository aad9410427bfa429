"""Spreads producing and binding over workers, or does them here when starting workers would cost more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from graphy.build import tasks
from graphy.build.disk import Disk
from graphy.build.state import OUR_FAILURE, Blobs, Content, Library
from graphy.errors import GraphyError
from graphy_producers.syntax.text import too_large
from graphy_resolvers.binding.layout import PRELUDE, RING, Source

if TYPE_CHECKING:
    from graphy.build.cache import Cache
    from graphy.build.cluster import Cluster
    from graphy.build.pool import Pool

Progress = Callable[[str, int, int], None]  # the stage, how many files are done, of how many
_BATCH_BYTES = 200_000
_BYTES_WORTH_WORKERS = 400_000
_WORKER_DIED = f"{OUR_FAILURE} to read it (its worker process died or hung)"

_Batch = list[tuple[Source, bytes, str]]  # with each file's content and its SHA-256
# Reading a prelude is a third of a small build, so a process does it once. By fingerprint and path.
_preludes: dict[tuple[str, str], tasks.Produced] = {}


class Work:
    def __init__(
        self,
        disk: Disk,
        workers: int | None,
        progress: Progress,
        fingerprint: str,
        cluster: str | None,
    ) -> None:
        self.contents: dict[str, Content] = {}  # of the files that this build produced
        self.blobs: dict[str, Blobs] = {}
        self.cached: set[str] = set()  # those of them that the cache supplied
        self.fingerprint = fingerprint
        self._disk = disk
        self._workers = workers
        self._progress = progress
        self._cluster = cluster
        self._asked = 0

    @cached_property
    def _pool(self) -> Pool | Cluster:
        if self._cluster is not None:
            from graphy.build.cluster import Cluster

            return Cluster(self._cluster, self.fingerprint)
        from graphy.build.pool import Pool, default_workers

        return Pool(self._workers or default_workers())

    @cached_property
    def cache(self) -> Cache:
        from graphy.build.cache import Cache

        return Cache(self.fingerprint)

    @property
    def problems(self) -> list[str]:
        return [self.cache.problem] if "cache" in vars(self) and self.cache.problem else []

    def connect(self) -> None:
        """A wrong address is an error even where there is nothing to do."""
        if self._cluster is not None:
            _ = self._pool

    def close(self) -> None:
        if "cache" in vars(self):
            self.cache.close()
        if "_pool" in vars(self):
            self._pool.close()
            del self._pool

    def produce(self, sources: Sequence[Source]) -> None:
        self._asked += len(sources)
        batches = self._batches(sources)
        first: list[_Batch] = []
        while len(first) * _BATCH_BYTES <= _BYTES_WORTH_WORKERS and (batch := next(batches, None)):
            first.append(batch)
        if self._is_small(sum(len(data) for batch in first for _, data, _ in batch)):
            for batch in (*first, *batches):
                self._keep(batch, tasks.Runner().run(*_produce_task(batch)))
            return
        failed: list[_Batch] = []
        for batch, produced in self._pool.run(
            (b, _produce_task(b)) for group in (first, batches) for b in group
        ):
            if produced is None:
                failed += [[file] for file in batch]
            else:
                self._keep(batch, produced)
        if failed and [result for _, result in self._pool.run([(None, _produce_task([]))])] == [
            None
        ]:
            raise _workers_fail()
        for batch, produced in self._pool.run((batch, _produce_task(batch)) for batch in failed):
            self._keep(batch, produced or [tasks.skipped(_WORKER_DIED)])

    def bind(
        self, build: tasks.Build, library: Library, keys: Mapping[str, list[str]], size: int
    ) -> Iterator[tuple[str, tasks.Bound]]:
        """Binds each part's files. `size` is their bytes in all."""
        work = [(part, ("bind", build, files)) for part, files in keys.items()]
        runner = tasks.Runner(library)
        is_small = self._is_small(
            size // 4
        )  # binding costs less than producing, and a worker must first load the layout
        results = (
            ((part, runner.run(*task)) for part, task in work) if is_small else self._pool.run(work)
        )
        done, total = 0, sum(map(len, keys.values()))
        for part, bound in results:
            if bound is None:
                raise _workers_fail()
            done += len(keys[part])
            self._progress("binding", done, total)
            yield part, bound

    def adopt(self, key: str, sha256: str, size: int, produced: tasks.Produced) -> None:
        status, problem, imports, declares, blobs = produced
        self.contents[key] = Content(sha256, size, status, problem, imports, declares)
        if blobs:
            summary, positions = blobs
            self.blobs[key] = (summary, positions)
        self._progress("reading", len(self.contents), self._asked)

    def _is_small(self, size: int) -> bool:
        if self._cluster is not None:
            return size == 0
        if self._workers:
            return self._workers == 1 or size == 0
        return size < (_BATCH_BYTES // 4 if "_pool" in vars(self) else _BYTES_WORTH_WORKERS)

    def _batches(self, sources: Iterable[Source]) -> Iterator[_Batch]:
        batch: _Batch = []
        filled = 0
        for source in sources:
            try:
                source.place.file.encode()
                data, size, sha256 = self._disk.read(source.path)
            except UnicodeEncodeError:
                self.adopt(
                    source.key,
                    self._disk.digest(source.path),
                    0,
                    tasks.skipped("its name is not valid UTF-8"),
                )
                continue
            except OSError as error:
                self.adopt(source.key, "", 0, tasks.skipped(f"cannot be read: {error.strerror}"))
                continue
            if data is None:
                self.adopt(source.key, sha256, 0, tasks.skipped(too_large(size)))
                continue
            if source.place.origin == RING and (
                produced := self.cache.get("facts", source.place.file, sha256)
            ):
                self.cached.add(source.key)
                self.adopt(source.key, sha256, size, produced)
                continue
            if source.place.origin == PRELUDE and (
                produced := _preludes.get((self.fingerprint, source.path))
            ):
                self.adopt(source.key, sha256, size, produced)
                continue
            batch.append((source, data, sha256))
            if (filled := filled + size) >= _BATCH_BYTES:
                yield batch
                batch, filled = [], 0
        if batch:
            yield batch

    def _keep(self, batch: _Batch, produced: Sequence[tasks.Produced]) -> None:
        for (source, data, sha256), each in zip(batch, produced, strict=True):
            self.adopt(source.key, sha256, len(data), each)
            if source.place.origin == RING and source.key in self.blobs:
                self.cache.put(each, "facts", source.place.file, sha256)
            if source.place.origin == PRELUDE and source.key in self.blobs:
                _preludes[self.fingerprint, source.path] = each


def _produce_task(batch: _Batch) -> tuple[str, list[tuple[str, str, bytes]]]:
    return "produce", [
        (source.place.language, source.place.file, data) for source, data, _ in batch
    ]


def _workers_fail() -> GraphyError:
    return GraphyError(
        "worker-died",
        "worker processes keep dying, perhaps for lack of memory; try `graphy eat --jobs 1`",
    )
