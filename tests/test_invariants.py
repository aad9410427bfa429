"""The invariants that docs/architecture.md lists. Those about updates are in `engine/updates/`."""

import ast
import os
import sys
from pathlib import Path

import pytest

import graphy
import graphy_producers
import graphy_resolvers
import samples
from support import GRAPHY, Repo, execute, make_environment

FOLDERS = {
    package.__name__: Path(package.__file__).parent
    for package in (graphy, graphy_producers, graphy_resolvers)
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offenders(paths, forbidden):
    paths = list(paths)
    assert paths
    prefixes = tuple(f"{name}." for name in forbidden)
    return [
        (path.name, name)
        for path in paths
        for name in imports_of(path)
        if f"{name}.".startswith(prefixes)
    ]


@pytest.fixture(scope="module")
def itself(tmp_path_factory):
    """graphy's own source, as a body of real code."""
    files = {
        f"{name}/{path.relative_to(folder)}": path.read_bytes()
        for name, folder in FOLDERS.items()
        for path in folder.rglob("*.py")
    }
    repo = Repo(
        tmp_path_factory.mktemp("itself"), files | {"binary.py": b"\0", "broken.py": "def f(:\n"}
    )
    repo.eat()
    return repo


def test_a_name_match_is_never_an_edge(project, install):
    install({"dep.py": "class Only:\n    def unique(self): ...\n"})
    repo = project({
        "lib.py": "import dep\ndef lonely(): ...\nclass Solo:\n    def single(self): ...\n",
        "app.py": (
            "def main(x):\n    lonely(); Solo(); x.single(); x.unique(); x.lonely; lib.lonely()\n"
        ),
    })  # fmt: skip
    repo.eat()
    assert (
        repo.select("SELECT dst FROM adj WHERE file = 'app.py' AND edge_type <> 'contains'") == []
    )
    assert repo.column(
        "SELECT count(*) FROM labels WHERE file = 'app.py' AND edge_type = 'calls'"
    ) == [5]


@pytest.mark.parametrize(
    "violations",
    [
        "SELECT id FROM nodes GROUP BY id HAVING count(*) > 1",
        (
            "SELECT src FROM adj UNION SELECT dst FROM adj UNION SELECT src FROM labels "
            "EXCEPT SELECT id FROM nodes"
        ),
        (
            "SELECT id FROM nodes WHERE kind <> 'module' EXCEPT SELECT dst FROM adj "
            "WHERE edge_type = 'contains'"
        ),
        (
            "SELECT id FROM nodes WHERE id <> corpus || '://' || kind || '/' || dotted "
            "OR NOT line BETWEEN 1 AND end_line"
        ),
        "FROM adj WHERE coalesce(rule, '') = '' OR coalesce(certainty, '') NOT IN ('sure', 'may')",
        "FROM labels WHERE coalesce(reason, '') = ''",
        "FROM files WHERE (status = 'ok') <> (coalesce(problem, '') = '')",
        (
            "SELECT file FROM files WHERE status <> 'skipped' EXCEPT SELECT file FROM nodes "
            "WHERE kind = 'module'"
        ),
        "SELECT corpus FROM nodes EXCEPT SELECT corpus FROM shards",
    ],
)
def test_nothing_is_dropped_and_nothing_dangles(itself, shop, violations):
    assert itself.select(violations) == shop.select(violations) == []


def test_every_source_file_has_a_row(itself):
    assert itself.column("SELECT file FROM files WHERE status <> 'ok' ORDER BY 1") == [
        "binary.py",
        "broken.py",
    ]
    assert itself.files() == sorted(
        path.relative_to(itself.root).as_posix() for path in itself.root.rglob("*.py")
    )


def test_a_row_belongs_to_the_file_that_spells_it(itself, shop):
    strays = """
        FROM (SELECT src, file, corpus FROM adj UNION SELECT src, file, corpus FROM labels) r
        JOIN nodes n ON n.id = src
        WHERE (r.file, r.corpus) <> (n.file, n.corpus)
    """
    assert itself.select(strays) == shop.select(strays) == []


def test_imports_go_one_way():
    assert (
        offenders(FOLDERS["graphy_producers"].rglob("*.py"), ["graphy", "graphy_resolvers"]) == []
    )
    assert offenders(FOLDERS["graphy_resolvers"].rglob("*.py"), ["graphy"]) == []
    library = (
        path
        for path in FOLDERS["graphy"].rglob("*.py")
        if not {"cli", "__main__.py"} & {*path.parts[-2:]}
    )
    assert offenders(library, ["click", "graphy.cli"]) == []


def test_a_producer_sees_no_disk_and_the_binder_no_disk_or_syntax_tree():
    disk = ["os", "pathlib", "io", "glob", "shutil", "subprocess", "socket"]
    assert offenders(FOLDERS["graphy_producers"].rglob("*.py"), disk) == []
    assert (
        offenders(
            FOLDERS["graphy_resolvers"].rglob("*.py"),
            [*disk, "tree_sitter", "graphy_producers.syntax.trees"],
        )
        == []
    )


def test_the_shared_binder_knows_no_language():
    languages = [
        path.parent.name for path in FOLDERS["graphy_resolvers"].glob("languages/*/__init__.py")
    ]
    shared = {"graphy_resolvers": ("binding", "kits"), "graphy_producers": ("facts", "syntax")}
    core = [
        path
        for package, names in shared.items()
        for name in names
        for path in FOLDERS[package].glob(f"{name}/*.py")
    ]
    theirs = [
        "graphy_resolvers.languages",
        *(f"graphy_producers.{language}" for language in languages),
    ]
    assert languages and offenders(core, theirs) == []
    constants = (node for path in core for node in ast.walk(ast.parse(path.read_bytes())))
    assert {node.value for node in constants if isinstance(node, ast.Constant)}.isdisjoint(
        languages
    )


@pytest.mark.parametrize(
    "command", [[GRAPHY], [sys.executable, "-P", "-m", "graphy"]], ids=["script", "module"]
)
def test_eating_runs_none_of_the_code(project, tmp_path, command):
    alarm = f"open({str(tmp_path / 'ran')!r}, 'w')\nimport setuptools\n"
    named = [
        "setup",
        "conftest",
        "sitecustomize",
        "json",
        "pathspec",
        "tree_sitter",
        "graphy",
        "dep_user",
    ]
    repo = project({f"{name}.py": f"{alarm}import dep\n" for name in named})
    make_environment(repo.root / ".venv", {"dep.py": alarm, "hook.pth": "import dep\n"})
    done = execute(*command, "eat", "--jobs", "2", cwd=repo.root)
    assert done.returncode == 0, done.stderr
    assert repo.files("ring") == ["dep.py"]
    assert not (tmp_path / "ran").exists()


def test_eating_and_asking_open_no_socket(project):
    script = """if True:
        import sys
        sys.addaudithook(lambda event, _:
            event in ("socket.connect", "socket.getaddrinfo") and print(event))
        import graphy
        graphy.eat(jobs=1)
        print(graphy.open().sql("FROM nodes").total > 0)
    """
    assert (
        execute(sys.executable, "-P", "-c", script, cwd=project(samples.SHOP).root).stdout
        == "True\n"
    )


def test_no_verb_writes_outside_the_estate(project):
    repo = project(samples.SHOP)
    repo.commit()
    home = sorted(Path.home().rglob("*"))
    for arguments in (
        ["eat"],
        ["estate"],
        ["hunt", "a"],
        ["explain", "rate"],
        ["blast", "rate"],
        ["check"],
    ):
        assert repo.run(*arguments).returncode == 0
    assert repo.git("status", "--porcelain", "--ignored") == "!! .graphy/\n"
    assert sorted(Path.home().rglob("*")) == home


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("hunt", ["charge"]),
        ("explain", ["rate"]),
        ("blast", ["rate", "authorize"]),
        ("descend", ["buy"]),
        ("walk", ["buy", "lick"]),
        ("check", []),
    ],
)
def test_the_command_prints_what_the_library_returns(shop, verb, arguments):
    result = getattr(shop.open(), verb)(*arguments)
    assert type(result).__name__ in graphy.__all__
    assert shop.json(verb, *arguments) | {"from_store": None} == result.to_dict() | {
        "from_store": None
    }


@pytest.mark.parametrize(
    "arguments", [["blast", "rate"], ["descend", "buy"], ["walk", "buy", "rate"], ["hunt", "rate"]]
)
def test_the_walks_load_no_table_library_or_parser(shop, arguments):
    done = shop.run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "graphy.store.index" in loaded
    assert loaded.isdisjoint({"pyarrow", "duckdb", "polars", "tree_sitter", "rich"})
