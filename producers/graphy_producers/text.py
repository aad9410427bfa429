"""Source bytes to clean UTF-8, and the limits past which a file is not read."""

from __future__ import annotations

import re

from graphy_producers.facts import Unreadable

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 2000

# Each code page that may be chosen is one more that a file with a single `é` can be mistaken for,
# so the rare ones are left out. So are UTF-7, HZ and ISO-2022, whose escapes ordinary ASCII holds.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("ascii", "cp1252", "iso8859-1", "iso8859-15", "mac-roman"),
    *("cp1251", "koi8-r", "cp1253", "cp1254", "iso8859-9", "cp1255", "cp1256", "cp1258"),
    *("shift_jis", "cp932", "euc-jp", "gb18030", "big5", "euc-kr", "cp949"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def too_large(size: int) -> str:
    return f"too large: {size / 2**20:.1f} MiB, and the limit is {MAX_BYTES // 2**20} MiB"


def decode(data: bytes) -> str:
    """The text that an editor would show, with `\\n` line ends."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    text = data.decode(found["encoding"] or "utf-8", "replace")  # binary data has no encoding
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def source_text(data: bytes, may_be_minified: bool = False) -> str:
    if len(data) > MAX_BYTES:
        raise Unreadable(too_large(len(data)))
    text = decode(data)
    if "\0" in text or len(_CONTROL.findall(text, 0, 4096)) > 64:
        raise Unreadable("binary, not source text")
    if may_be_minified and _is_minified(text):
        raise Unreadable("minified: its lines average over 1,000 characters of code")
    return text.removesuffix("\x1a")  # DOS editors end a file with it


def _is_minified(text: str) -> bool:
    if len(text) < 10_000 or len(text) < 1000 * (text.count("\n") + 1):
        return False
    return sum(map(text.count, "(;")) * 100 > len(text)  # long constants and tables are not minified code
