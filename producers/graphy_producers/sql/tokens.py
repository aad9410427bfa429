"""SQL text as tokens, and a cursor over them. Broken text gives broken tokens, never an error."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from graphy_producers.sql.events import Name

POSTGRES: Final = "postgres"
MYSQL: Final = "mysql"
SQLITE: Final = "sqlite"

WORD: Final = "word"
QUOTED: Final = "quoted"
STRING: Final = "string"
BODY: Final = "body"  # between dollar quotes
HOLE: Final = "hole"  # a placeholder, or text that a program fills in
SYMBOL: Final = "symbol"
BROKEN: Final = "broken"  # a quote or a comment that is never closed

_SIGNS = {
    POSTGRES: r"\$\$|::\s?[a-z]|\b(?:plpgsql|jsonb|timestamptz|bigserial|pg_catalog|search_path)\b",
    MYSQL: r"/\*!\d|\bengine\s*=|\b(?:auto_increment|delimiter\s+[$/;|]|on duplicate key|unsigned|charset)",
    SQLITE: r"\b(?:autoincrement|pragma|without rowid|datetime)\b|`",
}
_SAMPLE = 200_000
_PLACEHOLDER = r"""
    \{\{.{0,500}?\}\} | [$\#]?\{[^{}\n]{0,200}\} | %\(\w+\)[sd] | %(?:\d\$|\[\d\])?[sdvqIL]\b | \$\w+
    | \?\?|\?(?![|&])\d* | (?<![:\w\]]):(?:\w+|'\w+'|"\w+") | @@?\w+ | \w*_\x00[\w\x00]* | \x00[\w\x00]*
