"""What lies around a repo shapes its rows too: git's settings, graphy's own code, and other worktrees."""

import ast
import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from agent import connected
from support import Repo, execute, names, write_files

FILES = {
    "lib.py": "def one(): ...\ndef two(): ...\n",
    "app.py": "import lib\ndef main(): lib.one()\n",
}
EDITED = "import lib\ndef main(): lib.two()\n"
PACKAGES = ("graphy", "graphy_producers", "graphy_resolvers")


def in_the_users_ignore_file(top, home):
    write_files(home, {".config/git/ignore": "extra.py"})


def in_a_newly_named_file(top, home):
    write_files(home, {"ignored": "extra.py"})
    top.git("config", "--global", "core.excludesFile", "~/ignored")


def in_a_file_that_the_repo_names(top, home):
    write_files(home, {"named": "extra.py"})


def in_settings_that_are_included(top, home):
    write_files(home, {"ignored": "extra.py", "included": "[core]\nexcludesFile = ~/ignored\n"})


def above_the_estate(top, home):
    top.write("services/.gitignore", "extra.py")


@pytest.mark.parametrize(
    "ignore",
    [
        in_the_users_ignore_file,
        in_a_newly_named_file,
        in_a_file_that_the_repo_names,
        in_settings_that_are_included,
        above_the_estate,
    ],
)
def test_whatever_makes_git_ignore_a_file_is_a_change(project, ignore):
    top, home = project({f"services/api/{name}": text for name, text in FILES.items()}), Path.home()
    top.commit()
    top.git("config", "--global", "include.path", "included")
    if ignore is in_a_file_that_the_repo_names:
        top.git("config", "core.excludesFile", home / "named")
    repo = Repo(top.root / "services/api", {"extra.py": "def extra(): ..."})
    repo.eat()
    estate = repo.open(on_stale="warn")
    assert [estate.hunt("extra").stale for _ in range(3)] == [False] * 3
    ignore(top, home)
    assert estate.hunt("extra").stale
    assert repo.eat().files == {"python": 2}


def test_another_folder_of_settings_and_a_new_git_repo_are_changes(project, tmp_path, monkeypatch):
    repo = project(FILES)
    write_files(tmp_path, {"first/git/ignore": "app.py", "second/git/ignore": "lib.py"})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "first"))
    repo.eat()
    repo.git("init", "-q")
    assert repo.files() == ["lib.py"]
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "second"))
    assert repo.files() == ["app.py"]


@pytest.mark.parametrize("levels", ["repo", "parent/repo", "grandparent/parent/repo"])
def test_an_open_estate_follows_a_folder_that_is_replaced_above_it(project, tmp_path, levels):
    repo, replaced = project(FILES, f"site/{levels}"), tmp_path / "site"
    repo.eat()
    estate = repo.open()
    assert [names(estate.descend("main")) for _ in range(3)] == [["lib.one"]] * 3
    shutil.copytree(replaced, tmp_path / "next")
    write_files(tmp_path / "next" / levels, {"app.py": EDITED})
    replaced.rename(tmp_path / "previous")
    (tmp_path / "next").rename(replaced)
    assert names(estate.descend("main")) == ["lib.two"]


@pytest.fixture
def own_copy(tmp_path):
    """A folder with a copy of graphy's code, and a way to run that copy."""
    folder = tmp_path / "installed"
    for package in PACKAGES:
        source = Path(find_spec(package).origin).parent
        shutil.copytree(source, folder / package, ignore=shutil.ignore_patterns("vocabularies"))

    def run(repo, *arguments, before="", **variables):
        script = f"{before}\nfrom graphy.cli.main import main; main()"
        environment = os.environ | {"PYTHONPATH": str(folder)} | variables
        return execute(
            sys.executable, "-P", "-c", script, *arguments, cwd=repo.root, env=environment
        )

    return folder, run


def upgrade(folder, file="graphy/__init__.py"):
    with (folder / file).open("a") as stream:
        stream.write("# as another version has it\n")


def test_any_change_to_graphys_own_code_rebuilds(project, own_copy):
    (folder, run), repo = own_copy, project(FILES)
    run(repo, "eat")
    for file in ("graphy/__init__.py", "graphy_resolvers/compiled.so"):
        upgrade(folder, file)
        assert "2 read" in run(repo, "hunt", "one").stderr
    repo.write("app.py", EDITED)
    meanwhile = (
        f"import graphy; graphy.open().hunt('one'); open({str(folder / file)!r}, 'w').close()"
    )
    refused = run(repo, "hunt", "one", before=meanwhile)
    assert (refused.returncode, "start it again" in refused.stderr) == (2, True)


def test_the_libraries_that_shape_rows_count_as_its_code():
    from graphy.build.fingerprint import LIBRARIES

    imported = set()
    for package in PACKAGES[1:]:
        for path in Path(find_spec(package).origin).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imported.add(
                        (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
                    )
    assert "tree_sitter" in imported
    lossless = {"backports", "compression"}  # Zstandard, in any version, gives back the same bytes
    # The first only instructs the compiler, and the second serves `upgrade`, which stores nothing.
    inert = {"mypy_extensions", "nodesemver"}
    assert imported - sys.stdlib_module_names - set(PACKAGES) - lossless - inert <= set(LIBRARIES)


def test_the_first_query_after_an_upgrade_keeps_an_unlisted_member(project, own_copy):
    folder, run = own_copy
    tenant = project(
        {"a/a.py": "", "b/b.py": "def kept(): ...", "graphy.toml": 'repos = ["a", "b"]'}
    )
    run(tenant, "eat")
    tenant.write("graphy.toml", 'repos = ["a"]')
    upgrade(folder, "graphy_resolvers/__init__.py")
    answer = json.loads(run(tenant, "hunt", "kept", "--json").stdout)
    assert (answer["total"], answer["stale"]) == (1, True)
    assert "drop the shards of b" in run(tenant, "eat").stderr
    assert run(tenant, "eat", "--force").returncode == 0
    assert run(tenant, "hunt", "kept").returncode == 1


@pytest.fixture
def two_checkouts(project):
    repo = project(FILES)
    repo.commit()
    repo.git("worktree", "add", "-q", ".claude/worktrees/x")
    linked = Repo(repo.root / ".claude/worktrees/x", {"app.py": EDITED})
    return repo, linked


def test_a_linked_worktree_is_never_own_code(two_checkouts):
    repo, linked = two_checkouts
    repo.eat()
    assert repo.files() == ["app.py", "lib.py"]
    assert repo.open().blast(diff="HEAD").unbounded == []
    assert "no estate" in linked.run("hunt", "one").stderr


def test_a_tool_call_names_its_checkout_and_the_reply_does_too(two_checkouts, tmp_path):
    repo, linked = two_checkouts
    with connected(repo.root) as agent:
        heading, *lines = agent.ask("blast", diff="HEAD").splitlines()
        assert f"checkout {repo.root};" in heading and "No definition changed" in lines[0]
        for path in (linked.root, ".claude/worktrees/x/app.py"):
            heading, *lines = agent.ask("blast", diff="HEAD", repo=str(path)).splitlines()
            assert heading == f"In the checkout {linked.root}." and "app.main" in "".join(lines)
        assert "lib.two" in agent.ask(
            "estate", sql="SELECT dst FROM adj WHERE edge_type = 'calls'", repo=str(linked.root)
        )
        assert str(linked.root) in agent.refused("hunt", query="one", repo=str(tmp_path))
        repo.git("worktree", "remove", "--force", linked.root)
        assert "checkout" not in agent.ask("hunt", query="one")
    assert not (tmp_path / ".graphy").exists()
