"""Builds one segment of the text index, with BM25F's frequencies. `segment.py` reads it.

Say "redirect" stands once in the name `follow_redirect` and once in its body. Each field has a
weight, which falls as the field grows longer than is typical: here about 5 and 1.3. Their sum f
is then saturated, as f / (f + 2) = 0.76, so that saying a word yet more often adds little.
"""

from __future__ import annotations

import re
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from graphy.build.sources import first_line
from graphy.features.explore import words
from graphy.features.explore.segment import FULL
from graphy.query import conventions
from graphy.store import tables
from graphy.store.frames import FIELD, framed, string_sections
from graphy.store.home import Home
from graphy_resolvers.binding.roles import PRODUCT, TEST


class _Field(NamedTuple):
    weight: float
    typical_words: int
    length_effect: float  # BM25's b


_NAME = _Field(weight=6, typical_words=2, length_effect=0.3)
_OWNER = _Field(weight=2, typical_words=3, length_effect=0)
_SIGNATURE = _Field(weight=1, typical_words=8, length_effect=0.75)
_DOC = _Field(weight=1.5, typical_words=20, length_effect=0.6)
_BODY = _Field(weight=1.3, typical_words=50, length_effect=0.5)
_SATURATION = 2.0  # BM25's k1
_REPEAT_EFFECT = 0.8  # an identifier that is said n times counts n to this power
# As in `timeout=timeout`: a function says nothing about an argument that it only passes on.
_FORWARDED = re.compile(r"\b(\w+)=\1\b")
_COMMENT_STARTS = ("#", "//", "/*", "*")
_MAX_SUMMARY = 120

_WORTH_OF_KIND = {"func": 1.0, "method": 1.0, "class": 0.9, "module": 0.5, "var": 0.5}
_NO_BODY = re.compile(r"(^|:)\s*(pass|\.\.\.|raise NotImplementedError\b.*?)\s*(#.*)?$")
_SELDOM_MEANT = re.compile(r"(^|/)(migrations|locales?)/")


class _Definition(NamedTuple):
    id: str
    kind: str
    name: str
    dotted: str
    corpus: str
    file: str
    line: int
    end_line: int
    signature: str | None
    doc: str | None
    is_test: bool
    role: str


def build(home: Home, nodes_blob: str, lines_of: Callable[[str, str], Sequence[str]]) -> bytes:
    """Where `lines_of(corpus, file)` is empty, only names, signatures and docs are indexed."""
    definitions = sorted(tables.records(home, nodes_blob, _Definition))
    positions = {definition.id: at for at, definition in enumerate(definitions)}
    by_file = defaultdict(list)
    for definition in definitions:
        by_file[definition.corpus, definition.file].append(definition)
    holders: dict[str, array[int]] = defaultdict(lambda: array("I"))
    frequencies: dict[str, bytearray] = defaultdict(bytearray)
    worths = bytearray(len(definitions))
    terms_of = cache(words.terms_of)
    for (corpus, file), held in by_file.items():
        lines = lines_of(corpus, file)
        is_aside = held[0].role not in (PRODUCT, TEST) or bool(_SELDOM_MEANT.search(file))
        for definition, body in _bodies(held, lines):
            at = positions[definition.id]
            worths[at] = round(FULL * _worth(definition, body) * (0.5 if is_aside else 1))
            for term, frequency in _frequencies(definition, body, terms_of).items():
                holders[term].append(at)
                frequencies[term].append(int(FULL * frequency / (frequency + _SATURATION)) + 1)
    terms = sorted(holders)
    about = (f"{each.signature or ''}{FIELD}{_summary(each.doc or '')}" for each in definitions)
    starts = accumulate((len(holders[term]) for term in terms), initial=0)
    data = framed({
        **string_sections("ids", positions),
        **string_sections("about", about),
        **string_sections("terms", terms),
        "starts": array("I", starts).tobytes(),
        "holders": b"".join(holders[term] for term in terms),
        "frequencies": b"".join(frequencies[term] for term in terms),
        "worths": bytes(worths),
        "tests": bytes(each.is_test for each in definitions),
    })  # fmt: skip
    return zlib.crc32(data).to_bytes(4) + data


def _bodies(
    held: list[_Definition], lines: Sequence[str]
) -> Iterator[tuple[_Definition, Sequence[str]]]:
    """Each definition of a file with its lines, from the comment above it to its end.

    A class or module has only the lines that none of its members has.
    """

    def innermost_first(each: _Definition) -> tuple[bool, int, int]:
        return each.kind == "module", each.end_line - each.line, -len(each.dotted)

    unclaimed = list(lines)
    for each in sorted(held, key=innermost_first):
        start = first_line(lines, each.line) - 1
        while 0 < start <= len(lines) and lines[start - 1].lstrip().startswith(_COMMENT_STARTS):
            start -= 1
        span = slice(start, each.end_line)
        yield each, lines[span] if each.kind in ("func", "method", "var") else unclaimed[span]
        if each.kind != "var":
            unclaimed[span] = [""] * len(unclaimed[span])


def _frequencies(
    each: _Definition, body: Sequence[str], terms_of: Callable[[str], list[str]]
) -> dict[str, float]:
    """Of each term, summed over the fields and not yet saturated."""
    signature = _identifiers(each.signature or "")
    doc = _identifiers(each.doc or "")
    code = _identifiers(_FORWARDED.sub("", "\n".join(body)))
    fields = {
        _NAME: _identifiers(each.name),
        _OWNER: _identifiers(each.dotted.rpartition(".")[0]),
        _SIGNATURE: signature,
        _DOC: doc,
        _BODY: code - signature - doc,
    }
    found = {} if each.kind == "var" else {words.whole_name(each.name): _NAME.weight}
    for field, identifiers in fields.items():
        length = len(terms_of(each.name)) if field is _NAME else identifiers.total()
        weight = field.weight / (1 + field.length_effect * (length / field.typical_words - 1))
        for identifier, times in identifiers.items():
            frequency = weight * times**_REPEAT_EFFECT
            for term in terms_of(identifier):
                found[term] = found.get(term, 0) + frequency
    return found


def _identifiers(text: str) -> Counter[str]:
    return Counter(words.IDENTIFIER.findall(text))


def _worth(each: _Definition, body: Sequence[str]) -> float:
    """Below 1 for what is seldom the answer: boilerplate, a stub or a one-liner."""
    worth = _WORTH_OF_KIND.get(each.kind, 0.8)
    if conventions.of_file(each.file).routine_members.holds(each.name):
        return worth * 0.5
    if each.kind not in ("func", "method") or not body:
        return worth
    if _NO_BODY.search(body[-1][-200:]) and len(body) < 8 + (each.doc or "").count("\n"):
        return worth * 0.6
    return worth * (0.75 if each.end_line - each.line <= 1 else 1)


def _summary(doc: str) -> str:
    paragraph = " ".join(doc.strip().partition("\n\n")[0].split())
    sentence = re.split(r"(?<=[^.\s]{2}\.) (?=[A-Z])| @\w", paragraph, maxsplit=1)[0]
    if len(sentence) <= _MAX_SUMMARY:
        return sentence
    whole_words = sentence[: _MAX_SUMMARY - 1].rsplit(" ", 1)[0]
    return f"{whole_words}…"
