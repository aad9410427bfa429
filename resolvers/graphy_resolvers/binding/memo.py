"""Memoisation that remembers what each answer read, and whose answers never depend on order.

Working out `cart.total` reads the class `Cart`. A second file that asks for it gets the remembered
answer and its reads, so an edit of `Cart` rebinds both files.

An answer that met a cycle depends on where the cycle was entered. It is kept only while the
present file is bound. Every file is bound in one fixed order, so its rows are the same whatever
was bound before it.

An index of a thousand modules has thousands of reads, and a thousand files may use it. So a long
list of reads is packed once into a block, which all those files share.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any, Final, NamedTuple, TypeVar
from zlib import crc32

from mypy_extensions import mypyc_attr

Answer = TypeVar("Answer")

_MANY_READS: Final = 128
_MANY_BLOCKS: Final = 24
_KEPT_BLOCKS: Final = 8


def read_key(subject: str, aspect: str, name: str = "") -> int:
    """Identifies one thing that can be read. A collision only costs a needless rebind."""
    return crc32(f"{subject}\0{aspect}\0{name}".encode("utf-8", "surrogatepass"))


class Reads(NamedTuple):
    keys: list[int]
    blocks: list[bytes]  # more keys, each as an `array("I")`


class Entry:
    """An answer, with the keys that it read and the other answers that it used."""

    __slots__ = ("answer", "is_cyclic", "reads", "was_reentered", "workspace")

    def __init__(self, answer: Any, workspace: Workspace | None) -> None:
        self.answer = answer
        self.workspace = workspace
        self.is_cyclic = True  # until it is finished
        self.reads: list[int | bytes | Entry] = []
        self.was_reentered = False


class Workspace:
    """Where one answer is worked out apart from those that are not final."""

    def __init__(self, key: Any, outer: Workspace | None) -> None:
        self.key = key
        self.outer = outer
        self.set_aside: list[tuple[dict[Any, Entry], Any, Entry]] = []
        self.depends_on_order = False


@mypyc_attr(allow_interpreted_subclasses=True)
class Memo:
    def __init__(self) -> None:
        self.reads: list[int | bytes | Entry] = []
        self._met_cycle = False
        # Where each answer that met a cycle is kept: its table and its key.
        self._provisional: list[tuple[dict[Any, Entry], Any]] = []
        self._retried: set[tuple[int, Any]] = set()
        self._workspace: Workspace | None = None
        self._settled: dict[Any, Entry] = {}

    def get(
        self,
        table: dict[Any, Entry],
        key: Any,
        in_cycle: Answer,
        compute: Callable[..., Answer],
        *args: Any,
    ) -> Answer:
        """`compute(*args)`, kept in the table. Asked for again meanwhile, it is `in_cycle`."""
        entry = table.get(key)
        if entry is not None and entry.is_cyclic and entry.workspace is not self._workspace:
            assert self._workspace
            self._workspace.set_aside.append((table, key, entry))
            entry = None
        if entry is None:
            entry = table[key] = Entry(in_cycle, self._workspace)
            outer_reads, outer_met_cycle = self.reads, self._met_cycle
            mark = len(self._provisional)
            self.reads, self._met_cycle = entry.reads, False
            entry.answer = compute(*args)
            if len(entry.reads) > _MANY_READS:
                self.pack_reads()
            entry.is_cyclic = self._met_cycle
            self.reads, self._met_cycle = outer_reads, outer_met_cycle
            if entry.is_cyclic:
                self._met_cycle = True
                if entry.was_reentered:
                    self._forget_since(mark)
                self._provisional.append((table, key))
        elif entry.is_cyclic:
            self._met_cycle = entry.was_reentered = True
        if entry.reads:
            self.reads.append(entry)
        answer: Answer = entry.answer
        return answer

    def settled(
        self, key: Any, in_cycle: Answer, compute: Callable[..., Answer], *args: Any
    ) -> Answer:
        """As `get`, for a large answer that many files need, such as a table of routes.

        Any loop in the code that it reads would have it worked out again for each file. So it
        begins afresh, seeing no answer that is not final, and then does not depend on order.
        """
        entry = self._settled.get(key)
        if entry is None and self._is_settling(key):
            self._met_cycle = True
            return in_cycle
        if entry is None or (entry.is_cyclic and entry.workspace is not self._workspace):
            entry = self._settle(key, compute, *args)
        self._met_cycle |= entry.is_cyclic
        self.reads.append(entry)
        answer: Answer = entry.answer
        return answer

    def _is_settling(self, key: Any) -> bool:
        """If so, and other such answers were begun since, none of them can be kept."""
        inner: list[Workspace] = []
        workspace = self._workspace
        while workspace and workspace.key != key:
            inner.append(workspace)
            workspace = workspace.outer
        if workspace and inner:
            for each in (workspace, *inner):
                each.depends_on_order = True
        return workspace is not None

    def _settle(self, key: Any, compute: Callable[..., Any], *args: Any) -> Entry:
        reads, met_cycle = self.reads, self._met_cycle
        provisional, retried = self._provisional, self._retried
        workspace = self._workspace = Workspace(key, self._workspace)
        if outer_answer := self._settled.pop(key, None):
            workspace.set_aside.append((self._settled, key, outer_answer))
        self.reads, self._met_cycle, self._provisional, self._retried = [], False, [], set()
        entry = Entry(compute(*args), workspace.outer)
        self._met_cycle = False
        self.pack_reads()
        entry.reads, entry.is_cyclic = self.reads, workspace.depends_on_order
        for table, inner_key in self._provisional:
            table.pop(inner_key, None)
        for table, outer_key, outer in workspace.set_aside[::-1]:
            table[outer_key] = outer
        self.reads, self._met_cycle = reads, met_cycle
        self._provisional, self._retried, self._workspace = provisional, retried, workspace.outer
        if outer_answer is None:
            self._settled[key] = entry
            if entry.is_cyclic:
                provisional.append((self._settled, key))
        return entry

    def note_unfinished(self) -> None:
        """The answer that is being worked out lacks something that later askers will have."""
        self._met_cycle = True
        workspace = self._workspace
        while workspace:
            workspace.depends_on_order = True
            workspace = workspace.outer

    def has_met_cycle(self) -> bool:
        """Whether the answer that is being worked out has used one that is not final."""
        return self._met_cycle

    def pack_reads(self) -> None:
        """Spares each user of the answer that is being worked out a walk over all that it used."""
        if self._met_cycle:
            return  # an answer that is not finished has more to read
        keys, blocks = self._all_reads()
        if len(blocks) > _MANY_BLOCKS:  # as a long chain of answers piles them up
            # The largest, such as those of a table of routes, stay shared.
            blocks.sort(key=len)
            smaller, blocks = blocks[:-_KEPT_BLOCKS], blocks[-_KEPT_BLOCKS:]
            keys = sorted(set(keys).union(*[array("I", block) for block in smaller]))
        if len(keys) > _MANY_READS:
            self.reads[:] = [array("I", keys).tobytes(), *blocks]
        else:
            self.reads[:] = [*keys, *blocks]

    def _all_reads(self) -> Reads:
        seen: set[Any] = set()
        frontier: set[Any] = set(self.reads)
        while frontier:
            seen |= frontier
            frontier = set().union(*[read.reads for read in frontier if type(read) is Entry]) - seen
        keys = [read for read in seen if type(read) is int]
        blocks = [read for read in seen if type(read) is bytes]
        return Reads(sorted(keys), sorted(blocks))

    def _forget_since(self, mark: int) -> None:
        """What was worked out inside a cycle lacked the cycle's answer. Each gets one more try."""
        kept = []
        for table, key in self._provisional[mark:]:
            if (id(table), key) in self._retried:
                kept.append((table, key))
            else:
                self._retried.add((id(table), key))
                del table[key]
        self._provisional[mark:] = kept

    def end_file(self) -> Reads:
        """All that binding this file read, with misses, and what remembered answers once read."""
        reads = self._all_reads()
        for table, key in self._provisional:
            del table[key]
        self.reads = []
        self._met_cycle = False
        self._provisional = []
        self._retried = set()
        return reads
