"""The grammar of node ids: `[ecosystem+]package[@qualifier]://kind/dotted`.

Nothing else builds or splits an id. The part before `://` is the corpus.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_AWKWARD_IN_SEGMENT = re.compile(r"[^\w$.\-]")
_AWKWARD_IN_CORPUS = re.compile(r"[^\w$.\-/]")
_AWKWARD_IN_TYPES = re.compile(r"[^\w$.\-,<>\[\]()?*&]")
_NEEDLESS_SPACE = re.compile(r" (?!\w)|(?<![\w?]) ")
_OVERLOAD = re.compile(r"([^(]+)\((.*)\)", re.DOTALL)
_DISTINCTIONS = re.compile(r"(?<=[^.])(?:\([^.]*\)(?=\.|$|%23)|%23[^.]*)")
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")


class Symbol(NamedTuple):
    corpus: str
    kind: str
    segments: tuple[str, ...]


def _percent(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode("utf-8", "surrogatepass"))


def _unpercent(match: re.Match[str]) -> str:
    return bytes.fromhex(match[0].replace("%", "")).decode("utf-8", "surrogatepass")


def segment(name: str) -> str:
    """One name as it is written inside a dotted path."""
    if name.isascii() and name.isidentifier():
        return name
    if name.endswith(")") and (parts := _OVERLOAD.fullmatch(name)):
        return f"{segment(parts[1])}({_AWKWARD_IN_TYPES.sub(_percent, parts[2]).replace('.', '~')})"
    return _AWKWARD_IN_SEGMENT.sub(_percent, name).replace(".", "~")


def overload(name: str, types: Iterable[str]) -> str:
    """The segment of a function that its parameters' types tell from its namesakes."""
    return segment(f"{name}({_NEEDLESS_SPACE.sub('', ' '.join(','.join(types).split()))})")


def bare(text: str) -> str:
    """A dotted path without what tells namesakes apart: parameter types, and a `#` suffix."""
    return _DISTINCTIONS.sub("", text) if "(" in text or "%23" in text else text


def unsegment(text: str) -> str:
    return _ESCAPES.sub(_unpercent, text.replace("~", "."))


def corpus(package: str, qualifier: str = "", ecosystem: str = "") -> str:
    """Python has no ecosystem prefix. A leading `@` belongs to the package, as in npm's scopes."""
    if not ecosystem:
        return qualified(segment(package), qualifier)
    if not package:
        return qualified(ecosystem, qualifier)
    scope_mark = "@" if package.startswith("@") else ""
    name = _AWKWARD_IN_CORPUS.sub(_percent, package.removeprefix("@"))
    return qualified(f"{ecosystem}+{scope_mark}{name}", qualifier)


def split_corpus(corpus: str) -> tuple[str, str]:
    """What is before its qualifier, still escaped, and the qualifier."""
    package, mark, qualifier = corpus.rpartition("@")
    is_scope_mark = package.endswith("+")
    if not mark or is_scope_mark:
        return corpus, ""
    return package, _ESCAPES.sub(_unpercent, qualifier)


def package_of(corpus: str) -> str:
    """`@scope/name` for `npm+@scope/name@2.0`."""
    package, _ = split_corpus(corpus)
    return _ESCAPES.sub(_unpercent, package.rpartition("+")[2])


def qualified(corpus: str, qualifier: str) -> str:
    return f"{corpus}@{_AWKWARD_IN_CORPUS.sub(_percent, qualifier)}" if qualifier else corpus


def node_id(corpus: str, kind: str, dotted: str) -> str:
    return f"{corpus}://{kind}/{dotted}"


def split_id(text: str) -> tuple[str, str, str]:
    """The corpus, the kind and the dotted path, still escaped."""
    corpus, _, rest = text.partition("://")
    kind, _, dotted = rest.partition("/")
    return corpus, kind, dotted


def format_id(symbol: Symbol) -> str:
    return node_id(symbol.corpus, symbol.kind, ".".join(map(segment, symbol.segments)))


def parse_id(text: str) -> Symbol:
    corpus, kind, dotted = split_id(text)
    if not (corpus and kind and dotted):
        raise ValueError(f"not an id: {text!r}")
    return Symbol(corpus, kind, tuple(map(unsegment, dotted.split("."))))
