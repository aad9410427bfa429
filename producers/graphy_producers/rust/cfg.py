"""What `#[cfg(..)]` says of an item: whether it is for tests, and whether a usual build has it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.rust import (
    attributes,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.fragments import inside, split
from graphy_producers.rust.walk import Walk

_FOR_TESTS = re.compile(r"cfg\((?:all\((?:[^()]*(?:\([^()]*\))?,)*)?test[,)]")
_TEST = re.compile(
    r"(?:\w+::)*(?:test|bench|rstest|test_case|quickcheck|proptest|\w+_test)(?:\(|$)"
)
# What holds in a debug build on 64-bit Linux.
_USUAL = re.compile(
    r'unix|debug_assertions|\w+="(?:linux|unix|gnu|x86_64|64|little|ptr|std|alloc|default)"'
)


class _Truth(IntEnum):
    """`all` is the least of its operands, `any` the greatest, and `not` changes the sign."""

    NO = -1
    BY_FEATURES = 0
    YES = 1


class Precedence(NamedTuple):
    """Of items that share a name, each under its own `cfg`, the least stands for them all."""

    is_off: bool  # in a usual build
    negated_size: int  # so that the one which says the most comes first


def test_flag(w: Walk, written: Sequence[Node]) -> int:
    """`IS_TEST` if these attributes mark a test, or what only tests are built with."""
    for attribute in written:
        text = attributes.compact(w, attribute)
        if _FOR_TESTS.match(text) or _TEST.match(text):
            return f.IS_TEST
    return 0


def precedence(w: Walk, item: Item) -> Precedence:
    conditions = [each for each in item.attributes if w.starts_with(each, b"cfg(")]
    if not conditions:
        return Precedence(is_off=False, negated_size=0)
    trees = filter(None, [condition.child_by_field_name("arguments") for condition in conditions])
    is_off = any(_holds(w, inside(tree)) is _Truth.NO for tree in trees)
    return Precedence(is_off, item.node.start_byte - item.node.end_byte)


def _holds(w: Walk, tokens: Sequence[Node]) -> _Truth:
    """`all(unix, not(feature = "tls"))` depends on features. `windows` does not hold."""
    is_operation = len(tokens) == 2 and tokens[1].type == "token_tree"
    if not is_operation:
        text = "".join(map(w.text, tokens))
        if _USUAL.fullmatch(text):
            return _Truth.YES
        return _Truth.BY_FEATURES if text.startswith("feature") else _Truth.NO
    operator, tree = tokens
    operands = [_holds(w, operand) for operand in split(inside(tree))]
    if w.text(operator) == "all":
        return min(operands, default=_Truth.YES)
    any_holds = max(operands, default=_Truth.NO)
    return _Truth(-any_holds) if w.text(operator) == "not" else any_holds
