"""The steps that workers run: produce facts, list routes, bind files, and merge the walk index.

A task goes to a worker as a message of plain data, and plain data comes back:

    produced = task.result_of(runner.answer(task.message()))
"""

from __future__ import annotations

import gc
import os
import sys
from array import array
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from graphy.build import languages, other_files, plugins, quoted, roles, state
from graphy.build.deep_stack import with_deep_stack
from graphy.store import mentions
from graphy_producers import facts
from graphy_producers.syntax import installed
from graphy_producers.syntax.text import decode, decoded_together
from graphy_resolvers.binding import served
from graphy_resolvers.binding.layout import OWN, Source

if TYPE_CHECKING:
    from graphy_producers.syntax.shapes import FileShape
    from graphy_resolvers.binding.binder import Binder

PRODUCE: Final = "produce"
LIST_ROUTES: Final = "list routes"
BIND: Final = "bind"
MERGE: Final = "merge"
Message = dict[str, Any]  # its `step` is one of those
_FEW_FILES, _FEW_BYTES = 5, 100_000  # an update's, whose garbage is not worth collecting


class File(NamedTuple):
    source: Source
    data: bytes
    sha256: str


class Produced(NamedTuple):
    status: str
    problem: str
    imports: tuple[str, ...] = ()
    declares: tuple[str, ...] = ()
    blobs: tuple[bytes, ...] = ()  # its encoded summary and positions, unless it is skipped
    mark: str = ""  # the role that its head claims
    mentions: bytes = b""  # the text in which leads are sought


class Produce(NamedTuple):
    files: list[File]

    def message(self) -> Message:
        files = [
            {
                "language": source.place.language,
                "path": source.place.file,
                "data": data,
                "is_own": source.place.origin == OWN,
            }
            for source, data, _sha256 in self.files
        ]
        return {"step": PRODUCE, "files": files}

    @staticmethod
    def result_of(answer: Any) -> list[Produced]:
        return [Produced(**fields) for fields in answer]


class Build(NamedTuple):
    """Where a worker finds the layout and the facts that it binds against."""

    folder: str  # the estate's
    layout: str  # the name of its blob
    packs: dict[str, str]  # the name of each part's pack of facts
    routes: str = ""  # and of the pack of routes, once they are listed


class Listed(NamedTuple):
    routes: bytes
    reads: list[bytes]
    failure: str = ""


class ListRoutes(NamedTuple):
    build: Build
    name: str  # of the list
    key: str  # of any file of its repo and language

    def message(self) -> Message:
        return {"step": LIST_ROUTES, "build": self.build._asdict(), "key": self.key}

    @staticmethod
    def result_of(answer: Any) -> Listed:
        return Listed(**answer)


class Bound(NamedTuple):
    parquet: dict[str, bytes]  # the whole part, by table
    counts: dict[str, int]
    piece: bytes  # of the walk index, with only the files that were bound
    reads: dict[str, list[bytes]]  # by file, in blocks
    failures: dict[str, str]  # why each file that could not be bound was not


class Bind(NamedTuple):
    build: Build
    part: str
    keys: list[str]  # of its files that must be bound
    kept: list[str]  # of those whose rows stay as they are
    before: dict[str, str]  # if there are any, the blobs of its tables
    outdated: list[str]  # the files whose rows must be replaced in those, or dropped

    def message(self) -> Message:
        folder = Path(self.build.folder)
        return {
            "step": BIND,
            "build": self.build._asdict(),
            "keys": self.keys,
            "outdated": self.outdated,
            "before": {table: (folder / blob).read_bytes() for table, blob in self.before.items()},
        }

    @staticmethod
    def result_of(answer: Any) -> Bound:
        return Bound(**answer)


class Merge(NamedTuple):
    """Its answer is the sections of the index that come from one table."""

    table: str
    pieces: list[bytes]

    def message(self) -> Message:
        return {"step": MERGE, "table": self.table, "pieces": self.pieces}


Task = Produce | ListRoutes | Bind | Merge


def skipped(problem: str) -> Produced:
    return Produced(state.SKIPPED, problem)


def shapes(language: str, data: bytes, path: str) -> FileShape | None:
    """None for a file that cannot be read, or whose language does not digest definitions."""
    digest = languages.named(language).reader_of(language).shapes
    if digest is None:
        return None
    try:
        return with_deep_stack(lambda: digest.load()(data, path))
    except facts.Unreadable:
        return None
    except Exception as error:
        _failure("digest", path, error)
        return None


