"""The rules of `check`, their baseline, and their reports."""

import json
import shutil

import pytest

APP = {
    "src/shop/__init__.py": "from shop import web\n",
    "src/shop/web/__init__.py": "from shop.core import price\ndef page(): price()\n",
    "src/shop/core.py": "from shop import util\ndef price(): util.clean()\n",
    "src/shop/util.py": "def clean(): ...\n",
}
LAYERS = 'layers = ["web", "core"]'
BACK = "from shop.web import page\ndef price(): page()\n"


def ruled(project, rule, files=None):
    repo = project(APP | {"graphy.toml": f'[[rules]]\nname = "law"\n{rule}\n'} | (files or {}))
    repo.eat()
    return repo


def faults(repo):
    repo.eat()
    return [
        f"{row['file'].removeprefix('src/shop/')}:{row['line']}" for row in repo.open().check().rows
    ]


@pytest.mark.parametrize(
    ("rule", "files", "expected"),
    [
        (LAYERS, {"core.py": BACK}, ["core.py:1"]),
        (LAYERS, {"util.py": "import shop.web\ndef clean(): shop.web.page()\n"}, ["core.py:1"]),
        ('layers = ["src/shop/web/", ["shop.core", "shop.u*"]]', {"util.py": "import shop.web\n"}, ["util.py:1"]),
        ('forbid = { from = "core", to = "subprocess" }', {"core.py": "def price():\n  from subprocess import run\n"}, ["core.py:2"]),
        ('forbid = { from = "shop", to = "os.system" }', {"util.py": "import os\nos.getcwd()\nos.system('')\n"}, ["util.py:3"]),
        ('forbid = { from = "shop", to = "eval" }', {"util.py": "eval('')\n"}, ["util.py:1"]),
        ('forbid = { from = "core", to = "dep" }', {"core.py": "import dep\n"}, ["core.py:1"]),
        ('forbid = { from = "core", to = "dep.get" }', {"core.py": "import dep\ndep.get()\n"}, ["core.py:2"]),
        ('forbid = { from = "core", to = "gone", allow-absent = true }', {"core.py": "import gone.x\n"}, ["core.py:1"]),
        ('forbid = { from = "web", to = "os", indirect = true }', {"util.py": "import os\ndef clean(): os.nice()\n"}, ["web/__init__.py:1"]),
        ('acyclic = "shop"', {"util.py": "def clean():\n  import shop.core\n"}, ["core.py:1"]),
        ('acyclic = "package"', {"web/x.py": "", "util.py": "import shop.web.x\n"}, ["core.py:1"]),
        ("sql = \"SELECT id FROM nodes WHERE name = 'bad'\"", {"util.py": "\ndef bad(): ...\n"}, ["util.py:2"]),
    ],
)  # fmt: skip
def test_a_rule_holds_until_it_is_broken(project, install, rule, files, expected):
    install(
        {
            "dep/__init__.py": "from dep.api import get\n",
            "dep/api.py": "def get(): ...\n",
            "dep-1.dist-info/RECORD": "dep/api.py,,\n",
        }
    )
    repo = ruled(project, rule, {"tool.py": "import dep\n"})
    assert repo.open().check().ok
    for file, text in files.items():
        repo.write(f"src/shop/{file}", text)
    assert faults(repo) == expected
    done = repo.run("check", "--json")
    assert (done.returncode, json.loads(done.stdout)["rows"][0]["reason"]) == (1, "rule")


def test_a_violation_shows_its_chain(project):
    repo = ruled(
        project, 'acyclic = "shop"', {"src/shop/util.py": "import shop.web\ndef clean(): ...\n"}
    )
    assert (
        "src/shop/core.py:1  [law] an import cycle among 3 modules: shop.core -> shop.util -> shop.web -> shop.core"
        in repo.run("check").stdout
    )


