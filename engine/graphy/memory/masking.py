"""Masks the secrets that can be recognised by their form, and leaves code that merely talks about secrets alone."""

from __future__ import annotations

import re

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


def masked(text: str) -> str:
    """Patterns are compiled only for text that may need them, since that is most of what a small capture costs."""
    lowered = text.lower()
    if "private key" in lowered:
        text = re.sub(_KEY_BLOCK, MASK, text, flags=re.DOTALL)
    if re.search(r"[\w-]{14}", text):
        text = re.sub(_TOKEN, MASK, text)
    if any(word in lowered for word in ("://", "bearer", "authorization")):
        text = re.sub(_AFTER, lambda match: (match[1] or match[2] or match[3]) + MASK, text)
    if any(word in lowered for word in ("pass", "pwd", "secret", "token", "key", "credential")):
        text = re.sub(_ASSIGNMENT, _assigned, text)
    return text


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