class Runner:
    """Runs tasks one after another, and keeps what it learned while they belong to one build."""

    def __init__(self, library: state.Library | None = None) -> None:
        """Without a library, it reads each build's from the estate's folder."""
        self._library = library
        self._reads_library = library is None
        self._build: Build | None = None
        self._binder: Binder | None = None

    def answer(self, message: Message) -> Any:
        def step() -> Any:
            if message["step"] == PRODUCE:
                return _produce_all(message["files"])
            if message["step"] == MERGE:
                return _merge(message["table"], message["pieces"])
            if message["step"] == LIST_ROUTES:
                return self._list_routes(Build(**message["build"]), message["key"])._asdict()
            build, keys = Build(**message["build"]), message["keys"]
            return self._bind(build, keys, message["before"], message["outdated"])._asdict()

        return with_deep_stack(step)

    def _list_routes(self, build: Build, key: str) -> Listed:
        try:
            routes, reads = self._binder_of(build).routes(key)
        except Exception as error:  # one bad file never stops a build
            return Listed(b"", [], _failure(state.LISTING_ROUTES, key, error))
        return Listed(served.encode(routes), [array("I", reads.keys).tobytes(), *reads.blocks])

    def _binder_of(self, build: Build) -> Binder:
        from graphy_resolvers.binding.binder import Binder

        library = self._library_of(build)
        self._binder = self._binder or Binder(library, languages.semantics, languages.frameworks_of)
        return self._binder

    def _bind(
        self, build: Build, keys: list[str], before: dict[str, bytes], outdated: list[str]
    ) -> Bound:
        from graphy.build.part_rows import PartRows

        library, binder = self._library_of(build), self._binder_of(build)
        part, reads, failures = PartRows(), {}, {}
        for key in sorted(keys, key=lambda key: library.place(key).file):
            try:
                rows = binder.bind(key, library.positions(key))
            except Exception as error:  # one bad file never stops a build
                failures[key] = _failure("bind", key, error)
                continue
            reads[key] = [array("I", rows.reads).tobytes(), *rows.shared_reads]
            part.add(rows, library.place(key))
        parquet, counts = part.encoded(before, outdated)
        return Bound(parquet, counts, part.index_piece().packed(), reads, failures)

    def _library_of(self, build: Build) -> state.Library:
        if self._library and (not self._reads_library or build == self._build):
            return self._library
        # What was worked out while the routes were listed still holds.
        if not self._library or build._replace(routes="") != self._build:
            layout = state.load(Path(build.folder, build.layout).read_bytes())
            self._library = state.Library.on_disk(Path(build.folder), layout, build.packs)
            self._binder = None
        if build.routes:
            self._library.use_routes(state.Pack(Path(build.folder, build.routes)))
        self._build = build
        return self._library


def _produce_all(files: list[dict[str, Any]]) -> list[dict[str, Any]]:
    with decoded_together(file["data"] for file in files):
        produced = [_produce(**file)._asdict() for file in files]
    if len(files) > _FEW_FILES or sum(len(file["data"]) for file in files) > _FEW_BYTES:
        gc.collect(generation=0)  # the collector is paused, and cycles hold the syntax trees
    return produced


def _produce(language: str, path: str, data: bytes, is_own: bool) -> Produced:
    try:
        with installed.reading(not is_own):
            made = languages.producer(language)(data, path)
        status = state.PARTIAL if made.problem else state.OK
        produced = Produced(status, made.problem, made.imports, made.declares, facts.encode(made))
        if not is_own:
            return produced
        text = _mentions(language, languages.code_in(path, decode(data)), status)
        return produced._replace(mark=roles.mark_of(data), mentions=text)
    except facts.Unreadable as error:
        return skipped(str(error))._replace(mark=roles.mark_of(data))
    except Exception as error:  # one bad file never stops a build
        return skipped(_failure("read", path, error))


def _mentions(language: str, text: str, status: str) -> bytes:
    if languages.named(language).named_files:  # `other_files` keeps what may be kept of it
        return b""
    if status == state.PARTIAL:  # any name in it may be in the part that was lost
        return other_files.whole(text)
    return mentions.encoded(quoted.strings_in(text, languages.named(language).spelling.quoting))


def _merge(table: str, pieces: list[bytes]) -> dict[str, bytes]:
    from graphy.store.index_build import Piece, merged

    return merged(table, [Piece.unpacked(piece) for piece in pieces])


def _failure(step: str, path: str, error: Exception) -> str:
    """The file's problem. Under `GRAPHY_DEBUG`, the traceback is printed too."""
    if os.environ.get("GRAPHY_DEBUG"):
        import traceback

        print(f"{state.OUR_FAILURE} to {step} {path!r}:", file=sys.stderr)
        traceback.print_exception(error)
    cause = f"{type(error).__name__}: {error}"
    if plugin := plugins.blamed_for(error):
        cause += f", in {plugin}"
    return f"{state.OUR_FAILURE} to {step} it ({cause})"
