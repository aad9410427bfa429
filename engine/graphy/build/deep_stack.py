"""Runs code that recurses as deep as a program nests and chains."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_STACK_BYTES = 256 * 1024 * 1024
_MAX_FRAMES = 200_000


def with_deep_stack(step: Callable[[], Result]) -> Result:
    """The collector is paused too, since a step makes many objects and little garbage."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def target() -> None:
        try:
            results.append(step())
        except BaseException as error:
            errors.append(error)

    usual_frames = sys.getrecursionlimit()
    usual_stack = threading.stack_size(_STACK_BYTES)
    was_collecting = gc.isenabled()
    sys.setrecursionlimit(max(usual_frames, _MAX_FRAMES))
    gc.disable()
    thread = threading.Thread(target=target, daemon=True)
    try:
        thread.start()
        threading.stack_size(usual_stack)
        thread.join()
    finally:
        if not thread.is_alive():  # after an interrupt, it may still need its frames
            sys.setrecursionlimit(usual_frames)
        if was_collecting:
            gc.enable()
    if errors:
        raise errors[0]
    return results[0]
