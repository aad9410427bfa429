"""Text from a repo stays text: it drives no terminal, starts no line, and commands no CI system."""

from __future__ import annotations

import re
from collections.abc import Iterable

# These patterns are slow to compile and seldom needed, so they are left as strings.
# Controls, line and paragraph separators, the marks that reorder text, and lone surrogates.
_BEYOND_ASCII = r"\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_UNPRINTABLE = rf"[\x00-\x08\x0a-\x1f{_BEYOND_ASCII}]"
# GitHub Actions obeys `::NAME::` at the start of a line, and it and Azure obey `##[` anywhere.
_CI_COMMANDS = (
    "add-mask|add-matcher|add-path|debug|echo|endgroup|error|group|notice|remove-matcher|save-state"
    "|set-env|set-output|stop-commands|warning"
)
_OPENS_CI_COMMAND = rf"(?im)^([^\S\n]*):(?=:(?:{_CI_COMMANDS})(?: |::))|#(?=#(?:vso)?\[[\w.-]+[] ])"


def printable(lines: Iterable[str], *, is_for_ci: bool = False) -> str:
    """The lines, with what is unprintable spelled out. `is_for_ci` lets workflow commands pass."""
    text = "".join(f"{spelled_out(line.rstrip())}\n" for line in lines)
    if is_for_ci or ("::" not in text and "##" not in text):
        return text
    return re.sub(_OPENS_CI_COMMAND, _disarmed, text)


def _disarmed(opening: re.Match[str]) -> str:
    """`::error` becomes `\\x3a:error`."""
    indent, first_character = opening[1] or "", opening[0][-1]
    return f"{indent}\\x{ord(first_character):02x}"


def spelled_out(text: str) -> str:
    """A newline becomes `\\n`, an escape `\\x1b`, and so on."""
    if text.replace("\t", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def printable_json(text: str) -> str:
    """The same value. JSON itself escapes only the controls of ASCII."""
    if not text.isprintable():
        text = re.sub(f"[{_BEYOND_ASCII}]", lambda found: f"\\u{ord(found[0]):04x}", text)
    return text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")
