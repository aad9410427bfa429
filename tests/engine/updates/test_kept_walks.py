"""Walks are kept with their generation, and can be replayed against a later one."""

import pytest

FILES = {
    "app.py": "import os\ndef low(): os.getcwd()\ndef middle(): low()\ndef top(): middle()\ndef aside(): low()\n"
}


@pytest.fixture
def repo(project):
    repo = project(FILES)
    repo.eat()
    return repo


@pytest.mark.parametrize(
    "verb", [("blast", "low"), ("descend", "top"), ("walk", "top", "low"), ("blast", "os.getcwd")]
)
def test_a_repeat_comes_from_the_store_until_the_code_changes(repo, verb):
    first, again = repo.json(*verb), repo.json(*verb)
    assert first["rows"]
    assert (first["from_store"], again) == (False, first | {"from_store": True})
    assert "from the store" in repo.run(*verb).stdout
    repo.write("app.py", "\n" + FILES["app.py"])
    moved = repo.json(*verb)
    assert (moved["from_store"], moved["rows"][0]["line"]) == (False, first["rows"][0]["line"] + 1)
    assert [row["broken"] for row in repo.open().traversals(replay=True).rows] == [0, 0]


def test_another_depth_is_another_walk_and_another_limit_is_not(repo):
    estate = repo.open()
    estate.blast("low", limit=1)
    assert (estate.blast("low").from_store, estate.blast("low").total) == (True, 3)
    assert (estate.blast("low", depth=1).from_store, estate.blast("low", depth=1).total) == (
        False,
        2,
    )


def test_kept_walks_are_in_the_view(repo):
    generation = repo.open().walk("top", "low").generation
    top, middle, low = (f"app://func/app.{name}" for name in ("top", "middle", "low"))
    assert repo.select(
        "SELECT verb, seed, hop, node, via, edge_type, generation FROM traversals ORDER BY hop"
    ) == [
        ("walk", top, 0, top, None, None, generation),
        ("walk", top, 1, middle, top, "calls", generation),
        ("walk", top, 2, low, middle, "calls", generation),
    ]


def test_a_replay_names_each_hop_that_no_longer_holds(repo):
    repo.open().blast("low")
    repo.write("app.py", "def low(): ...\ndef middle(): ...\ndef top(): middle()\n")
    broken = {hop["node"]: hop["reason"] for hop in repo.open().traversals(replay=True).broken}
    assert broken == {
        "app://func/app.middle": "the edge is gone",
        "app://func/app.aside": "app://func/app.aside is gone",
    }
    assert (
        "app.middle calls app.low (was at app.py:3): the edge is gone"
        in repo.run("traversals", "--replay").stdout
    )


def test_only_so_many_walks_are_kept(repo):
    estate = repo.open()
    for depth in range(1, 130):
        estate.blast("low", depth=depth)
    assert estate.traversals().total == 100
    assert estate.blast("low", depth=129).from_store
