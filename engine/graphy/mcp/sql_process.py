"""SQL in a child process. DuckDB's own limits on time and memory are soft, and only killing it really stops it."""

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

_LOOK_EVERY_SECONDS = 0.01
_START_SECONDS = 120
_IDLE_MEGABYTES = 400  # a child that has grown past this is not kept for the next query


class SqlProcess:
    def __init__(self, seconds: float, megabytes: int) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        self._child: subprocess.Popen[bytes] | None = None
        self._listener = ThreadPoolExecutor(1)
        self._guard = threading.Lock()

    def table(self, root: Path, query: str, limit: int) -> dict[str, Any]:
        """`columns`, `total` and the first `rows`, whose cells are short text."""
        with self._guard:
            if not self._child or self._child.poll() is not None:
                self._stop()
                self._child = pool.start(__name__)
                self._ask((), _START_SECONDS)  # loading DuckDB does not count against the query
            error, answer = self._ask((str(root), query, limit), self._seconds)
            if self._used_megabytes() > _IDLE_MEGABYTES:
                self._stop()
        if error:
            raise GraphyError(error, answer)
        return dict(answer)

    def _ask(self, task: tuple[Any, ...], seconds: float) -> Any:
        child, deadline = self._child, time.monotonic() + seconds
        assert child and child.stdin and child.stdout
        narrow = "narrow the query, or run it with `graphy estate`, which has no limit"
        try:
            worker.send(child.stdin, task)
            answer = self._listener.submit(worker.receive, child.stdout)
            while not wait([answer], _LOOK_EVERY_SECONDS).done:
                if time.monotonic() > deadline:
                    raise GraphyError(
                        "timeout", f"the query was stopped after {seconds:g} s; {narrow}"
                    )
                if task and self._used_megabytes() > self._megabytes:
                    raise GraphyError(
                        "too-large",
                        f"the query was stopped at {self._megabytes} MB of memory; {narrow}",
                    )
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
        with suppress(psutil.Error):
            if (
                self._child
            ):  # on Windows, a venv's python is a launcher with the interpreter as its child
                process = psutil.Process(self._child.pid)
                family = [process, *(process.children() if psutil.WINDOWS else ())]
                return sum(each.memory_info().rss for each in family) / 1e6
        return 0

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError), child:  # closes its pipes and waits for it
                pass


def main() -> None:
    import pyarrow  # noqa: F401

    from graphy.build.freshness import View
    from graphy.features.sql import sql
    from graphy.features.sql import text as sql_text
    from graphy.store import database, generation  # noqa: F401
    from graphy.store.finding import home_of

    def answer(root: str, query: str, limit: int) -> tuple[str, Any]:
        current = generation.current(home_of(Path(root)))
        if not current:
            return "damaged", "the estate was removed during the query; try again"
        try:
            table = sql.sql(View(current, False), query).to_dict(limit)
        except GraphyError as error:
            return error.code, error.message
        finally:
            current.release()
        rows = [
            {name: sql_text.cell(value) for name, value in row.items()} for row in table["rows"]
        ]
        return "", {"columns": table["columns"], "total": table["total"], "rows": rows}

    worker.serve(lambda task: answer(*task) if task else None)
