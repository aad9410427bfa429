"""Runs the steps of a build on a Dask cluster, in place of the local pool. No disk is shared."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from graphy.build import cluster_worker, state
from graphy.build.closure import Closures
from graphy.build.tasks import Bind, ListRoutes, Task
from graphy.errors import GraphyError
from graphy.store.parts import split_name

AnyTask = TypeVar("AnyTask", bound=Task)
_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 30
_RETRIES = 3
_LOGGERS = ("distributed", "distributed.client", "tornado.application")
_INSTALL = "install the same graphy and plugins, on the same version of Python, for each worker"


class Cluster:
    def __init__(self, address: str, fingerprint: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise GraphyError(
                "missing-extra", "--cluster needs Dask; install graphy with the extra [cluster]"
            ) from None
        self._levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
        for logger in self._levels:
            logger.setLevel(logging.CRITICAL)  # what matters of it comes as our errors
        self._address, self._fingerprint = address, fingerprint
        self._sent: dict[str, Any] = {}  # each blob that the workers have, as a future
        self._closures: dict[str, Closures] = {}  # of the latest layout, by its name
        try:
            self._client: Any = Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False, name="graphy"
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            self._restore_logging()
            problem = f"no Dask scheduler answers at {address} ({error})"
            remedy = "check the address, or drop --cluster"
            raise GraphyError("cluster-unreachable", f"{problem}; {remedy}") from None

    def run(self, tasks: Iterable[AnyTask]) -> Iterator[tuple[AnyTask, Any]]:
        """Each task and its answer, as they come. None answers one that kept killing workers."""
        from distributed import wait

        waiting = iter(tasks)
        running: dict[Any, AnyTask] = {}  # by its future
        retries: dict[Any, int] = {}
        while True:
            room = 2 * self._workers()
            while len(running) < room and (task := next(waiting, None)):
                running[self._submit(task, is_retry=False)] = task
            if not running:
                return
            with suppress(Exception):  # a timeout, or a task that was lost; each future says which
                wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                task, retried = running.pop(future), retries.pop(future, 0)
                answer = self._answer(future)
                if _is_worth_retrying(task, answer, retried):
                    again = self._submit(task, is_retry=True)
                    running[again], retries[again] = task, retried + 1
                else:
                    yield task, answer

    def close(self) -> None:
        with suppress(Exception):  # the build has its answer, or its error
            if self._sent and self._client.status == "running":
                self._client.run(cluster_worker.forget)
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)
        self._restore_logging()

    def _restore_logging(self) -> None:
        for logger, level in self._levels.items():
            logger.setLevel(level)

    def _workers(self) -> int:
        deadline = time.monotonic() + _WORKERLESS_SECONDS
        while not (count := len(self._asking(self._client.nthreads))):
            if time.monotonic() > deadline:
                raise GraphyError(
                    "cluster-failed", f"the cluster at {self._address} has no workers; start some"
                )
            time.sleep(0.2)
        return count

    def _submit(self, task: Task, is_retry: bool) -> Any:
        blobs = {}
        message = task.message()
        if isinstance(task, Bind | ListRoutes):
            build = task.build
            packs = build.packs.values() if is_retry else self._likely_packs(task)
            names = filter(None, (build.layout, build.routes, *packs))
            blobs = {name: self._blob(build.folder, name) for name in names}
            message["build"]["folder"] = ""
        arguments = (self._fingerprint, cluster_worker.Opaque(message), blobs)
        return self._asking(
            lambda: self._client.submit(cluster_worker.work, *arguments, pure=False)
        )

    def _likely_packs(self, task: Bind | ListRoutes) -> list[str]:
        """The facts of all that the imports of this part can lead to."""
        build = task.build
        keys = task.keys if isinstance(task, Bind) else [task.key]
        if not keys:
            return []
        if build.layout not in self._closures:
            layout = state.load(Path(build.folder, build.layout).read_bytes())
            self._closures = {build.layout: Closures(layout)}
        groups = self._closures[build.layout].around(keys[0])
        return [blob for part, blob in build.packs.items() if split_name(part)[0] in groups]

    def _blob(self, folder: str, name: str) -> Any:
        # A blob that was sent is lost with the worker that had it.
        if name not in self._sent or self._sent[name].status != "finished":
            data = Path(folder, name).read_bytes()
            self._sent[name] = self._asking(
                lambda: self._client.scatter(data, hash=False, timeout=_WORKERLESS_SECONDS)
            )
        return self._sent[name]

    def _answer(self, future: Any) -> Any:
        from distributed import KilledWorker

        if future.status != "error":
            with suppress(Exception):  # its worker may have gone since
                return future.result(timeout=_WORKERLESS_SECONDS).content
            return None
        error = self._asking(future.exception)
        if isinstance(error, KilledWorker):
            return None
        raise GraphyError(
            "cluster-failed", f"a worker at {self._address} cannot run graphy ({error}); {_INSTALL}"
        )

    def _asking(self, question: Callable[[], Any]) -> Any:
        try:
            if self._client.status == "running":
                return question()
        except Exception as error:
            # Once its scheduler has gone, Dask raises several kinds of error, and a plain one.
            if self._client.status == "running" and not isinstance(error, OSError | RuntimeError):
                raise
        message = (
            f"the Dask scheduler at {self._address} stopped answering, so the estate is as it was"
        )
        raise GraphyError("cluster-unreachable", f"{message}; start it again, or drop --cluster")


def _is_worth_retrying(task: Task, answer: Any, retried: int) -> bool:
    if answer is None:
        return retried < _RETRIES
    # A file that could not be bound may only have lacked some facts. A retry is given them all.
    if isinstance(task, ListRoutes):
        return not retried and bool(task.result_of(answer).failure)
    return isinstance(task, Bind) and not retried and bool(task.result_of(answer).failures)
