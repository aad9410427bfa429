"""Masks the secrets that are recognised by their form, and leaves talk about secrets alone.

`API_KEY = "f3a9c07e"` becomes `API_KEY = "[masked]"`, while `api_key = settings.key` stays.

The patterns stay text until one is needed, since compiling them is much of what a capture costs.
Each takes linear time: a repeat is bounded, or can begin only once in a run of its characters.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

MASK = "[masked]"
_LOOKAHEAD = 82  # enough to see a line break and the next indent
# What a mail, a comment, a diff, a listing or a string literal puts between two lines of a key.
_KEY_GAP = r"(?:[\s>#*|+\"',-]|//|\\[rn]|\d{1,6}[\t→:]){1,40}+"
_KEY_BLOCK = (
    r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY[A-Z ]{0,40}-----"
    r"(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z0-9 ]{1,60}-----"
    rf"|(?:{_KEY_GAP}(?:[\w+/=]{{16,}}|(?:Proc-Type|DEK-Info): [\w,-]+))*)"
)
_TOKEN = (
    r"(?<![\w-])(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
    r"|(?:gh[pousr]|npm|hf|whsec|[sr]k_(?:live|test))_[A-Za-z0-9]{16,}"
    r"|(?:github_pat_|glpat-|pypi-Ag|dckr_pat_|dop_v1_|shpat_|xox[abeprs]-|xapp-)[\w-]{10,}"
    r"|sk-(?=[\w-]*[\dA-Z])[\w-]{20,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
)
_TOKEN_HINTS = (
    "akia", "asia", "aiza", "ya29.", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_",
    "whsec_", "k_live_", "k_test_", "_pat_", "glpat-", "pypi-ag", "dop_v1_", "shpat_", "xox",
    "xapp-", "sk-", "sg.", "eyj",
)  # fmt: skip
# A password may hold a slash, but in `http://host:8080/a@b` and `http://[::1]/a@b` a path begins.
_URL_PASSWORD = r"[^\s/]{1,300}(?=@[\w\[])|(?!\d{1,5}/|[\w:]{0,40}\])[^\s@]{1,300}(?=@[\w\[])"
# A secret after a lead, which is kept: in a URL, in a webhook's path, or in a header.
_AFTER = (
    rf"(://[^\s/:@]{{0,200}}:)(?![$<{{])(?:{_URL_PASSWORD})"
    r"|(hooks\.slack\.com/services/)[\w/]{20,}"
    r"|(?i:(\b(?:bearer|authorization\W{1,4}(?:basic|token)) +)"
    r"(?=[\w.~+/=-]{24}|[\w.~+/-]{0,24}[\d=])[\w.~+/=-]{8,})"
)

_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential")
_NAME = (
    r"(?i:(?:pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|signing|auth|encryption|master)[ _-]?key)"
    # `SECRET_KEY_BASE` and `PASSWORD_2` hold a secret; `TOKEN_URL` and `password_file` do not.
    r"(?:[_-]?(?:key|base|value|salt|string"
    r"|prod|production|staging|dev|test|live|old|new|\d{1,2})){0,3})"
)
# A type between the name and the sign: `: &'static str`, `: str | None`, ` []byte`, `[32]`.
_TYPE_WORD = r"[\w.<>\[\]?]{1,40}+"
_TYPE = (
    rf": ?&?(?:'\w{{1,10}} )?{_TYPE_WORD}(?:(?: \| |, ){_TYPE_WORD}){{0,3}}"
    r"| (?:string|\[\]byte)|\[\d{0,4}\]"
)
_ASSIGNMENT = (
    rf"(?P<name>{_NAME})"
    rf"(?P<sign>(?:\\?[\"'`]|\*\*)?\]?(?:(?:{_TYPE})(?= =[^=]|= ?[\"']))?"
    r"[ \t]{0,80}+(?::=|=>|[:=])(?:\*\*(?=\s))?[ \t]{0,80}+)"
    r"(?P<wrap>(?:[(\\]|[|>][+-]?)?\r?\n[ \t>]{0,80}+)?"
)
_QUOTED = (
    r"(?:[bBfFrRuUL@$]{1,2}#?)?(?:(?P<fence>\"\"\"|''')(?P<long>(?s:.{3,4000}?))(?P=fence)"
    r"|(?P<quote>\\?[\"'`])"
    r"(?P<short>(?:(?!(?P=quote))(?:\\.(?=.{0,200}?(?P=quote))|.)){3,4000}+)(?P=quote))"
)
_BARE = r"[^\s\"'`,;&=][^\s\"'`,;&]{2,500}+"
_BARE_SETTING = r"[^\s\"'`,;&=](?:[^\s\"'`,;&]|[,;&](?=[^\s&\"'`])){2,500}+"
_PLACEHOLDER = r"\$\{|\{\{|\{\w+\}|<.*>$|\$[A-Z_]+$|\$\("
_CODE = r"[$<{%*]|\[masked|[A-Za-z_][\w.]{0,200}+[(\[]"
_ATTRIBUTE = r"[A-Za-z_]\w*+(\.[A-Za-z_]\w*+)++\W*+$"
_TYPE_OR_CONSTANT = (
    r"(?i)(str|string|bytes|int|number|bool(ean)?"  # as in `password: str`
    r"|any|none|null|nil|undefined|true|false)\W*+"
)


class _Span(NamedTuple):
    start: int
    end: int


def masked(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = re.sub(_KEY_BLOCK, MASK, text, flags=re.DOTALL)
    text = _on_lines(text, _TOKEN_HINTS, _TOKEN, lambda match: MASK)
    hints = ["bearer", "authorization", "hooks.slack"]
    if "@" in text:
        hints.append("://")
    text = _on_lines(text, hints, _AFTER, _masked_after_lead)
    return _without_assigned_secrets(text)


def _masked_after_lead(match: re.Match[str]) -> str:
    lead = next(filter(None, match.groups()))
    return lead + MASK


def _on_lines(
    text: str, hints: Sequence[str], pattern: str, replace: Callable[[re.Match[str]], str]
) -> str:
    """Only on lines with a hint, since running the patterns is slower than looking for those."""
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


def _without_assigned_secrets(text: str) -> str:
    pieces, copied = [], 0
    for line in _lines_with(text, _NAME_HINTS):
        for assignment in re.compile(_ASSIGNMENT).finditer(text, line.start, line.end + _LOOKAHEAD):
            if copied <= assignment.start() < line.end and (secret := _secret_after(assignment)):
                pieces += [text[copied : secret.start], MASK]
                copied = secret.end
    return "".join([*pieces, text[copied:]])


def _lines_with(text: str, hints: Sequence[str]) -> list[_Span]:
    # Of the same length, as `text.lower()` may not be.
    lowered = text.encode("ascii", "replace").decode().lower()
    found = set()
    for hint in hints:
        at = lowered.find(hint)
        while at >= 0:
            end = lowered.find("\n", at)
            line = _Span(lowered.rfind("\n", 0, at) + 1, len(text) if end < 0 else end)
            found.add(line)
            at = lowered.find(hint, line.end)
    return sorted(found)


def _secret_after(assignment: re.Match[str]) -> _Span | None:
    """Where the assigned value is, if it looks like a secret."""
    text, start = assignment.string, assignment.end()
    if text.startswith(("```", "="), start):  # a block of code, or a comparison
        return None
    if quoted := re.compile(_QUOTED).match(text, start):
        return _quoted_secret(assignment, quoted)
    if re.compile(_CODE).match(text, start):
        return None
    return _bare_secret(assignment)


def _quoted_secret(assignment: re.Match[str], quoted: re.Match[str]) -> _Span | None:
    if assignment["wrap"]:  # the string is on the next line, as below `class Token:`
        is_docstring = quoted["fence"] and "=" not in assignment["sign"]
        is_next_key = quoted.string.startswith(":", quoted.end())
        if is_docstring or is_next_key:
            return None
    value = "long" if quoted["fence"] else "short"
    if _is_closing(quoted) or re.match(_PLACEHOLDER, quoted[value]):
        return None
    return _Span(*quoted.span(value))


def _bare_secret(assignment: re.Match[str]) -> _Span | None:
    text, start, sign = assignment.string, assignment.end(), assignment["sign"]
    # In a query string or among arguments, `,`, `;` and `&` end a value. In a setting they do not.
    before = text[max(0, assignment.start() - 80) : assignment.start()]
    is_own_line = re.search(r"(?:^|\n)[ \t>*-]*+(?:export |ENV )?[\w.*-]*+\Z", before)
    is_variable = assignment["name"].isupper() and not re.search(r"[?&;(,] ?\w*+\Z", before)
    is_whole = (is_own_line or is_variable) and " =" not in sign
    found = re.compile(_BARE_SETTING if is_whole else _BARE).match(text, start)
    if not found or not _is_bare_secret(assignment, found):
        return None
    rest = re.compile(r"[^\s\"'`,;&]*").match(text, found.end())
    return _Span(start, (rest or found).end())


def _is_closing(quoted: re.Match[str]) -> bool:
    """Whether its first quote ends a string, as in `input("Password: ") + "x"`."""
    if not quoted["short"] or not re.match(r"[)\],;]?\s|\)", quoted["short"]):
        return False
    before = quoted.string[max(0, quoted.start() - 200) : quoted.start()].rpartition("\n")[2]
    return before.count(quoted["quote"]) % 2 == 1


def _is_bare_secret(assignment: re.Match[str], found: re.Match[str]) -> bool:
    name, sign, value = assignment["name"], assignment["sign"], found[0]
    if re.match(_ATTRIBUTE, value):
        return False
    is_last = found.string[found.end() : found.end() + 1] in ("", "\n", "\r")
    # In `token = other`, a variable; in prose, a word.
    is_word = bool(re.fullmatch(r"[A-Za-z_]++[^\w=]*+", value))
    # Most lines below `password:` or `PASSWORD=` are the next statement or setting.
    if assignment["wrap"]:
        is_statement = re.search(r"^[A-Za-z_][\w.-]*+(:|[+*/|]?=(?!=*$)|\+\+)|^[-#=/]{2}", value)
        is_punctuation = not re.search(r"[A-Za-z0-9]", value)
        return is_last and not (is_word or is_statement or is_punctuation)
    if name.isupper() and sign == "=":
        return True
    is_named_for_secret = re.fullmatch(r"\w++\W*+", value) and re.search(
        r"(?i)(pass|pwd|secret|token|key)[a-z_]{0,40}+\W*+$", value
    )
    if is_named_for_secret or re.fullmatch(_TYPE_OR_CONSTANT, value):
        return False
    is_password = name.lower().startswith(("pass", "pwd"))
    is_label = is_password and sign.replace("*", "") == ": " and is_last
    return sign == "=" or is_label or not is_word
