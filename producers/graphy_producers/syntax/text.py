"""Source bytes to clean UTF-8, and the limits past which a file is not read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from graphy_producers.unreadable import Unreadable

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 2000
MAX_CHAIN = 20_000

# Each code page that may be guessed is one more that a file with a single `é` can be mistaken for.
# So the others are allowed only in a file that names its own, which chardet then follows.
_UNNAMED = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("ascii", "cp1252", "iso8859-1", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_CODING_LINE = re.compile(rb"(?:.*\n)??[ \t\f]*#.*coding[:=]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")

_decoded: dict[bytes, str] = {}


def too_large(size: int, limit: int = MAX_BYTES) -> str:
    return f"too large: {size / 2**20:.1f} MiB, and the limit is {limit // 2**20} MiB"


def decode(data: bytes) -> str:
    """The text that an editor would show, with `\\n` line ends."""
    if (known := _decoded.get(data)) is not None:
        return known

    import chardet

    allowed = None if _CODING_LINE.match(data, 0, 400) else _UNNAMED
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=allowed)
    text = data.decode(found["encoding"] or "utf-8", "replace")  # binary data has no encoding
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


@contextmanager
def decoded_together(files: Iterable[bytes]) -> Iterator[None]:
    """Decodes these files one after another, for `decode` to give out meanwhile.

    chardet's tables fill the processor's cache. Taking turns with a parser slows both by a tenth.
    """
    with suppress(Exception):  # it is raised again, for the file that causes it
        _decoded.update({data: decode(data) for data in files})
    try:
        yield
    finally:
        _decoded.clear()


def source_text(data: bytes, may_be_minified: bool = False) -> str:
    if len(data) > MAX_BYTES:
        raise Unreadable(too_large(len(data)))
    text = decode(data)
    if _is_binary(text):
        raise Unreadable("binary, not source text")
    if may_be_minified and _is_minified(text):
        raise Unreadable("minified: its lines average over 1,000 characters of code")
    return text.removesuffix("\x1a")  # DOS editors end a file with it


def _is_binary(text: str) -> bool:
    return "\0" in text or len(_CONTROL.findall(text, 0, 4096)) > 64


def _is_minified(text: str) -> bool:
    line_count = text.count("\n") + 1
    if len(text) < 10_000 or len(text) < 1000 * line_count:
        return False
    # Long constants and tables have long lines too, but few calls and statements.
    marks_of_code = text.count("(") + text.count(";")
    return marks_of_code * 100 > len(text)
