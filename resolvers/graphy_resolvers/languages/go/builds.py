"""Build constraints. Every file is read; they only say which of several definitions of a name a file means."""

from __future__ import annotations

import re
from functools import cache
from itertools import combinations, product

Build = frozenset[str]  # the tags that hold

_UNIX = (
    "linux",
    "darwin",
    "freebsd",
    "openbsd",
    "netbsd",
    "dragonfly",
    "solaris",
    "illumos",
    "aix",
    "android",
    "ios",
)
SYSTEMS = (*_UNIX[:2], "windows", *_UNIX[2:], "hurd", "js", "wasip1", "plan9", "zos", "nacl")
_PROCESSORS = (
    *("amd64", "arm64", "386", "arm", "wasm", "riscv64", "loong64", "s390x", "ppc64", "ppc64le"),
    *("mips", "mipsle", "mips64", "mips64le", "ppc", "sparc64", "amd64p32", "riscv", "s390"),
)
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")
_MAX_TOKENS = 200
_MAX_TAGS_TRIED = 6


def _build(system: str, processor: str, *tags: str) -> Build:
    return frozenset(
        {system, processor, "gc", "cgo", *(["unix"] if system in _UNIX else [])}
    ) ^ frozenset(tags)


USUAL = _build(SYSTEMS[0], _PROCESSORS[0])


def constraint(file: str, written: str = "") -> str:
    """All that a file's name and its `//go:build` line ask for."""
    _, *words = file.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")
    asked = [words.pop()] if words and words[-1] in _PROCESSORS else []
    asked += [word for word in words[-1:] if word in SYSTEMS]
    return " && ".join([*asked, *([f"({written})"] if written else [])])


@cache
def holds(expression: str, build: Build) -> bool:
    # One entry for each open parenthesis: whether an earlier arm held, whether this one does, whether it is negated.
    stack: list[tuple[bool, bool, bool]] = []
    earlier, current, is_negated = False, True, False
    for token in _TOKEN.findall(expression)[:_MAX_TOKENS]:
        if token == "!":
            is_negated = not is_negated
        elif token == "||":
            earlier, current = earlier or current, True
        elif token == "(":
            stack.append((earlier, current, is_negated))
            earlier, current, is_negated = False, True, False
        elif token != "&&":
            value = (
                earlier or current if token == ")" else token in build or token.startswith("go1.")
            )
            if token == ")" and stack:
                earlier, current, is_negated = stack.pop()
            current, is_negated = current and value != is_negated, False
    return earlier or current


@cache
def nearest(expression: str) -> Build:
    """The build most like the usual one that compiles such a file."""
    words = dict.fromkeys(re.findall(r"[\w.]+", expression))
    tags = [
        word
        for word in words
        if word not in (*SYSTEMS, *_PROCESSORS, "unix") and not word.startswith("go1.")
    ]
    for count in range(4):
        for flipped in combinations(tags[:_MAX_TAGS_TRIED], count):
            for processor, system in product(_PROCESSORS, SYSTEMS):
                if (processor in words or processor in _PROCESSORS[:3]) and holds(
                    expression, build := _build(system, processor, *flipped)
                ):
                    return build
    return USUAL
