"""`check` with the contracts of import-linter."""

SHOP = {
    "shop/__init__.py": "",
    "shop/web/__init__.py": "from . import _forms\n",
    "shop/web/_forms.py": "from ..core import price\n",
    "shop/core.py": "from shop import util\ndef price(): ...\n",
    "shop/util.py": "import importlib, orm.fields\nimportlib.import_module('shop.core')\nfrom shop.web import (\n  _forms,\n)\n",
    "shop/hints.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  import shop.web\n",
    "shop/loose/orphan.py": "import shop.web._forms\n",
}
HEAD = "[importlinter]\nroot_package = shop\ninclude_external_packages = True\nexclude_type_checking_imports = True\n"
FORBIDDEN = "type = forbidden\nsource_modules = shop.core\nforbidden_modules = orm\n"
THROUGH_UTIL = ["shop.core", "shop.util", "shop.web._forms"]
CONTRACTS = {
    "type = layers\ncontainers = shop\nlayers =\n web\n (gone)\n core | hints": [THROUGH_UTIL],
    "type = layers\nlayers =\n shop.web\n shop.core\nignore_imports = shop.* -> shop.web.**": [],
    "type = independence\nmodules =\n shop.web\n shop.core": [["shop.web._forms", "shop.core"], THROUGH_UTIL],
    FORBIDDEN: [["shop.core", "shop.util", "orm"]],
    FORBIDDEN + "allow_indirect_imports = true": [],
    "type = protected\nprotected_modules = shop.core\nallowed_importers = shop.web": [],
    "type = protected\nprotected_modules = shop.util\nallowed_importers = shop.web": [["shop.core", "shop.util"]],
    "type = private_modules": [["shop.util", "shop.web._forms"]],
    "type = acyclic_siblings\nancestors = shop": [["shop.core", "shop.util", "shop.web", "shop.core"]],
}  # fmt: skip


def checked(project, contracts):
    sections = [
        f"[importlinter:contract:{n}]\nname = {n}\n{each}\n" for n, each in enumerate(contracts)
    ]
    repo = project(SHOP | {".importlinter": HEAD + "".join(sections)})
    repo.eat(ring="none")
    return repo.open().check(import_linter=True).rows


def test_each_type_of_contract_is_judged_by_import_statements(project):
    rows = checked(project, CONTRACTS)
    for number, (contract, chains) in enumerate(CONTRACTS.items()):
        found = [row["chain"] for row in rows if row["rule"] == str(number)]
        assert sorted(found) == sorted(chains), contract


def test_a_contract_that_cannot_be_checked_fails_and_says_why(project):
    problems = {
        "type = ours": "its type `ours`",
        FORBIDDEN + "depth = 1": "its option `depth`",
        "type = layers\nlayers =\n shop.web\n shop.gone": "no module `shop.gone`",
        "type = private_modules\nignored_imports =\n shop.util -> shop.**\n a -> b": "ignores `a -> b`",
        "type = layers\ncontainers = shop.web\nlayers = (x)\nexhaustive = true": "_forms is in no layer",
    }
    for row, problem in zip(checked(project, problems), problems.values(), strict=True):
        assert problem in row["change"]


def test_contracts_are_checked_only_when_asked_for_and_follow_an_edit(project):
    contracts = '[tool.importlinter]\nroot_packages = ["shop"]\n[[tool.importlinter.contracts]]\nname = "x"\ntype = "private_modules"\n'
    repo = project(SHOP | {"pyproject.toml": contracts})
    assert repo.run("check", "--import-linter").returncode == 1
    assert "contracts in pyproject.toml are not checked" in repo.run("check").stdout
    repo.write("pyproject.toml", f"{contracts}[tool.graphy]\nimport-linter = true\n")
    repo.write("shop/util.py", "")
    repo.eat()
    assert "1 rule holds: x" in repo.run("check").stdout
