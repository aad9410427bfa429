"""The rules in pyproject.toml can fail. CI's `graphy check` holds the real code to them."""

import sys
import tomllib

import pytest

from support import CHECKOUT, Repo, execute

SETTINGS = (CHECKOUT / "pyproject.toml").read_text("utf-8")
RULES = tomllib.loads(SETTINGS)["tool"]["graphy"]["rules"]
FOR_TYPES = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import {}\n"
LAZILY = "def later():\n    import {}\n"
# Each file breaks the rule that it is listed under, and what it imports does not.
FAULTS = {
    "packages": {"producers/graphy_producers/go/fault.py": "import graphy_resolvers.kits\n"},
    "engine": {
        "engine/graphy/query/fault.py": FOR_TYPES.format("graphy.features.check"),
        "engine/graphy/fault.py": LAZILY.format("graphy.store"),
    },
    "resolvers": {"resolvers/graphy_resolvers/kits/fault.py": "import graphy_resolvers.plugins\n"},
    "producers": {"producers/graphy_producers/syntax/fault.py": "import graphy_producers.rust\n"},
    "every folder is in a layer": {
        "engine/graphy/stray/__init__.py": "",
        "resolvers/graphy_resolvers/stray/__init__.py": "",
    },
    "folders form no cycle": {
        "engine/graphy/features/walks/fault.py": FOR_TYPES.format("graphy.features.impact"),
        "engine/graphy/features/impact/fault.py": LAZILY.format("graphy.features.walks"),
    },
    "no language imports another": {
        "producers/graphy_producers/java/fault.py": "import graphy_producers.python\n",
        "resolvers/graphy_resolvers/languages/java/fault.py": (
            "import graphy_resolvers.languages.go\n"
        ),
    },
}


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """What `check` finds in our own folders, emptied, with the faults put in."""
    files = {"pyproject.toml": SETTINGS}
    for top in ("engine", "producers", "resolvers"):
        for pattern in ("graphy*/*.py", "graphy*/**/__init__.py"):
            paths = (CHECKOUT / top).glob(pattern)
            files |= {path.relative_to(CHECKOUT).as_posix(): "" for path in paths}
    for planted in FAULTS.values():
        files |= planted
    repo = Repo(tmp_path_factory.mktemp("layers"), files)
    repo.eat(ring="none", jobs=1)
    return repo.open().check(limit=0).rows


@pytest.mark.parametrize("rule", FAULTS)
def test_each_rule_finds_its_faults_and_no_others(faults, rule):
    assert {row["file"] for row in faults if row["rule"] == rule} == FAULTS[rule].keys()


@pytest.mark.parametrize("package", ["engine/graphy", "resolvers/graphy_resolvers"])
def test_each_folder_is_named_as_a_layer(package):
    layers = str([rule.get("layers") for rule in RULES])
    top = CHECKOUT / package
    folders = {path.relative_to(top).parts[0] for path in top.glob("*/**/*.py")}
    assert folders
    assert [name for name in folders if f"'{top.name}.{name}'" not in layers] == []


def test_a_plugin_may_import_any_module_of_the_interface_first(tmp_path):
    script = """
import importlib, pkgutil, sys
for folder in ("binding", "kits", "plugins"):
    package = importlib.import_module(f"graphy_resolvers.{folder}")
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        for name in [name for name in sys.modules if name.startswith("graphy_resolvers")]:
            del sys.modules[name]
        try:
            importlib.import_module(module.name)
        except (ImportError, AttributeError) as error:
            print(module.name, error)
"""
    done = execute(sys.executable, "-P", "-c", script, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("", "")
