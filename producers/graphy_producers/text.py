"""Source bytes to clean UTF-8, and the limits past which a file is not read."""

from __future__ import annotations

import codecs
import re

from graphy_producers.facts import Unreadable

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 2000

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_LINE = re.compile(rb"\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def too_large(size: int) -> str:
    return f"too large: {size / 2**20:.1f} MiB, and the limit is {MAX_BYTES // 2**20} MiB"


def decode(data: bytes) -> str:
    """The text that an editor would show, with `\\n` line ends."""
    text = _decode(data)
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


def _decode(data: bytes) -> str:
    encodings = [name for mark, name in _BOMS if data.startswith(mark)][:1]
    head = data[:400]
    if not encodings and b"\0" in head:
        for name, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
            if high.count(0) > 0.7 * len(high) and 0 not in low:
                encodings.append(name)
    if declared := _CODING_LINE.match(head):
        encodings.append(declared[1].decode())
    for name in (*encodings, "utf-8", "cp1252"):
        try:
            text = data.decode(name)
            text.encode()  # some codecs let lone surrogates through
        except (ValueError, LookupError):
            continue
        return text
    return data.decode("latin-1")


def _is_minified(text: str) -> bool:
    if len(text) < 10_000 or len(text) < 1000 * (text.count("\n") + 1):
        return False
    return sum(map(text.count, "(;")) * 100 > len(text)  # long constants and tables are not minified code
