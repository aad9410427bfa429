"""Rewrites the valid TypeScript that the grammar cannot parse.

Every rewrite keeps the length and the lines, so the tree's offsets still index the original text.
"""

from __future__ import annotations

import re

from tree_sitter import Node

_BLOCK_COMMENT = rb"/\*(?:[^*]|\*(?!/))*\*/"
_PARAMETER = rb"[A-Za-z_$][\w$]*\s*(?:[,>=]|extends\b)"
_IMPORT = rb"""import\(["'][^"'\n]+["']\)"""

_VARIANCE = re.compile(
    rb"([<,]\s*(?:%b\s*)?(?:const\s+)?)((?:in +out|in|out) +)(?=%b)" % (_BLOCK_COMMENT, _PARAMETER)
)
_TYPE_STAR = re.compile(rb"(\bexport\s+)(type)(?=\s*\*)")
_ACCESSOR = re.compile(rb"(\bstatic\s+|\boverride\s+)(accessor)(?=\s+[\w$#])")
_ESCAPED_BACKTICK = re.compile(rb"([^\\])(\\`)")
_IMPORT_TYPE = re.compile(
    rb"(?<=typeof )%b|\b%b(?=\.(?!then\b|catch\b|finally\b))" % (_IMPORT, _IMPORT)
)
# In a function's type, an optional parameter that is unpacked: `({ a, b }?: Options) => void`.
_OPTIONAL_PATTERN = re.compile(rb"(?<=\()\{[^{}()]*\}(?=\?:)")
_RESPELLINGS = {
    # Members that are named like modifiers.
    re.compile(rb"\b(abstrac|accesso)[tr](?=\??:)"): rb"\1_",
    # `[K in T]? : V`
    re.compile(rb"\]([-+]?\?)( +):"): rb"]\2\1:",
    # A `global` block inside `declare module`.
    re.compile(rb"(?m)^([ \t]*)[ \t]global \{"): rb"\1module _{",
    # A parameter that is named like a type.
    re.compile(rb"\((?:a(ny)|s(tring)|n(umber))\)(?= =>)"): rb"(_\1\2\3)",
}
# A generic call signature on a new line, after a member that ends without a separator.
_MEMBER_END = rb"""(?:[\w$)\]}"']|(?<!=)>)[ \t]*(?://[^\n]*)?\n"""
_COMMENT_LINES = rb"(?:\s*(?:%b|//[^\n]*\n))*" % _BLOCK_COMMENT
_SIGNATURE = re.compile(
    rb"(%b%b\s*)[ \t](?=<\s*(?:const\s+)?%b)" % (_MEMBER_END, _COMMENT_LINES, _PARAMETER)
)
_UNNAMED_DEFAULT = re.compile(r"^export default function(?= ?[<(])", re.MULTILINE)


def _blank_second(match: re.Match[bytes]) -> bytes:
    return match[1] + b" " * len(match[2])


def _as_one_name(match: re.Match[bytes]) -> bytes:
    return re.sub(rb"[^\r\n]", b" ", match[0][:-1]) + b"_"


def repaired(source: bytes) -> bytes:
    for pattern in (_VARIANCE, _TYPE_STAR, _ACCESSOR, _ESCAPED_BACKTICK):
        source = pattern.sub(_blank_second, source)
    source = _IMPORT_TYPE.sub(lambda match: b"_" * len(match[0]), source)
    source = _OPTIONAL_PATTERN.sub(_as_one_name, source)
    for pattern, replacement in _RESPELLINGS.items():
        source = pattern.sub(replacement, source)
    return _SIGNATURE.sub(rb"\1;", source)


def with_default_named(text: str) -> str:
    """The grammar wants a name for a function that has no body."""
    return _UNNAMED_DEFAULT.sub("export function default", text)


def damage(root: Node) -> int:
    """How many bytes lie inside syntax errors."""
    total, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            total += node.end_byte - node.start_byte + 1
        else:
            pending += [child for child in node.children if child.has_error]
    return total
