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

# The kinds of token. Each is the name of a group in `_pattern`, which gives it with no conversion.
WORD: Final = "word"
QUOTED: Final = "quoted"
STRING: Final = "string"
BODY: Final = "body"  # between dollar quotes
HOLE: Final = "hole"  # a placeholder, or text that a program fills in
SYMBOL: Final = "symbol"
BROKEN: Final = "broken"  # a quote or a comment that is never closed

_SIGNS = {
    POSTGRES: r"\$\$|::\s?[a-z]|\b(?:plpgsql|jsonb|timestamptz|bigserial|pg_catalog|search_path)\b",
    MYSQL: r"/\*!\d|\bengine\s*="
    r"|\b(?:auto_increment|delimiter\s+[$/;|]|on duplicate key|unsigned|charset)",
    SQLITE: r"\b(?:autoincrement|pragma|without rowid|datetime)\b|`",
}
_SAMPLE = 200_000  # characters, from which the dialect is told
_NEVER = "(?!)"
_PLACEHOLDER = r"""
    \{\{.{0,500}?\}\} | [$\#]?\{[^{}\n]{0,200}\}         # templates: {{ a }}, ${a}, {a}
    | %\(\w+\)[sd] | %(?:\d\$|\[\d\])?[sdvqIL]\b         # formats: %(a)s, %s, %I
    | \$\w+ | \?\? | \?(?![|&])\d*                       # parameters: $1, ??, ?
    | (?<![:\w\]]):(?:\w+|'\w+'|"\w+") | @@?\w+          # named ones: :a, @a
    | \w*_\x00[\w\x00]* | \x00[\w\x00]*                  # a NUL marks what a program splices in
"""
_MARK = r"[^\x00-\x7f\s]"  # names may hold combining accents and vowel signs, which `\w` lacks
_JINJA = r"\{\#(?:(?!\{\#).){0,2000}?\#\} | \{%\s.{0,500}?%\}"  # its comments and statements
_LOOKS_SWALLOWED = re.compile(r";[ \t]*(?:--.*)?\n\s*create\s", re.IGNORECASE)
_NESTING = {"(": 1, ")": -1}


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
    """Passes space and comments, then matches one token, or the end."""
    if dialect == MYSQL:
        # What mysqldump puts between `/*!50001` and `*/` is code.
        comments = r"\#(?!\{)[^\n]* | /\*!\d* | \*/"
        body = unclosed_body = _NEVER
    else:
        comments = r"(?<![^\n])\#[ \#\n][^\n]*"
        body = r"\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$"
        unclosed_body = r"\$\$"
    # `[name]` is a quoted name, unless it is an index or an array.
    bracketed = r"(?<![\w\])])(?<!(?i:array)\ )\[[^\W\d][\w ]*\]"
    if dialect == POSTGRES:
        bracketed = _NEVER
    return re.compile(
        rf"""(?: \s++ | --[^\n]* | {comments} | /\*.*?\*/ | {_JINJA} )*+
        (?: (?P<string> {string_pattern(dialect)} )
          | (?P<body> {body} )
          | (?P<hole> {_PLACEHOLDER} )
          | (?P<word> [^\W\d](?:\w++|{_MARK})*+(?:\$\w+)* )
          | (?P<quoted> "(?:[^"\n]|"")*+" | `[^`\n]*` | {bracketed} )
          | (?P<number> \d[\w.]* )
          | (?P<broken> ['"`] | /\*.* | {unclosed_body} )
          | (?P<symbol> :[:=] | [<>=!~|&@\#^?]+ | ->>? | . )
          | \Z )""",
        re.VERBOSE | re.DOTALL,
    )


def scan(text: str, dialect: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    match_at = _pattern(dialect).match
    if end is None:
        end = len(text)
    position = start
    while (match := match_at(text, position, end)) and (kind := match.lastgroup):
        written, position = match[kind], match.end()
        at = position - len(written)
        if kind == STRING and _is_unclosed(written, following=text[position : position + 1]):
            kind, written = BROKEN, "'"
            position = at + 1
        yield Token(kind, written, written.upper() if kind in (WORD, SYMBOL) else "", at)


def _is_unclosed(string: str, following: str) -> bool:
    """Whether it ended only at the opening quote of a string in a later statement."""
    return following.isalnum() and bool(_LOOKS_SWALLOWED.search(string))


def inside(text: str, dialect: str, quoted: Token) -> list[Token]:
    """The tokens of the code in a string or a dollar-quoted body, at their places in the text."""
    if quoted.kind == BODY:
        mark = quoted.text.index("$", 1) + 1
        return list(scan(text, dialect, quoted.start + mark, quoted.end - mark))
    opening = quoted.text.index("'") + 1
    # Doubled quotes are padded as they are undone, so that offsets stay.
    content = re.sub(r"''(.*?)''", r" '\1' ", quoted.text[opening:-1], flags=re.DOTALL)
    return [
        token._replace(start=token.start + quoted.start + opening)
        for token in scan(content, dialect)
    ]


def identifier(token: Token) -> str:
    if token.kind in (QUOTED, STRING):
        return token.text[1:-1].replace('""', '"')
    return token.text.lower()


def nesting(token: Token) -> int:
    """How it changes the depth of brackets."""
    return _NESTING.get(token.key, 0)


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

    def rest(self) -> Sequence[Token]:
        return self.tokens[self.position :]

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
            depth += nesting(self.tokens[position])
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
    if not parts:
        return None
    *qualifiers, last = parts
    name = identifier(last)
    if not name or last.kind == HOLE or "\0" in last.text:
        return None
    has_schema = qualifiers and qualifiers[-1].kind != HOLE
    schema = identifier(qualifiers[-1]).lower() if has_schema else ""
    text = ".".join(part.text for part in parts).replace("\0", "…")
    return Written(Name(schema, name, is_exact=last.text.startswith('"')), last, text)
