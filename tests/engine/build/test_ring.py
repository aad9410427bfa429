"""Which environment the dependencies come from, and how much of it is read."""

import pytest

import samples
from support import make_environment, write_files

USES_DEP = {"app.py": "import dep\ndef main():\n    dep.work()\n"}


def dep(marker):
    return {"dep.py": f"def work(): ...\ndef {marker}(): ...\n"}


def chosen(repo):
    return repo.column(
        "SELECT name FROM nodes WHERE origin = 'ring' AND kind = 'func' AND name <> 'work'"
    )


def calls(repo):
    return repo.column(
        "SELECT dst FROM adj WHERE origin = 'own' AND edge_type = 'calls' ORDER BY 1"
    )


def test_environments_are_tried_in_order_and_the_choice_is_said(project, install, tmp_path):
    repo = project(USES_DEP)
    install(dep("active"))
    assert "the active environment" in repo.eat().environment
    assert chosen(repo) == ["active"]
    for folder, marker in (("venv", "plain"), (".venv", "dotted")):
        make_environment(repo.root / folder, dep(marker))
        assert repo.eat().environment == f"the repo's {folder}"
        assert chosen(repo) == [marker]
    given = make_environment(tmp_path / "given", dep("given"))
    assert str(given) in repo.eat(site_packages=given).environment
    assert chosen(repo) == ["given"]


@pytest.mark.parametrize("inside", ["", "lib/python3.9/site-packages", "Lib/site-packages"])
def test_site_packages_may_name_a_plain_folder_or_an_environment_of_any_platform(
    project, tmp_path, inside
):
    write_files(tmp_path / "env" / inside, dep("found"))
    repo = project(USES_DEP)
    repo.eat(site_packages=tmp_path / "env")
    assert chosen(repo) == ["found"]


def test_the_first_of_several_site_packages_wins(project, tmp_path):
    write_files(tmp_path / "a", dep("first"))
    write_files(tmp_path / "b", dep("second") | {"extra.py": ""})
    repo = project({"app.py": "import dep, extra\n"})
    assert repo.eat(site_packages=[tmp_path / "a", tmp_path / "b"]).dependencies == ["dep", "extra"]
    assert chosen(repo) == ["first"]


def test_the_active_environment_is_remembered_once_it_is_left(project, install, monkeypatch):
    repo = project(USES_DEP)
    install(dep("active"))
    repo.eat()
    monkeypatch.delenv("VIRTUAL_ENV")
    repo.write("more.py", "")
    repo.eat()
    assert chosen(repo) == ["active"]


@pytest.mark.parametrize(
    ("ring", "read", "left_out"),
    [
        ("all", ["postal", "stamps"], set()),
        ("direct", ["postal"], {"stamps"}),
        ("none", [], {"postal"}),
    ],
)
def test_the_ring_goes_as_far_as_asked(project, install, ring, read, left_out):
    install(samples.INSTALLED)
    repo = project(samples.SHOP)
    result = repo.eat(ring=ring)
    assert (result.dependencies, result.not_installed) == (read, ["absent"])
    literals = repo.column("SELECT literal FROM labels WHERE reason = 'outside-ring'")
    assert {literal.partition(".")[0] for literal in literals} == left_out


def test_a_shard_has_its_version_and_the_root_of_its_files(shop):
    ((version, root),) = shop.select("SELECT version, root FROM shards WHERE corpus = 'postal'")
    ((repo, file),) = shop.select(
        "SELECT repo, file FROM nodes WHERE id = 'postal://func/postal._core.send'"
    )
    assert (version, repo) == ("1.2", None)
    assert (shop.root / root / file).is_file()


def test_a_version_is_found_when_the_distribution_has_another_name(project, install):
    install({"yaml/__init__.py": "", "PyYAML-6.0.dist-info/RECORD": "yaml/__init__.py,,\n"})
    repo = project({"app.py": "import yaml\n"})
    repo.eat()
    assert repo.column("SELECT version FROM shards WHERE origin = 'ring'") == ["6.0"]


def test_missing_imports_are_named_with_the_way_to_get_them(project):
    repo = project({"app.py": "import os, numpy.linalg\nfrom yaml import dump\ndump()\n"})
    assert (
        "Not installed: numpy, yaml; `graphy eat --provision`"
        in repo.run("eat", "--no-provision").stdout
    )
    assert repo.select("SELECT literal, reason FROM labels WHERE edge_type = 'calls'") == [
        ("yaml.dump", "not-installed")
    ]


