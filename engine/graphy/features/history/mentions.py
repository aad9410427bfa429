"""Which definitions an exchange mentions.

"I changed `total` in src/shop/cart, and tax_rate()" mentions each of those three that has exactly
one meaning in the repo. A plain word, such as "changed", is never looked up.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from graphy.build import languages
from graphy.features.memory import archive, folders, search
from graphy.features.memory.archive import Conversation
from graphy.features.memory.passages import PassageRow
from graphy.query import symbols
from graphy.store.index import Index, Node

_WORD = re.compile(rb"[\w@+.-]+://[\w%~$./-]+|[\w$\x80-\xff][\w$./\x80-\xff-]{0,300}")
_CODE_LIKE = re.compile(rb"_|\w[./]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_AMONG_OTHER_SCRIPTS = re.compile(r"[A-Za-z_][!-~]*[_./][!-~]*\w", re.ASCII)


def names_in(data: bytes, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Each name with its offset. A plain word counts only in backticks, or before a bracket."""
    for match in _WORD.finditer(data, start, end):
        word, at = match[0].rstrip(b"./-"), match.start()
        after = data[at + len(word) : at + len(word) + 1]
        is_quoted = after == b"`" and data[at - 1 : at] == b"`"
        if not (is_quoted or after == b"(" or _CODE_LIKE.search(word)):
            continue
        text = word.decode("utf-8", "replace")
        yield at, text
        if not text.isascii():  # a name may stand right against the words of another script
            yield from ((at, name) for name in dict.fromkeys(_AMONG_OTHER_SCRIPTS.findall(text)))


def last_names(name: str) -> set[str]:
    """By which the definitions or modules that this could mean are looked up."""
    paths = {name}
    if language := languages.of_file(name):
        spelling = language.spelling
        paths.add(spelling.stem_of(name).removesuffix(f"/{spelling.package_file}"))
    return {path.replace("/", ".").rpartition(".")[2] for path in paths}


def meaning(index: Index, name: str) -> Node | None:
    """A dependency's definition is meant only by its whole id."""
    is_id = "://" in name
    found = symbols.matches(index, name)
    if not found and not is_id:
        found = _at_end_of_path(index, name)
    if len(found) == 1 and (is_id or found[0].origin == "own"):
        return found[0]
    return None


def _at_end_of_path(index: Index, path: str) -> list[Node]:
    """An agent often gives a file by its absolute path."""
    names = path.split("/")
    for start in range(1, len(names) - 1):
        tail = "/".join(names[start:])
        if found := [node for node in symbols.matches(index, tail) if node.file == tail]:
            return found
    return []


def about(index: Index, root: str, nodes: Sequence[Node]) -> list[PassageRow]:
    """Oldest first. It reads the archive itself, so it is current and needs no table library."""
    if not nodes:
        return []
    ids = {node.id for node in nodes}
    wanted = {node.name for node in nodes}

    @cache
    def is_meant(name: str) -> bool:
        node = meaning(index, name) if last_names(name) & wanted else None
        return bool(node and node.id in ids)

    pattern = re.compile("|".join(map(re.escape, sorted(wanted))).encode("utf-8", "replace"))
    literal = nodes[0].name if len(wanted) == 1 else ""
    rows = []
    for path, data in search.holding(folders.root_of(root), literal):
        if offsets := [at for at, name in _names_near(pattern, data) if is_meant(name)]:
            rows += _first_in_each_exchange(Conversation(path, data), offsets, root)
    return sorted(rows, key=lambda row: (row["time"], row["file"], row["line"] or 0))


def _names_near(pattern: re.Pattern[bytes], data: bytes) -> Iterator[tuple[int, str]]:
    """The names on the lines where the pattern matches."""
    searched_to = 0
    for match in pattern.finditer(data):
        if match.start() >= searched_to:
            searched_to = archive.line_end(data, match.end())
            yield from names_in(data, archive.line_start(data, match.start()), searched_to)


def _first_in_each_exchange(
    conversation: Conversation, offsets: list[int], root: str
) -> list[PassageRow]:
    passages = {}
    for at in offsets:
        exchange = conversation.around(at)
        if exchange and exchange not in passages:
            passages[exchange] = search.passage(conversation, exchange, (at,), root)
    return list(passages.values())
