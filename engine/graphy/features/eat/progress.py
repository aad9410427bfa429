"""Eat's progress bar. Where there is no terminal, a slow eat has a line for each step instead."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from graphy.query.output import say

_Show = Callable[[str, int, int], None]


@contextmanager
def progress_bar(is_slow: bool = False, may_be_idle: bool = False) -> Iterator[_Show | None]:
    if not sys.stderr.isatty():
        yield _line_for_each_step() if is_slow else None
        return
    with ExitStack() as stack:
        # An eat with nothing to do reports no stage, and so does not wait for rich to load.
        bar = cache(lambda: stack.enter_context(_bar()))
        if not may_be_idle:
            bar()
        yield lambda stage, done, total: bar()(stage, done, total)


@contextmanager
def _bar() -> Iterator[_Show]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("finding files", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total or None
        )


def _line_for_each_step() -> _Show:
    last = ""

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if stage != last:
            last = stage
            say(stage)

    return show
