"""Runs the steps of a build on a Dask cluster, in place of the local pool. No disk is shared with its workers."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from graphy.build import state, tasks
from graphy.build.closure import Closures
from graphy.build.disk import Disk
from graphy.build.pool import Task
from graphy.errors import GraphyError
from graphy.store.parts import split_name

Tag = TypeVar("Tag")
_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 30
_ATTEMPTS = 3
_LOGGERS = ("distributed", "distributed.client", "tornado.application")
_INSTALL = "install the same graphy, on the same version of Python, wherever a worker runs"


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
        self._closures: tuple[str, Closures] | None = None
        try:
            self._client: Any = Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False, name="graphy"
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            self._restore_logging()
            message = f"no Dask scheduler answers at {address} ({error}); check the address, or drop --cluster"
            raise GraphyError("cluster-unreachable", message) from None

    def run(self, waiting: Iterable[tuple[Tag, Task]]) -> Iterator[tuple[Tag, Any]]:
        """Results as they come, a few at a time. That of a task which kept killing its workers is None."""
        from distributed import wait

        waiting = iter(waiting)
        running: dict[Any, tuple[Tag, Task, int]] = {}
        while True:
            room = 2 * self._workers()
            while len(running) < room and (tagged := next(waiting, None)):
                running[self._submit(tagged[1], 0)] = (*tagged, 0)
            if not running:
                return
            with suppress(Exception):  # a timeout, or a task that was lost; each future says which
                wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                tag, task, attempt = running.pop(future)
                result = self._result(future)
                # A file that could not be bound may only have lacked some facts, and is tried with all of them.
                is_short = task[0] == "bind" and result is not None and result[-1] and not attempt
                if (result is None or is_short) and attempt < _ATTEMPTS:
                    running[self._submit(task, attempt + 1)] = (tag, task, attempt + 1)
                else:
                    yield tag, result

    def close(self) -> None:
        with suppress(Exception):  # the build has its answer, or its error
            if self._sent and self._client.status == "running":
                self._client.run(_forget)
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

    def _submit(self, task: Task, attempt: int) -> Any:
        blobs = {}
        if task[0] == "bind":
            _, (folder, layout, packs), keys = task
            names = [
                layout,
                *(packs.values() if attempt else self._needed(folder, layout, packs, keys[0])),
            ]
            blobs = {name: self._blob(folder, name) for name in names}
            task = ("bind", ("", layout, packs), keys)
        # As one opaque object, since Dask would look through every tuple for tasks of its own.
        return self._asking(
            lambda: self._client.submit(_work, self._fingerprint, _Sealed(task), blobs, pure=False)
        )

    def _needed(self, folder: str, layout: str, packs: Mapping[str, str], key: str) -> list[str]:
        """The facts of all that the imports of this file's part can lead to."""
        if not self._closures or self._closures[0] != layout:
            self._closures = layout, Closures(state.load(Path(folder, layout).read_bytes()))
        groups = self._closures[1].around(key)
        return [blob for part, blob in packs.items() if split_name(part)[0] in groups]

    def _blob(self, folder: str, name: str) -> Any:
        if (
            name not in self._sent or self._sent[name].status != "finished"
        ):  # it went with the worker that had it
            data = Path(folder, name).read_bytes()
            self._sent[name] = self._asking(
                lambda: self._client.scatter(data, hash=False, timeout=_WORKERLESS_SECONDS)
            )
        return self._sent[name]

    def _result(self, future: Any) -> Any:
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
        except (
            Exception
        ) as error:  # Dask raises several kinds, and a plain one, once its scheduler has gone
            if self._client.status == "running" and not isinstance(error, OSError | RuntimeError):
                raise
        message = (
            f"the Dask scheduler at {self._address} stopped answering, so the estate is as it was"
        )
        raise GraphyError("cluster-unreachable", f"{message}; start it again, or drop --cluster")


class _Sealed:
    def __init__(self, content: Any) -> None:
        self.content = content


class _Worker:
    """What a worker process keeps between tasks. A step changes the interpreter's limits, so one runs at a time."""

    guard = threading.Lock()
    fingerprint = ""
    layout = ""
    blobs: dict[str, bytes] = {}  # noqa: RUF012
    runner = tasks.Runner()


def _work(fingerprint: str, task: _Sealed, blobs: dict[str, bytes]) -> _Sealed:
    from graphy.build.fingerprint import fingerprint as own_fingerprint

    with _Worker.guard:
        _Worker.fingerprint = _Worker.fingerprint or own_fingerprint(Disk(Path(), {}))
        if _Worker.fingerprint != fingerprint:
            raise RuntimeError("it has another version")
        step, *arguments = task.content
        if step == "bind":
            _, layout, packs = arguments[0]
            if layout != _Worker.layout:
                _Worker.layout, _Worker.blobs = layout, {}
                library = state.Library(
                    state.load(blobs[layout]), lambda part: state.Pack(_Worker.blobs[packs[part]])
                )
                _Worker.runner = tasks.Runner(library)
            _Worker.blobs.update(blobs)
        return _Sealed(_Worker.runner.run(step, *arguments))


def _forget() -> None:
    if _Worker.guard.acquire(blocking=False):  # else another build is at work
        _Worker.layout, _Worker.blobs, _Worker.runner = "", {}, tasks.Runner()
        _Worker.guard.release()
