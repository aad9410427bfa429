"""What runs on a worker of a Dask cluster. All that it reads comes with its tasks."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Any

from graphy.build import state, tasks
from graphy.build.disk import Disk
from graphy.build.fingerprint import fingerprint


class Opaque:
    """Dask would look through every tuple and list for tasks of its own."""

    def __init__(self, content: Any) -> None:
        self.content = content


class _Kept:
    """What a worker process keeps between the tasks of one build."""

    def __init__(self) -> None:
        self.fingerprint = ""
        self.forget_build()

    def forget_build(self) -> None:
        self.layout = ""
        self.blobs: dict[str, bytes] = {}
        self.runner = tasks.Runner()
        self.routes = ""

    def prepare(self, build: tasks.Build, blobs: dict[str, bytes]) -> None:
        def pack_of(part: str) -> state.Pack:
            return state.Pack(self.blobs[build.packs[part]])

        if (build.layout, build.routes) != (self.layout, self.routes):
            self.layout, self.routes, self.blobs = build.layout, build.routes, {}
            library = state.Library(state.load(blobs[build.layout]), pack_of)
            if build.routes:
                library.use_routes(state.Pack(blobs[build.routes]))
            self.runner = tasks.Runner(library)
        self.blobs.update(blobs)


_kept = _Kept()
_one_at_a_time = threading.Lock()  # since a step changes the interpreter's limits


def work(wanted_fingerprint: str, message: Opaque, blobs: dict[str, bytes]) -> Opaque:
    with _one_at_a_time:
        _kept.fingerprint = _kept.fingerprint or fingerprint(Disk(Path(), {}))
        if _kept.fingerprint != wanted_fingerprint:
            raise RuntimeError("it has another version, or other plugins")
        if message.content["step"] in (tasks.LIST_ROUTES, tasks.BIND):
            _kept.prepare(tasks.Build(**message.content["build"]), blobs)
        return Opaque(_kept.runner.answer(message.content))


def forget() -> None:
    if _one_at_a_time.acquire(blocking=False):  # else another build is at work
        _kept.forget_build()
        _one_at_a_time.release()
