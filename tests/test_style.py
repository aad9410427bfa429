"""The source holds none of the shapes that `style.py` finds."""

import pytest

import style
from support import CHECKOUT


def test_the_source_is_plain():
    folders = (CHECKOUT / name for name in ("engine", "producers", "resolvers", "examples"))
    assert list(style.faults_below(*folders)) == []


@pytest.mark.parametrize(
    "code",
    [
        "found += [label] * (name != other)",
        "for each in items if is_wanted else (): pass",
        "a if b else c if d else e",
        "_, _, name, _ = site",
        "Term = tuple[Any, ...]",
    ],
)
def test_each_shape_is_found(code):
    assert len(list(style.faults_in(code))) == 1
