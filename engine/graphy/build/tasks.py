"""The two steps that workers run: produce facts from bytes, and bind files. Both take and give plain data."""

from __future__ import annotations

import gc
import os
import sys
import threading
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from graphy.build import languages, state
from graphy_producers import facts
from graphy_resolvers.binding.rows import COLUMNS, column

if TYPE_CHECKING:
    from graphy_producers.syntax.shapes import FileShape
    from graphy_resolvers.binding.binder import Binder

# A file's status and problem, what it imports and declares, and its encoded facts.
Produced = tuple[str, str, tuple[str, ...], tuple[str, ...], tuple[bytes, ...]]
Build = tuple[
    str, str, dict[str, str]
]  # the estate's folder, the layout's blob, and each part's pack of facts
# Each table's columns; each file's reads; why a file could not be bound.
Bound = tuple[dict[str, dict[str, list[Any]]], dict[str, bytes], dict[str, str]]

_PLACE_COLUMNS = {"nodes": ("corpus", "origin", "file", "language")}
_STACK_BYTES = 256 * 1024 * 1024
_MAX_FRAMES = 200_000


def skipped(problem: str) -> Produced:
    return state.SKIPPED, problem, (), (), ()


def _failure(step: str, path: str, error: Exception) -> str:
    """The file's problem. Under `GRAPHY_DEBUG`, the traceback is printed too."""
    if os.environ.get("GRAPHY_DEBUG"):
        import traceback

        print(f"{state.OUR_FAILURE} to {step} {path!r}:", file=sys.stderr)
        traceback.print_exception(error)
    return f"{state.OUR_FAILURE} to {step} it ({type(error).__name__}: {error})"


def shapes(language: str, data: bytes, path: str) -> FileShape | None:
    """None for a file that cannot be read."""
    digest = languages.named(language).shapes
    if digest is None:
        return None
    try:
        return cast("FileShape", with_deep_stack(digest.load(), data, path))
    except facts.Unreadable:
        return None
    except Exception as error:  # as in `produce`
        _failure("digest", path, error)
        return None


class Runner:
    """Runs tasks one after another, and keeps what it learned while they belong to one build."""

    def __init__(self, library: state.Library | None = None) -> None:
        self._build: Build | None = None
        self._library = library
        self._is_given = library is not None
        self._binder: Binder | None = None

    def run(self, step: str, *arguments: Any) -> Any:
        steps: dict[str, Callable[..., Any]] = {"produce": self.produce, "bind": self.bind}
        return with_deep_stack(steps[step], *arguments)

    def produce(self, files: list[tuple[str, str, bytes]]) -> list[Produced]:
        produced: list[Produced] = []
        for language, path, data in files:
            try:
                made = languages.producer(language)(data, path)
                status = state.PARTIAL if made.problem else state.OK
                produced.append(
                    (status, made.problem, made.imports, made.declares, facts.encode(made))
                )
            except facts.Unreadable as error:
                produced.append(skipped(str(error)))
            except Exception as error:  # one bad file never stops a build
                produced.append(skipped(_failure("read", path, error)))
        return produced

    def bind(self, build: Build, keys: list[str]) -> Bound:
        from graphy_resolvers.binding.binder import Binder

        if not self._library or (build != self._build and not self._is_given):
            folder, layout, packs = self._build = build
            loaded = state.load(Path(folder, layout).read_bytes())
            self._library, self._binder = state.Library.on_disk(Path(folder), loaded, packs), None
        library = self._library
        self._binder = self._binder or Binder(library, languages.semantics, languages.frameworks_of)
        tables: dict[str, dict[str, list[Any]]] = {table: {} for table in COLUMNS}
        reads, failures = {}, {}
        for key in keys:
            try:
                rows = self._binder.bind(key, library.positions(key))
            except Exception as error:
                failures[key] = _failure("bind", key, error)
                continue
            reads[key] = array("I", rows.reads).tobytes()
            place = library.place(key)
            for table, names in COLUMNS.items():
                made, columns = getattr(rows, table), tables[table]
                for name in names:
                    columns.setdefault(name, []).extend(column(made, name))
                for name in _PLACE_COLUMNS.get(table, ("corpus", "origin", "file")):
                    columns.setdefault(name, []).extend([getattr(place, name)] * len(made))
            tests = [place.is_test or node.id in rows.tests for node in rows.nodes]
            tables["nodes"].setdefault("is_test", []).extend(tests)
        return tables, reads, failures


def with_deep_stack(step: Callable[..., Any], *arguments: Any) -> Any:
    """Walks and evaluation recurse as deep as the code nests and chains, and make little garbage but many objects."""
    results: list[Any] = []
    errors: list[BaseException] = []

    def target() -> None:
        try:
            results.append(step(*arguments))
        except BaseException as error:
            errors.append(error)

    frames, was_collecting, stack = (
        sys.getrecursionlimit(),
        gc.isenabled(),
        threading.stack_size(_STACK_BYTES),
    )
    sys.setrecursionlimit(max(frames, _MAX_FRAMES))
    gc.disable()
    thread = threading.Thread(target=target, daemon=True)
    try:
        thread.start()
        threading.stack_size(stack)
        thread.join()
    finally:
        if not thread.is_alive():
            sys.setrecursionlimit(frames)
        if was_collecting:
            gc.enable()
    if errors:
        raise errors[0]
    return results[0]