def test_a_conftest_out_of_reach_is_not_something_to_install(project):
    repo = project(
        {"tests/__init__.py": "", "tests/conftest.py": "", "tests/test_a.py": "import conftest\n"}
    )
    assert repo.eat().not_installed == []


@pytest.mark.parametrize(
    "hook",
    [
        {"dep.pth": "# comment\nimport sys\n{src}\n"},
        {"dep.egg-link": "{src}\n."},
        {"__editable___dep_finder.py": "MAPPING: dict[str, str] = {{'dep': '{src}/dep'}}\n"},
        {"_editable_impl_dep.py": "F.map_module('dep', '{src}/dep/__init__.py')\n"},
    ],
    ids=["pth", "egg-link", "setuptools finder", "editables finder"],
)
def test_an_editable_install_is_followed(project, install, tmp_path, hook):
    write_files(tmp_path / "checkout", {"dep/__init__.py": "def work(): ...\n"})
    install({name: text.format(src=tmp_path / "checkout") for name, text in hook.items()})
    repo = project(USES_DEP)
    repo.eat()
    assert calls(repo) == ["dep://func/dep.work"]
    assert repo.open().explain("dep.work").rows[0]["source"] == "def work(): ..."


@pytest.mark.parametrize("is_editable", [True, False])
def test_the_repo_is_never_its_own_dependency(project, install, is_editable):
    own = {"shop/__init__.py": "import plugin\ndef hook(): ...\n"}
    repo = project({f"src/{path}": text for path, text in own.items()})
    install({"shop.pth": str(repo.root / "src")} if is_editable else own)
    install({"plugin.py": "import shop\nshop.hook()\n"})
    assert repo.eat().dependencies == ["plugin"]
    assert [row["dotted"] for row in repo.open().blast("hook").rows] == ["plugin"]


def test_a_stub_package_describes_a_compiled_module(project, install):
    install({"dep.cpython-311-x86_64-linux-gnu.so": b"\0"})
    repo = project(USES_DEP)
    repo.eat()
    assert repo.column("SELECT reason FROM labels WHERE edge_type = 'calls'") == ["compiled"]
    install({"dep-stubs/__init__.pyi": "def work() -> None: ...\n"})
    repo.eat()
    assert calls(repo) == ["dep://func/dep.work"]


def test_a_stub_package_lends_its_types_to_untyped_source(project, install):
    install(
        {
            "dep/__init__.py": "class Pool:\n    def drain(self): ...\ndef pool(): return eval('Pool()')\n"
        }
    )
    install(
        {
            "dep-stubs/__init__.pyi": "class Pool:\n    def drain(self) -> None: ...\ndef pool() -> Pool: ...\n"
        }
    )
    repo = project({"app.py": "import dep\ndep.pool().drain()\n"})
    repo.eat()
    assert calls(repo) == ["dep://func/dep.pool", "dep://method/dep.Pool.drain"]
    assert repo.column("SELECT file FROM nodes WHERE name = 'drain'") == ["dep/__init__.py"]


def test_a_namespace_package_joins_the_repo_and_its_dependencies(project, install):
    install({"acme/auth/__init__.py": "def login(): ...\n"})
    repo = project({"acme/web/views.py": "from acme.auth import login\nlogin()\n"})
    repo.eat()
    assert calls(repo) == ["acme://func/acme.auth.login"]


def test_without_a_ring_a_namespace_package_keeps_the_repo_s_part(project, install):
    install({"acme/cloud/auth/__init__.py": "def login(): ...\n"})
    views = "from acme.cloud.auth import login\nfrom acme.cloud.web.db import load\nload()\n"
    repo = project({"views.py": views, "acme/cloud/web/db.py": "def load(): ...\n"})
    repo.eat(ring="none")
    assert calls(repo) == ["acme://func/acme.cloud.web.db.load"]
    assert set(repo.column("SELECT reason FROM labels")) == {"outside-ring"}


def test_a_dependency_s_tests_are_left_out_and_its_tools_for_testing_are_kept(project, install):
    kept = ["dep/__init__.py", "dep/test/client.py", "dep/test_utils.py", "dep/testing.py"]
    left_out = ["dep/tests/helpers.py", "dep/test_core.py", "dep/core_test.py", "dep/conftest.py"]
    install(
        dict.fromkeys(kept, "")
        | dict.fromkeys(left_out, "import only_for_tests\n")
        | {"only_for_tests.py": ""}
    )
    repo = project(USES_DEP)
    repo.eat()
    assert repo.files("ring") == kept


def test_the_standard_library_beats_a_backport(project, install):
    install({"dataclasses.py": "def dataclass(): ...\n"})
    assert project({"app.py": "import dataclasses\n"}).eat().dependencies == []
