"""Eat's options: given, remembered, or set in a file."""

import shutil

import pytest

import graphy
import samples
from support import make_environment

PACKAGES = {
    "shop/__init__.py": "",
    "shop/cart/__init__.py": "import blog\nblog.post()\n",
    "shop/tax.py": "",
    "shopping.py": "",
    "blog/__init__.py": "def post(): ...\n",
}


def test_options_are_remembered_by_eats_and_by_queries_until_reset(project, tmp_path):
    repo = project(samples.SHOP)
    repo.eat(
        site_packages=make_environment(tmp_path / "env", samples.INSTALLED),
        ring="direct",
        packages=["shop"],
    )
    repo.write("src/shop/new.py", "")
    repo.write("tests/test_new.py", "")
    assert repo.column("SELECT DISTINCT corpus FROM files ORDER BY 1") == ["postal", "shop"]
    assert "src/shop/new.py" in repo.files()
    assert "Narrowed by --package shop --ring direct" in repo.run("eat").stdout
    assert repo.eat(ring="all").dependencies == ["postal", "stamps"]
    forgotten = repo.eat(reset=True)
    assert (forgotten.dependencies, forgotten.options) == ([], {})
    assert "tests/test_new.py" in repo.files()


@pytest.mark.parametrize(
    ("packages", "files"),
    [
        (["shop"], ["shop/__init__.py", "shop/cart/__init__.py", "shop/tax.py"]),
        (["shop.cart"], ["shop/__init__.py", "shop/cart/__init__.py"]),
        (["shop/cart/", "shopping"], ["shop/__init__.py", "shop/cart/__init__.py", "shopping.py"]),
    ],
)
def test_package_narrows_what_is_read(project, packages, files):
    repo = project(PACKAGES)
    assert repo.run("eat", *(f"--package={name}" for name in packages)).returncode == 0
    assert repo.files() == files
    assert repo.select("SELECT literal, reason FROM labels WHERE edge_type = 'calls'") == [
        ("blog.post", "excluded")
    ]


def test_a_package_that_does_not_exist_is_refused_and_not_remembered(project):
    repo = project(PACKAGES)
    repo.eat()
    with pytest.raises(graphy.GraphyError, match="no package shpo"):
        repo.eat(packages=["shpo"])
    assert repo.eat().files == {"python": 5}


def test_what_was_remembered_and_is_gone_is_said(project, tmp_path):
    repo = project(PACKAGES)
    repo.eat(packages=["shop", "shopping"], site_packages=make_environment(tmp_path / "env"))
    repo.remove("shopping.py")
    shutil.rmtree(tmp_path / "env")
    no_package, no_folder = repo.eat().problems
    assert "no package shopping" in no_package
    assert "--site-packages" in no_folder


@pytest.mark.parametrize(
    ("file", "header"), [("graphy.toml", ""), ("pyproject.toml", "[tool.graphy]\n")]
)
def test_settings_apply_and_flags_beat_them(project, file, header):
    repo = project(
        samples.SHOP
        | {file: f'{header}ring = "direct"\nsite-packages = "env"\npackages = ["shop"]\n'}
    )
    make_environment(repo.root / "env", samples.INSTALLED)
    assert repo.eat().dependencies == ["postal"]
    assert "tests/test_cart.py" not in repo.files()
    assert repo.eat(ring="none").dependencies == []


@pytest.mark.parametrize("setting", ['rnig = "none"', 'ring = "most"', "ring = []", "packages = 3"])
def test_a_setting_that_means_nothing_is_named(project, setting):
    (problem,) = project({"graphy.toml": setting, "app.py": ""}).eat().problems
    assert f"`{setting.split()[0]}`" in problem


@pytest.mark.parametrize(
    "options", [{"ring": "most"}, {"jobs": 0}, {"site_packages": "no/such/folder"}]
)
def test_a_bad_option_is_refused_before_anything_is_written(project, options):
    repo = project({"app.py": ""})
    with pytest.raises(graphy.GraphyError):
        repo.eat(**options)
    assert not (repo.root / ".graphy").exists()
