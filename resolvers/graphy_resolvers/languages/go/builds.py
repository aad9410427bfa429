"""Build constraints. Every file is read, whatever its constraint.

If `open_linux.go` and `open_windows.go` both define `open`, constraints say which a caller means.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

Build = frozenset[str]  # the tags that hold

# The likeliest first, in both lists.
SYSTEMS = (
    *("linux", "darwin", "windows", "freebsd", "openbsd", "netbsd", "dragonfly", "solaris"),
    *("illumos", "aix", "android", "ios", "hurd", "js", "wasip1", "plan9", "zos", "nacl"),
)
_PROCESSORS = (
    *("amd64", "arm64", "386", "arm", "wasm", "riscv64", "loong64", "s390x", "ppc64", "ppc64le"),
    *("mips", "mipsle", "mips64", "mips64le", "ppc", "sparc64", "amd64p32", "riscv", "s390"),
)
_UNIX = frozenset(SYSTEMS) - {"windows", "hurd", "js", "wasip1", "plan9", "zos", "nacl"}
_COMMON_PROCESSORS = ("amd64", "arm64", "386")
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")
_MAX_TOKENS = 200
_MAX_TAGS_TRIED = 6
_MAX_TAGS_FLIPPED = 3


def _build(system: str, processor: str, *flipped: str) -> Build:
    """Flipping a tag sets it, or clears it if it is usually set, as `cgo` is."""
    tags = {system, processor, "gc", "cgo"}
    if system in _UNIX:
        tags.add("unix")
    return frozenset(tags.symmetric_difference(flipped))


USUAL = _build(SYSTEMS[0], _PROCESSORS[0])


def constraint(file: str, written: str = "") -> str:
    """`a_linux_arm64.go` with `//go:build !cgo` asks for `arm64 && linux && (!cgo)`."""
    stem = file.rpartition("/")[2].partition(".")[0].removesuffix("_test")
    words = stem.split("_")[1:]
    asked = []
    if words and words[-1] in _PROCESSORS:
        asked.append(words.pop())
    if words and words[-1] in SYSTEMS:
        asked.append(words.pop())
    if written:
        asked.append(f"({written})")
    return " && ".join(asked)


@dataclass(slots=True)
class _Group:
    """What is known so far of the expression in one pair of parentheses."""

    earlier_arm_held: bool = False  # one before the last `||`
    arm_holds: bool = True
    negates_next: bool = False

    @property
    def holds(self) -> bool:
        return self.earlier_arm_held or self.arm_holds

    def add_operand(self, value: bool) -> None:
        self.arm_holds = self.arm_holds and value != self.negates_next
        self.negates_next = False


@cache
def holds(expression: str, build: Build) -> bool:
    """`linux && !(arm || 386)` holds in the usual build, and so does any `go1.N`."""
    group = _Group()
    outer: list[_Group] = []
    for token in _TOKEN.findall(expression)[:_MAX_TOKENS]:
        if token == "!":
            group.negates_next = not group.negates_next
        elif token == "||":
            group.earlier_arm_held, group.arm_holds = group.holds, True
        elif token == "(":
            outer.append(group)
            group = _Group()
        elif token == ")":
            value = group.holds
            if outer:
                group = outer.pop()
            group.add_operand(value)
        elif token != "&&":
            group.add_operand(token in build or token.startswith("go1."))
    return group.holds


@cache
def nearest(expression: str) -> Build:
    """For `!linux && !cgo`: darwin on amd64, with no cgo. It is the most usual build that fits."""
    words = dict.fromkeys(re.findall(r"[\w.]+", expression))
    platform_words = (*SYSTEMS, *_PROCESSORS, "unix")
    tags = [word for word in words if word not in platform_words and not word.startswith("go1.")]
    processors = [each for each in _PROCESSORS if each in words or each in _COMMON_PROCESSORS]
    for count in range(_MAX_TAGS_FLIPPED + 1):
        for flipped in combinations(tags[:_MAX_TAGS_TRIED], count):
            for processor, system in product(processors, SYSTEMS):
                build = _build(system, processor, *flipped)
                if holds(expression, build):
                    return build
    return USUAL
