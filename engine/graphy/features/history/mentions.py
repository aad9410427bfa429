"""Which definitions an exchange mentions: by an id, a path, or a code-like name that has exactly one meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from graphy.features.memory import folders, search
from graphy.features.memory.archive import Conversation
from graphy.features.memory.passages import PassageRow
from graphy.query import symbols
from graphy.store.index import Index, Node

_WORD = re.compile(rb"[\w@+.-]+://[\w%~$./-]+|[\w$\x80-\xff][\w$./\x80-\xff-]{0,300}")
_CODE_LIKE = re.compile(rb"_|\w[./]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_LAST_NAME = re.compile(r"([^./]+)(?:(?:\.d)?\.(?:pyi?|[cm]?[jt]sx?))?$")


def names_in(data: bytes, start: int, end: int) -> Iterator[tuple[int, str]]:
    """A plain word counts only in backticks, or with brackets after it."""
    for match in _WORD.finditer(data, start, end):
        word, at = match[0].rstrip(b"./-"), match.start()
        after = data[at + len(word) : at + len(word) + 1]
        if (
            after == b"("
            or _CODE_LIKE.search(word)
            or (after == b"`" and data[at - 1 : at] == b"`")
        ):
            text = word.decode("utf-8", "replace")
            # A name may stand right against punctuation or words of another script.
            for name in (
                [text]
                if text.isascii()
                else {text, *re.findall(r"[A-Za-z_][!-~]*[_./][!-~]*\w", text, re.ASCII)}
            ):
                yield at, name


def last_name(name: str) -> str:
    """By which the definition or module that this could mean is looked up."""
    match = _LAST_NAME.search(name.removesuffix("/__init__.py"))
    return match[1] if match else ""


def meaning(index: Index, name: str) -> Node | None:
    found = symbols.matches(index, name)
    parts = name.split("/")
    for start in range(1, len(parts) - 1) if "://" not in name else ():  # the path may be absolute
        tail = "/".join(parts[start:])
        found = found or [node for node in symbols.matches(index, tail) if node.file == tail]
    return found[0] if len(found) == 1 and (found[0].origin == "own" or "://" in name) else None


def about(index: Index, root: str, nodes: Sequence[Node]) -> list[PassageRow]:
    """Oldest first. It reads the archive itself, so it is current and needs no table library."""
    wanted, names = {node.id for node in nodes}, {node.name for node in nodes}
    patterns = re.compile("|".join(map(re.escape, sorted(names))).encode("utf-8", "replace"))
    meanings: dict[str, bool] = {}
    rows = []
    for path, data in (
        search.holding(folders.root_of(root), min(names) if len(names) == 1 else "")
        if names
        else ()
    ):
        conversation, seen, searched_to = None, set(), 0
        for match in patterns.finditer(data):
            if match.start() < searched_to:
                continue
            start, searched_to = (
                data.rfind(b"\n", 0, match.start()) + 1,
                data.find(b"\n", match.end()) % (len(data) + 1),
            )
            for at, name in names_in(data, start, searched_to):
                if name not in meanings:
                    node = meaning(index, name) if last_name(name) in names else None
                    meanings[name] = bool(node and node.id in wanted)
                if meanings[name]:
                    conversation = conversation or Conversation(path, data)
                    if (exchange := conversation.around(at)) and exchange not in seen:
                        seen.add(exchange)
                        rows.append(search.passage(conversation, exchange, (at,), root))
    return sorted(rows, key=lambda row: (row["time"], row["file"], row["line"] or 0))
