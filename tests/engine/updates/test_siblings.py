"""The first eat of a worktree or a clone starts from the estate of another checkout."""

import shutil

import pytest

from support import Repo, names

PADDING = "# " + "-" * 78 + "\n"


def modules(word, count=160):
    """Just enough source to be worth copying, and more files than a second layer may replace."""
    files = {
        f"shop/m{number}.py": f"from shop.tax import rate\ndef {word}{number}(): return rate()\n"
        + PADDING * 32
        for number in range(count)
    }
    return files | {"shop/__init__.py": "", "shop/tax.py": "def rate(): return 19\n"}


@pytest.fixture
def first(project):
    repo = project(modules("total"), "first")
    repo.commit()
    assert not repo.eat().started_from
    return repo


@pytest.fixture
def worktree(first):
    first.git("worktree", "add", "-q", "../second")
    return Repo(first.root.parent / "second")


def test_a_worktree_reads_and_binds_only_what_differs(first, worktree):
    worktree.write("shop/m3.py", "def alone(): ...\n")
    worktree.remove("shop/m4.py")
    result = worktree.eat()
    assert (result.started_from, result.parsed) == (str(first.root), {"shop/m3.py"})
    assert result.rebound == {"shop/m3.py"}
    assert worktree.rows() == worktree.rows_from_scratch()
    callers = set(names(worktree.open().blast("rate", depth=1, limit=1000)))
    assert "shop.m5.total5" in callers
    assert not {"shop.m3.total3", "shop.m4.total4"} & callers


def test_the_report_names_the_other_checkout(first, worktree):
    assert f"started from {first.root}, 0 read" in worktree.run("eat").stdout
    assert "nothing changed" in worktree.run("eat").stdout


def test_the_copy_outlives_the_original(first, worktree):
    assert worktree.eat().generation == first.eat().generation
    shutil.rmtree(first.root / ".graphy")
    assert not worktree.eat().changed
    assert "shop.m5.total5" in names(worktree.open().blast("rate", limit=1000))


def test_a_project_whose_files_only_have_the_same_names_is_no_sibling(first, project):
    result = project(modules("other"), "other").eat()
    assert (result.started_from, len(result.parsed)) == ("", 162)


@pytest.mark.parametrize("pattern", ["shards/adj-*", "derived/layout-*", "manifest.json"])
def test_a_damaged_estate_is_not_copied(first, worktree, pattern):
    next((first.root / ".graphy").glob(pattern)).write_bytes(b"damaged")
    assert not worktree.eat().started_from
    assert worktree.rows() == worktree.rows_from_scratch()


def test_a_checkout_that_is_gone_is_passed_over(first, worktree):
    shutil.rmtree(first.root / ".graphy")
    assert len(worktree.eat().parsed) == 162


def test_turning_the_cache_off_turns_this_off(first, worktree, monkeypatch):
    monkeypatch.setenv("GRAPHY_CACHE_MB", "0")
    assert len(worktree.eat().parsed) == 162


def test_walks_are_right_after_the_layers_of_the_index_are_merged(first):
    def callers():
        rows = first.open().blast("rate", depth=1, limit=1000).rows
        return {row["name"] for row in rows if row["kind"] == "func"}

    edited = modules("edited")
    for start, stop in ((0, 80), (80, 155), (155, 157)):  # the second of these passes the limit
        for number in range(start, stop):
            first.write(f"shop/m{number}.py", edited[f"shop/m{number}.py"])
        expected = {f"edited{n}" if n < stop else f"total{n}" for n in range(160)}
        assert callers() == expected
