"""Spreads producing and binding over workers, or does them here if workers would cost more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from graphy.build import languages, tasks
from graphy.build.disk import Disk
from graphy.build.state import OUR_FAILURE, Blobs, Content, Library
from graphy.build.tasks import Bind, Bound, File, Listed, ListRoutes, Merge, Produce, Produced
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

# Reading a prelude is a third of a small build, so a process does it once. By fingerprint and path.
_preludes: dict[tuple[str, str], Produced] = {}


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
        self.mentions: dict[str, bytes] = {}
        self.cached: set[str] = set()  # those of them that the cache supplied
        self.fingerprint = fingerprint
        self.disk = disk
        self._workers = workers
        self._progress = progress
        self._cluster = cluster
        self._asked = 0
        self._cache: Cache | None = None
        self._pool: Pool | Cluster | None = None
        self._runner: tuple[Library, tasks.Runner] | None = None

    @property
    def cache(self) -> Cache:
        if not self._cache:
            from graphy.build.cache import Cache

            self._cache = Cache(self.fingerprint)
        return self._cache

    @property
    def problems(self) -> list[str]:
        return [self._cache.problem] if self._cache and self._cache.problem else []

    def connect(self) -> None:
        """A wrong address is an error even where there is nothing to do."""
        if self._cluster is not None:
            self._started_pool()

    def close(self) -> None:
        self._runner = None
        if self._cache:
            self._cache.close()
        if self._pool:
            self._pool.close()
            self._pool = None

    def produce(self, sources: Sequence[Source]) -> None:
        """Fills `contents` and `blobs` for these files."""
        self._asked += len(sources)
        batches = self._batches(sources)
        # Only enough is read to tell whether there is much.
        first: list[Produce] = []
        while len(first) * _BATCH_BYTES <= _BYTES_WORTH_WORKERS and (batch := next(batches, None)):
            first.append(batch)
        if self._is_small(sum(len(file.data) for batch in first for file in batch.files)):
            for batch in chain(first, batches):
                self._keep(batch, batch.result_of(tasks.Runner().answer(batch.message())))
        else:
            self._produce_on_workers(chain(first, batches))

    def list_routes(
        self, lists: Sequence[ListRoutes], library: Library
    ) -> Iterator[tuple[ListRoutes, Listed]]:
        """On workers only if they run already."""
        if self._pool:
            answers: Iterable[tuple[ListRoutes, object]] = self._pool.run(lists)
        else:
            answers = [(task, self._runner_of(library).answer(task.message())) for task in lists]
        for task, answer in answers:
            if answer is None:
                raise _workers_fail()
            yield task, task.result_of(answer)

    def _runner_of(self, library: Library) -> tasks.Runner:
        if not self._runner or self._runner[0] is not library:
            self._runner = library, tasks.Runner(library)
        return self._runner[1]

    def bind(
        self, binds: Sequence[Bind], library: Library, size: int
    ) -> Iterator[tuple[Bind, Bound]]:
        """Each task and its result, as they come. `size` is the bytes of all the files."""
        # Binding costs less than producing, and a worker must first load the layout.
        if self._is_small(size // 4):
            runner = self._runner_of(library)
            answers: Iterator[tuple[Bind, object]] = (
                (task, runner.answer(task.message())) for task in binds
            )
        else:
            answers = self._started_pool().run(binds)
        done, total = 0, sum(len(task.keys) for task in binds)
        for task, answer in answers:
            if answer is None:
                raise _workers_fail()
            done += len(task.keys)
            self._progress("binding", done, total)
            yield task, task.result_of(answer)

    def merge(self, pieces: list[bytes]) -> dict[str, bytes]:
        """The sections of one layer of the walk index. It is never worth starting workers for."""
        self._runner = None  # nothing more is bound
        merges = [Merge(table, pieces) for table in ("adj", "labels", "nodes")]  # slowest first
        if self._pool and sum(map(len, pieces)) > _BATCH_BYTES:
            answers = {task.table: answer for task, answer in self._pool.run(merges)}
        else:
            answers = {task.table: tasks.Runner().answer(task.message()) for task in merges}
        if None in answers.values():
            raise _workers_fail()
        return {name: data for task in merges for name, data in answers[task.table].items()}

    def _started_pool(self) -> Pool | Cluster:
        if self._pool:
            return self._pool
        if self._cluster is not None:
            from graphy.build.cluster import Cluster

            self._pool = Cluster(self._cluster, self.fingerprint)
        else:
            from graphy.build.pool import Pool, default_workers

            self._pool = Pool(self._workers or default_workers())
        return self._pool

    def _is_small(self, size: int) -> bool:
        if self._cluster is not None:
            return size == 0
        if self._workers:
            return self._workers == 1 or size == 0
        # Workers that run already have imported what this process would have to.
        return size == 0 or (not self._pool and size < _BYTES_WORTH_WORKERS)

    def _produce_on_workers(self, batches: Iterable[Produce]) -> None:
        """The files of a batch that killed its worker are tried alone, to find the one at fault."""
        pool = self._started_pool()
        alone: list[Produce] = []
        for batch, answer in pool.run(batches):
            if answer is None:
                alone += [Produce([file]) for file in batch.files]
            else:
                self._keep(batch, batch.result_of(answer))
        if not alone:
            return
        dies_of_nothing = [answer for _, answer in pool.run([Produce([])])] == [None]
        if dies_of_nothing:
            raise _workers_fail()
        for batch, answer in pool.run(alone):
            produced = batch.result_of(answer) if answer else [tasks.skipped(_WORKER_DIED)]
            self._keep(batch, produced)

    def _batches(self, sources: Iterable[Source]) -> Iterator[Produce]:
        files: list[File] = []
        filled = 0
        for source in sources:
            file = self._read(source)
            if not file or self._reuse(file):
                continue
            files.append(file)
            filled += len(file.data)
            if filled >= _BATCH_BYTES:
                yield Produce(files)
                files, filled = [], 0
        if files:
            yield Produce(files)

    def _read(self, source: Source) -> File | None:
        """None for a file that has been noted as skipped."""
        try:
            source.place.file.encode()
            limit = languages.most_bytes_of(source.path)
            data, size, sha256 = self.disk.read(source.path, limit)
        except UnicodeEncodeError:
            sha256, problem = self.disk.digest(source.path), "its name is not valid UTF-8"
        except OSError as error:
            sha256, problem = "", f"cannot be read: {error.strerror}"
        else:
            if data is not None:
                return File(source, data, sha256)
            problem = too_large(size, limit)
        self._note(File(source, b"", sha256), tasks.skipped(problem))
        return None

    def _reuse(self, file: File) -> bool:
        """Whether it has been produced before, and need not be again."""
        source, produced = file.source, None
        if source.place.origin == PRELUDE:
            produced = _preludes.get((self.fingerprint, source.path))
        elif source.place.origin == RING:
            cached = self.cache.get("facts", source.place.file, file.sha256)
            if cached:
                produced = Produced._make(cached)
                self.cached.add(source.key)
        if produced:
            self._note(file, produced)
        return produced is not None

    def _keep(self, batch: Produce, results: Sequence[Produced]) -> None:
        for file, produced in zip(batch.files, results, strict=True):
            self._note(file, produced)
            source = file.source
            if produced.blobs and source.place.origin == RING:
                self.cache.put(tuple(produced), "facts", source.place.file, file.sha256)
            if produced.blobs and source.place.origin == PRELUDE:
                _preludes[self.fingerprint, source.path] = produced

    def _note(self, file: File, produced: Produced) -> None:
        key = file.source.key
        self.contents[key] = Content(
            sha256=file.sha256,
            size=len(file.data),
            status=produced.status,
            problem=produced.problem,
            imports=produced.imports,
            declares=produced.declares,
            mark=produced.mark,
        )
        if produced.blobs:
            self.blobs[key] = Blobs(*produced.blobs)
            self.mentions[key] = produced.mentions
        self._progress("reading", len(self.contents), self._asked)


def _workers_fail() -> GraphyError:
    message = "worker processes keep dying, perhaps for lack of memory; try `graphy eat --jobs 1`"
    return GraphyError("worker-died", message)
