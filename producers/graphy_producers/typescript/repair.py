"""Rewrites the valid TypeScript that the grammar cannot parse.

Every rewrite keeps the length and the lines, so the tree's offsets still index the original text.
"""

from __future__ import annotations

import re

_VARIANCE = re.compile(rb"([<,]\s*(?:/\*(?:[^*]|\*(?!/))*\*/\s*)?(?:const\s+)?)((?:in +out|in|out) +)(?=[A-Za-z_$][\w$]*\s*(?:[,>=]|extends\b))")  # fmt: skip
_TYPE_STAR = re.compile(rb"(\bexport\s+)(type)(?=\s*\*)")
_IMPORT_TYPE = re.compile(rb"""(?<=typeof )import\(["'][^"'\n]+["']\)|\bimport\(["'][^"'\n]+["']\)(?=\.(?!then\b|catch\b|finally\b))""")  # fmt: skip
# A generic call signature on a new line, after a member that ends without a separator.
_SIGNATURE = re.compile(rb"([\w$>)\]}\"'][ \t]*(?://[^\n]*)?\n(?:\s*(?:/\*(?:[^*]|\*(?!/))*\*/|//[^\n]*\n))*\s*)[ \t](?=<(?:\s*(?:const\s+)?[A-Z_]\w*\s*(?:[,>=]|extends\b)))")  # fmt: skip
_ACCESSOR = re.compile(rb"(\bstatic\s+|\boverride\s+)(accessor)(?=\s+[\w$#])")


def _blank_second(match: re.Match[bytes]) -> bytes:
    return match[1] + b" " * len(match[2])


def repaired(source: bytes) -> bytes:
    for pattern in (_VARIANCE, _TYPE_STAR, _ACCESSOR):
        source = pattern.sub(_blank_second, source)
    source = _IMPORT_TYPE.sub(lambda match: b"_" * len(match[0]), source)
    return _SIGNATURE.sub(rb"\1;", source)
