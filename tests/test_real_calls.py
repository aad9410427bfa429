"""The judge in `bench/real_calls.py` tells a right edge from a wrong one, and from none."""

import importlib
import sys

import pytest

from support import CHECKOUT

PROGRAM = """\
class Method:
    def charge(self): ...
class Card(Method):
    def charge(self): ...
class Gift:
    def charge(self): ...
    def get(self, key): ...
def pay(method: Method): method.charge()
def lied_to(method: Method): method.charge()
def lied_to_again(gift: Gift): gift.get(1)
def untyped(method): getattr(method, 'charge')()
def never(): pay(Card())
def main():
    pay(Card())
    lied_to(Gift())
    lied_to_again({})
    untyped(Card())
main()
"""


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "tests/bench")
    return importlib.import_module("real_calls")


def test_each_call_and_each_sure_edge_gets_its_verdict(bench, project):
    repo = project({"m.py": PROGRAM})
    repo.eat()
    graph = bench.Graph.of(repo.open())
    calls, exit_code = bench.recorded(repo.root, sys.executable, ["m.py"])
    found = bench.score(graph, calls)

    def short(pairs):
        return {" ".join(end.rpartition("/")[2] for end in pair) for pair in pairs}

    assert exit_code == 0
    assert short(found.direct) == {
        "m.py m.main",
        *(f"m.main m.{name}" for name in ("pay", "lied_to", "lied_to_again", "untyped")),
    }
    assert short(found.dispatched) == {"m.pay m.Card.charge"}
    assert short(found.missed) == {"m.lied_to m.Gift.charge", "m.untyped m.Card.charge"}
    assert sorted(edge.line for edge in found.confirmed) == [8, 14, 15, 16, 17, 18]
    assert sorted(edge.line for edge in found.contradicted) == [9, 10]
    assert [edge.line for edge in found.unjudged] == [12]
    assert "sure edges contradicted: 2 of 8 (25.0%) that were judged" in bench.report(found, 0)