def test_an_import_for_types_makes_no_cycle(project):
    typed = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.core\ndef clean(): ...\n"
    scripts = {"a.ts": "import './b'\nexport type T = 1", "b.ts": "import type {T} from './a'"}
    assert faults(ruled(project, 'acyclic = "."', {"src/shop/util.py": typed} | scripts)) == []


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ('layers = ["web", "coer"]', "near: core"),
        ('layers = ["web"]', "two or more"),
        ('forbid = { from = "nothing", to = "os" }', "`nothing`, and nothing goes by"),
        ('forbid = { from = "core", to = "reqests" }', "allow-absent"),
        ('forbid = { from = "core", to = "shop" }', "cannot fail"),
        ('forbid = { from = "core", too = "os" }', "`from` and `to`"),
        ('acyclic = "shpo"', "nothing goes by"),
        ('sql = "SELECT nope FROM nodes"', "nope"),
        ('snapshot = "../outside.txt"', "inside the repo"),
        ('layer = ["web", "core"]', "exactly one of"),
        ("layers = [", "cannot be parsed"),
    ],
)
def test_a_rule_that_cannot_be_checked_is_an_error(project, rule, said):
    done = ruled(project, rule).run("check")
    assert done.returncode == 2 and said in done.stderr


def test_a_baseline_lets_old_violations_pass_wherever_they_move_and_no_new_one(project):
    repo = ruled(project, LAYERS, {"src/shop/core.py": BACK})
    assert repo.run("check", "--update-baseline").returncode == 0
    repo.write("src/shop/core.py", f"\n\n{BACK}")
    assert faults(repo) == []
    repo.write("src/shop/core.py", f"{BACK}def more(): page()\n")
    assert faults(repo) == ["core.py:3"]
    repo.write("src/shop/core.py", "")
    assert faults(repo) == [] and "2 lines of the baseline can go" in repo.run("check").stdout


def test_the_first_formats_of_baseline_and_snapshot_are_read(project):
    files = {
        "graphy-baseline.txt": b"\xef\xbb\xbf# graphy baseline 1\r\n[law] shop.web -> shop.core\r\n[law] shop.web.page -> shop.core\r\n",
        "graph.txt": "# graphy snapshot 1\nshop -> shop.web\nshop.core -> shop.util\nshop.web -> shop.core\n",
    }
    assert (
        faults(
            ruled(
                project,
                'layers = ["core", "web"]\n[[rules]]\nname = "map"\nsnapshot = "graph.txt"',
                files,
            )
        )
        == []
    )


def test_a_snapshot_gates_a_clean_checkout_whatever_is_installed(project, install):
    repo = ruled(
        project, 'snapshot = "docs/graph.txt"', {"src/shop/util.py": "import os, dep.sub\n"}
    )
    assert "the snapshot is missing" in repo.run("check").stdout
    assert repo.run("check", "--update").returncode == 0
    assert "shop.util -> dep\n" in (repo.root / "docs/graph.txt").read_text()
    install({"dep/__init__.py": "", "dep/sub.py": ""})
    assert faults(repo) == []
    repo.write("src/shop/core.py", "import shop.web\n")
    shutil.rmtree(repo.root / ".graphy")
    rows = repo.json("check")["rows"]
    assert [(row["reason"], row["change"], row["chain"]) for row in rows] == [
        ("snapshot", "added", ["shop.core", "shop.web"]),
        ("snapshot", "removed", ["shop.core", "shop.util"]),
    ]
    repo.write("src/shop/core.py", "import shop.util, shop.web\n")
    assert repo.json("check")["reasons"] == ["stale", "snapshot"]
    assert repo.run("check", "--update").returncode == repo.run("check").returncode == 0


def test_update_never_overwrites_another_file(project):
    repo = ruled(project, 'snapshot = "src/shop/util.py"')
    assert "is not a graphy snapshot" in repo.run("check", "--update").stderr
    assert (repo.root / "src/shop/util.py").read_text() == APP["src/shop/util.py"]


def test_reports_for_ci_hold_every_violation_with_paths_from_gits_root(project):
    rule = '[tool.graphy]\n[[tool.graphy.rules]]\nname = "no: os, ever"\nforbid = { from = ".", to = "os" }\n'
    repo = project(
        {"app/pyproject.toml": rule}
        | {f"app/m {number}%.py": "import os\n" for number in range(40)}
    )
    repo.commit()
    lines = repo.run("check", "--format", "github", cwd="app").stdout.splitlines()
    assert lines[0].startswith(
        "::error file=app/m 0%25.py,line=1,title=graphy%3A no%3A os%2C ever::"
    )
    assert sum(line.startswith("::") for line in lines) == 40
    done = repo.run("check", "--format", "sarif", cwd="app")
    (run,) = json.loads(done.stdout)["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "app/m%200%25.py"}, "region": {"startLine": 1}}
    assert (done.returncode, len(run["results"]), run["tool"]["driver"]["rules"][0]["id"]) == (
        1,
        40,
        "no: os, ever",
    )
