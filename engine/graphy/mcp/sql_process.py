"""SQL in a child process. DuckDB's limits on time and memory are soft: only killing stops it."""

from __future__ import annotations

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from graphy.build import pool, worker
from graphy.errors import GraphyError
from graphy.query.table import TextTable

_LOOK_EVERY_SECONDS = 0.01
_START_SECONDS = 120
_IDLE_MEGABYTES = 400  # a child that has grown past this is not kept for the next query


class SqlProcess:
    def __init__(self, seconds: float, megabytes: int) -> None:
        self._seconds = seconds
        self._megabytes = megabytes
        self._child: subprocess.Popen[bytes] | None = None
        self._listener = ThreadPoolExecutor(1)
        self._guard = threading.Lock()

    def select(self, root: Path, query: str, limit: int) -> TextTable:
        with self._guard:
            if not self._child or self._child.poll() is not None:
                self._stop()
                self._child = pool.start(__name__)
                self._ask({}, _START_SECONDS)  # loading DuckDB does not count against the query
            reply = self._ask({"root": str(root), "query": query, "limit": limit}, self._seconds)
            if self._used_megabytes() > _IDLE_MEGABYTES:
                self._stop()
        if "error" in reply:
            raise GraphyError(**reply["error"])
        return TextTable(**reply["table"])

    def _ask(self, task: dict[str, Any], seconds: float) -> Any:
        """An empty task only waits for the child to start."""
        child = self._child
        assert child and child.stdin and child.stdout
        deadline = time.monotonic() + seconds
        try:
            worker.send(child.stdin, task)
            answer = self._listener.submit(worker.receive, child.stdout)
            while not wait([answer], _LOOK_EVERY_SECONDS).done:
                if time.monotonic() > deadline:
                    raise _stopped("timeout", f"after {seconds:g} s")
                if task and self._used_megabytes() > self._megabytes:
                    raise _stopped("too-large", f"at {self._megabytes} MB of memory")
            return answer.result()
        except (OSError, EOFError, ValueError):
            self._stop()
            raise GraphyError(
                "worker-died", "the process that ran the query died; try again"
            ) from None
        except GraphyError:
            self._stop()
            raise

    def _used_megabytes(self) -> float:
        if not self._child:
            return 0
        try:
            process = psutil.Process(self._child.pid)
            family = [process]
            if psutil.WINDOWS:  # there a venv's launcher has the interpreter as its child
                family += process.children()
            return sum(each.memory_info().rss for each in family) / 1e6
        except psutil.Error:
            return 0

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError), child:  # closes its pipes and waits for it
                pass


def _stopped(code: str, when: str) -> GraphyError:
    remedy = "narrow the query, or run it with `graphy estate`, which has no limit"
    return GraphyError(code, f"the query was stopped {when}; {remedy}")


def main() -> None:
    """The child."""
    import pyarrow  # noqa: F401

    from graphy.build.freshness import View
    from graphy.features.sql.sql import sql
    from graphy.store import database, generation  # noqa: F401
    from graphy.store.finding import home_of

    def select(root: str, query: str, limit: int) -> TextTable:
        current = generation.current(home_of(Path(root)))
        if not current:
            raise GraphyError("damaged", "the estate was removed during the query; try again")
        try:
            return TextTable.of(sql(View(current, is_stale=False), query), limit)
        finally:
            current.release()

    def answer(task: dict[str, Any]) -> dict[str, Any]:
        if not task:
            return {}
        try:
            return {"table": select(**task).to_dict()}
        except GraphyError as error:
            return {"error": {"code": error.code, "message": error.message}}

    worker.serve(answer)
