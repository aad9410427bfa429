"""Masks the secrets that can be recognised by their form, and leaves code that merely talks about secrets alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

MASK = "[masked]"
_KEY_BLOCK = (
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z0-9 ]+-----|(?:(?:\s|\\n)+[\w+/=]{16,})*)"
)
_TOKEN = (
    r"(?<![\w-])(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:gh[pousr]|npm|hf|whsec|[sr]k_(?:live|test))_[A-Za-z0-9]{16,}"
    r"|(?:github_pat_|glpat-|pypi-Ag|dckr_pat_|dop_v1_|shpat_|xox[abeprs]-|xapp-)[\w-]{10,}|sk-(?=[\w-]*[\dA-Z])[\w-]{20,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
)
# Each of these keeps its first group.
_AFTER = (
    r"(://[^\s/:@]{0,200}:)(?![$<{])[^\s/]{1,300}(?=@[\w\[])"
    r"|(hooks\.slack\.com/services/)[\w/]{20,}"
    r"|(?i:(\b(?:bearer|authorization\W{1,4}(?:basic|token)) +)(?=[\w.~+/-]*[\d=]|[\w.~+/=-]{24})[\w.~+/=-]{8,})"
)
_ASSIGNMENT = (
    r"(?P<name>(?i:pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|secret|token|credentials?|(?:api|access|secret|private|account|signing|auth)[_-]?key))"
    r"(?P<sign>\\?[\"']?\]?(?:: ?\w+ (?==))?[ \t]*(?::=|=>|[:=])[ \t]*)"
    r"(?:(?P<quote>\\?[\"'])(?P<quoted>(?:(?!(?P=quote)).){3,4000})(?P=quote)|(?P<bare>[^\s\"'`,;&=][^\s\"'`,;&]{2,4000}))"
)
_CODE = r"[$<{%*]|\[masked|[A-Za-z_][\w.]*[(\[]|[A-Za-z_]\w*(\.[A-Za-z_]\w*)+\W*$"
_TYPES = r"(?i)(str|string|bytes|int|number|bool(ean)?|any|none|null|nil|undefined|true|false"
_TYPES += r"|\w*(pass|pwd|secret|token|key)[a-z_]*)\W*"


_TOKEN_HINTS = (
    "akia", "asia", "aiza", "ya29.", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_", "whsec_", "k_live_",
    "k_test_", "_pat_", "glpat-", "pypi-ag", "dop_v1_", "shpat_", "xox", "xapp-", "sk-", "sg.", "eyj",
)  # fmt: skip


def masked(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = re.sub(_KEY_BLOCK, MASK, text, flags=re.DOTALL)
    text = _on_lines(text, _TOKEN_HINTS, _TOKEN, lambda match: MASK)
    hints = ("bearer", "authorization", "hooks.slack", *["://"] * ("@" in text))
    text = _on_lines(text, hints, _AFTER, lambda match: (match[1] or match[2] or match[3]) + MASK)
    return _on_lines(text, ("pass", "pwd", "secret", "token", "key", "credential"), _ASSIGNMENT, _assigned)


def _on_lines(text: str, hints: Sequence[str], pattern: str, replace: Callable[[re.Match[str]], str]) -> str:
    """Only on lines with a hint, since compiling and running the patterns is most of what a capture costs."""
    lowered = text.lower()
    if not (present := [hint for hint in hints if hint in lowered]):
        return text
    lines = text.split("\n")
    for at, line in enumerate(lowered.split("\n")):
        for hint in present:
            if hint in line:
                lines[at] = re.sub(pattern, replace, lines[at])
                break
    return "\n".join(lines)


def _assigned(match: re.Match[str]) -> str:
    name, sign, quote, value = match["name"], match["sign"], match["quote"] or "", match["quoted"] or match["bare"]
    if quote:
        is_secret = not re.match(r"\$\{|\{\{|<.*>$", value)
    else:
        is_word = bool(re.fullmatch(r"[A-Za-z_]+\W*", value))  # in `token = other`, a variable; in prose, a word
        is_last = match.string[match.end() : match.end() + 1] in ("", "\n")
        is_setting = sign == "=" or (sign == ": " and is_last and name.lower().startswith(("pass", "pwd")))
        is_upper = name.isupper() and sign == "="
        is_secret = (
            not re.match(_CODE, value) and (is_upper or not re.fullmatch(_TYPES, value)) and (is_setting or not is_word)
        )
    return f"{name}{sign}{quote}{MASK}{quote}" if is_secret else match[0]
