"""A worker process: runs the tasks on its standard input, and ends when that closes."""

from __future__ import annotations

import gc
import marshal
import os
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import IO, Any


def send(stream: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    stream.write(len(data).to_bytes(8))
    stream.write(data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    size = int.from_bytes(stream.read(8))
    data = stream.read(size)
    if not size or len(data) < size:
        raise EOFError
    return marshal.loads(data)


def serve(answer: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(receive(sys.stdin.buffer))
        finally:
            # Even in mid-task, so that a parent which is killed leaves no process behind.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        send(sys.stdout.buffer, answer(tasks.get()))


def main() -> None:
    from graphy.build.tasks import Runner

    gc.disable()
    serve(Runner().answer)
