"""The ring is parsed and bound once for each user."""

import os
from pathlib import Path

import pytest

from support import names

APP = {"app.py": "import outer\ndef main(): outer.build().run()\n"}
INSTALLED = {
    "outer/__init__.py": "from inner import make\ndef build(): return make()\ndef use(): make().run()\n",
    "inner/__init__.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\ndef make() -> A: ...\n",
}


@pytest.fixture
def first(project, install):
    install(INSTALLED)
    repo = project(APP, "first")
    assert len(repo.eat().parsed) == 3
    return repo


def cache_file():
    (path,) = (
        path for path in Path(os.environ["GRAPHY_HOME"], "cache").rglob("*") if path.is_file()
    )
    return path


def test_a_second_repo_parses_and_binds_none_of_the_ring(first, project):
    second = project(APP, "second")
    result = second.eat()
    assert (result.parsed, result.rebound, result.cached) == ({"app.py"}, {"app.py"}, 2)
    assert result.generation == first.eat().generation


def test_a_cached_package_is_bound_again_against_a_changed_dependency(first, project, install):
    install({"inner/__init__.py": INSTALLED["inner/__init__.py"].replace("-> A", "-> B")})
    second = project(APP, "second")
    assert second.eat().cached == 1
    assert set(names(second.open().blast("B.run"))) == {"app.main", "outer.use"}


def test_rows_from_the_cache_are_updated_like_any_others(first, project, install):
    second = project(APP, "second")
    second.eat()
    install({"inner/__init__.py": INSTALLED["inner/__init__.py"].replace("-> A", "-> B")})
    assert set(names(second.open().blast("B.run"))) == {"app.main", "outer.use"}


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[::-1],
        lambda data: data.replace(b"PAR1", b"PAR2"),
    ],
)
def test_a_damaged_cache_gives_no_wrong_rows_and_mends_itself(first, project, harm):
    path = cache_file()
    path.write_bytes(harm(path.read_bytes()))
    assert project(APP, "second").eat().generation == first.eat().generation
    assert project(APP, "third").eat().rebound == {"app.py"}


def test_a_cache_that_cannot_be_written_is_said_and_done_without(
    project, install, monkeypatch, tmp_path
):
    install(INSTALLED)
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("GRAPHY_HOME", str(tmp_path / "a-file"))
    result = project(APP).eat()
    assert result.ring_files == 2
    assert ["GRAPHY_HOME" in problem for problem in result.problems] == [True]


def test_the_cache_keeps_to_its_cap_and_can_be_pruned(project, install, monkeypatch):
    monkeypatch.setenv("GRAPHY_CACHE_MB", "1")
    for number in range(4):
        install(
            {
                f"dep{number}.py": "".join(
                    f"def f{os.urandom(40).hex()}(): ...\n" for _ in range(1500)
                )
            }
        )
        repo = project({"app.py": f"import dep{number}\n"}, f"repo{number}")
        repo.eat()
        assert cache_file().stat().st_size <= 1_000_000
    assert project({"app.py": "import dep3\n"}, "newest").eat().cached == 1
    assert project({"app.py": "import dep0\n"}, "oldest").eat().cached == 0
    assert repo.json("cache")["rows"][0]["entries"] > 0
    assert repo.json("cache", "--prune")["rows"][0]["bytes"] == 0
    assert repo.open().check().ok