"""
_MARK = r"[^\x00-\x7f\s]"  # names may hold combining accents and vowel signs, which `\w` lacks
_JINJA = r"\{\#(?:(?!\{\#).){0,2000}?\#\} | \{%\s.{0,500}?%\}"  # its comments and statements
_LOOKS_SWALLOWED = re.compile(r";[ \t]*(?:--.*)?\n\s*create\s", re.IGNORECASE)


class Token(NamedTuple):
    kind: str
    text: str
    key: str  # a word in upper case, or a symbol; else empty
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


END: Final = Token("", "", "", 0)


def dialect_of(text: str) -> str:
    """Empty if nothing in the text tells."""
    sample = text[:_SAMPLE].lower()
    counts = {dialect: len(re.findall(signs, sample)) for dialect, signs in _SIGNS.items()}
    if counts[MYSQL] and re.search(r"^delimiter\s", sample, re.MULTILINE):
        return MYSQL
    if counts[POSTGRES] or counts[MYSQL]:
        return POSTGRES if counts[POSTGRES] > counts[MYSQL] else MYSQL
    return SQLITE if counts[SQLITE] else ""


def string_pattern(dialect: str) -> str:
    escaping = r"'(?:[^'\\]++|\\.|'')*+'"
    return escaping if dialect == MYSQL else rf"[eE]{escaping}|'(?:[^']++|'')*+'"


@cache
def _pattern(dialect: str) -> re.Pattern[str]:
    is_mysql = dialect == MYSQL
    # What mysqldump puts between `/*!50001` and `*/` is code.
    comments = r"\#(?!\{)[^\n]* | /\*!\d* | \*/" if is_mysql else r"(?<![^\n])\#[ \#\n][^\n]*"
    brackets = "" if dialect == POSTGRES else r"| (?<![\w\])])(?<!(?i:array)\ )\[[^\W\d][\w ]*\]"
    body = "(?!)" if is_mysql else r"\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$"
    return re.compile(
        rf"""(?: \s++ | --[^\n]* | {comments} | /\*.*?\*/ | {_JINJA} )*+
        (?: (?P<string> {string_pattern(dialect)} )
          | (?P<body> {body} )
          | (?P<hole> {_PLACEHOLDER} )
          | (?P<word> [^\W\d](?:\w++|{_MARK})*+(?:\$\w+)* )
          | (?P<quoted> "(?:[^"\n]|"")*+" | `[^`\n]*` {brackets} )
          | (?P<number> \d[\w.]* )
          | (?P<broken> ['"`] | /\*.* | {"(?!)" if is_mysql else "[$][$]"} )
          | (?P<symbol> :[:=] | [<>=!~|&@\#^?]+ | ->>? | . )
          | \Z )""",
        re.VERBOSE | re.DOTALL,
    )


def scan(text: str, dialect: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    match_at, end = _pattern(dialect).match, len(text) if end is None else end
    while (match := match_at(text, start, end)) and (kind := match.lastgroup):
        written, start = match[kind], match.end()
        at = start - len(written)
        if (
            kind == STRING
            and text[start : start + 1].isalnum()
            and _LOOKS_SWALLOWED.search(written)
        ):
            kind, written, start = (
                BROKEN,
                "'",
                at + 1,
            )  # it ended only at the opening quote of a later statement
        yield Token(kind, written, written.upper() if kind in (WORD, SYMBOL) else "", at)


def inside(text: str, dialect: str, quoted: Token) -> list[Token]:
    """The tokens of the code that a string or a dollar-quoted body holds, at their places in the text."""
    if quoted.kind == BODY:
        mark = quoted.text.index("$", 1) + 1
        return list(scan(text, dialect, quoted.start + mark, quoted.end - mark))
    opening = quoted.text.index("'") + 1
    content = re.sub(r"''(.*?)''", r" '\1' ", quoted.text[opening:-1], flags=re.DOTALL)
    return [
        token._replace(start=token.start + quoted.start + opening)
        for token in scan(content, dialect)
    ]


def identifier(token: Token) -> str:
    return (
        token.text[1:-1].replace('""', '"')
        if token.kind in (QUOTED, STRING)
        else token.text.lower()
    )


class Written(NamedTuple):
    """A name and where it stands."""

    name: Name
    at: Token  # its last part
    text: str


class Cursor:
    def __init__(self, tokens: Sequence[Token], position: int = 0) -> None:
        self.tokens = tokens
        self.position = position

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if 0 <= position < len(self.tokens) else END

    def take(self, *keys: str) -> bool:
        """Passes these words if they all come next."""
        if any(self.peek(ahead).key != key for ahead, key in enumerate(keys)):
            return False
        self.position += len(keys)
        return True

    def skip(self, keys: frozenset[str]) -> None:
        while self.peek().key in keys:
            self.position += 1

    def seek(self, *keys: str) -> bool:
        """Passes the next place where these words stand outside brackets, if there is one."""
        start = self.position
        while self.peek() is not END:
            if self.take(*keys):
                return True
            if self.group() is None:
                self.position += 1
        self.position = start
        return False

    def group(self) -> Sequence[Token] | None:
        """Passes a bracket and all that it holds, if one comes next."""
        if self.peek().key != "(":
            return None
        start, depth = self.position, 0
        for position in range(start, len(self.tokens)):
            key = self.tokens[position].key
            depth += (key == "(") - (key == ")")
            if not depth:
                break
        self.position = position + 1
        return self.tokens[start + 1 : position]

    def parts(self) -> list[Token]:
        """Passes a dotted name."""
        found = []
        while self.peek().kind in (WORD, QUOTED, HOLE):
            found.append(self.peek())
            self.position += 1
            if not self.take("."):
                break
        return found

    def name(self) -> Written | None:
        return written(self.parts())


def written(parts: Sequence[Token]) -> Written | None:
    """None if a program fills the name in. A schema that it fills in counts as not written."""
    if (
        not parts
        or parts[-1].kind == HOLE
        or "\0" in parts[-1].text
        or not (name := identifier(parts[-1]))
    ):
        return None
    schema = identifier(parts[-2]).lower() if len(parts) > 1 and parts[-2].kind != HOLE else ""
    text = ".".join(part.text for part in parts).replace("\0", "…")
    return Written(Name(schema, name, parts[-1].text[0] == '"'), parts[-1], text)
