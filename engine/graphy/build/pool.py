"""Worker processes.

`multiprocessing` would start them with the working directory on their import path, and would import
the caller's main script again. Either could run code of the eaten repo, so we start them ourselves.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import graphy
import graphy_producers
import graphy_resolvers
from graphy.build import worker

if TYPE_CHECKING:
    from graphy.build.tasks import Message, Task

AnyTask = TypeVar("AnyTask", bound="Task")

TASK_SECONDS = 600
_MAX_DEFAULT_WORKERS = 8


def default_workers() -> int:
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return min(cores, _MAX_DEFAULT_WORKERS)


def start(module: str) -> subprocess.Popen[bytes]:
    """A process that runs this module's `main`, which must end when its standard input closes."""
    packages = (graphy, graphy_producers, graphy_resolvers)
    folders = dict.fromkeys(str(Path(package.__path__[0]).parent) for package in packages)
    script = f"import sys; sys.path += sys.argv[1:]; from {module} import main; main()"
    command = [sys.executable, "-P", "-c", script, *folders]
    errors = None if os.environ.get("GRAPHY_DEBUG") else subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers)
        self._local = threading.local()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._guard = threading.Lock()
        self._is_closed = False

    def run(self, tasks: Iterable[AnyTask]) -> Iterator[tuple[AnyTask, Any]]:
        """Each task and its answer, as they come. None answers one whose worker died twice."""
        waiting = iter(tasks)
        running: dict[Future[Any], AnyTask] = {}
        while True:
            while len(running) < 2 * self.workers and (task := next(waiting, None)):
                running[self._threads.submit(self._attempt, task.message())] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def close(self) -> None:
        with self._guard:
            self._is_closed = True
            processes, self._processes = self._processes, []
        for process in processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in processes:
            with suppress(OSError), process:  # closes its pipes and waits for it
                pass

    def _attempt(self, message: Message) -> Any:
        for _ in range(2):
            process = getattr(self._local, "process", None) or self._start()
            if not process:
                break
            assert process.stdin and process.stdout
            timer = threading.Timer(TASK_SECONDS, process.kill)
            timer.start()
            try:
                worker.send(process.stdin, message)
                return worker.receive(process.stdout)
            except (OSError, EOFError, ValueError):
                process.kill()
                self._local.process = None
            finally:
                timer.cancel()
        return None

    def _start(self) -> subprocess.Popen[bytes] | None:
        with self._guard:
            if self._is_closed:
                return None
            self._processes.append(process := start(worker.__name__))
        self._local.process = process
        return process
