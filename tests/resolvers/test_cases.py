import pytest

import annotated
from support import CHECKOUT

CASES = [
    pytest.param(case, id=f"{path.stem}: {case.title}")
    for path in sorted((CHECKOUT / "tests/cases").glob("*.txt"))
    for case in annotated.read(path)
]


@pytest.mark.parametrize("case", CASES)
def test_case(project, case):
    repo = project(case.files)
    repo.eat()
    assert list(case.faults(repo)) == []


def test_a_case_that_does_not_hold_is_reported(project, tmp_path):
    text = """=== Wrong on every count
blast near: +far -user
--- app.py
def near(): ...  #: @near
def far(): ...  #: @far
def user():  #: @user ~> far
    near()  #: -> none
    near()  #: -> near far
"""
    (tmp_path / "wrong.txt").write_text(text)
    (case,) = annotated.read(tmp_path / "wrong.txt")
    repo = project(case.files)
    repo.eat()
    assert len(list(case.faults(repo))) == 5


def test_a_wrong_certainty_is_reported(project, tmp_path):
    text = """=== Sure where it is may, and may where it is sure
blast one: +plain?
--- app.py
def one(): ...  #: @one
def two(): ...  #: @two
def plain():  #: @plain
    one()  #: -> one?
    one()  #: ~> one?
def either(flag):  #: @either
    chosen = one if flag else two
    chosen()  #: -> one two?
    chosen()  #: ~> one
"""
    (tmp_path / "wrong.txt").write_text(text)
    (case,) = annotated.read(tmp_path / "wrong.txt")
    repo = project(case.files)
    repo.eat()
    assert len(list(case.faults(repo))) == 5
