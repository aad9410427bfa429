"""The repo on which releases are recorded. Records name its definitions, so only ever add to it."""

import coverage

import transcripts
from support import Repo, make_environment

RULES = """\
[[rules]]
name = "layers"
layers = ["shop.web", "shop.cart", "shop.tax"]

[[rules]]
name = "no processes"
forbid = { from = "shop", to = ["subprocess", "gone"], indirect = true, allow-absent = true }

[[rules]]
name = "no cycles"
acyclic = "shop"

[[rules]]
name = "nothing unused"
sql = "SELECT id FROM nodes WHERE name = '_unused'"

[[rules]]
name = "architecture"
snapshot = "modules.txt"
"""

FILES = {
    ".gitignore": ".venv/\n.coverage\n",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["postal"]\n',
    "shop/__init__.py": "",
    "shop/tax.py": '''\
        RATE = 19


        def rate() -> int:
            """The rate in percent."""
            return RATE


        def _unused():
            import shop.cart
        ''',
    "shop/cart.py": """\
        import subprocess

        import postal
        from shop.tax import rate


        class Method:
            def charge(self): ...


        class Card(Method):
            def charge(self):
                postal.send()


        def total():
            return rate()


        def checkout(method: Method):
            method.charge()
            subprocess.run(["lp"])
        """,
    "shop/web.py": """\
        import absent
        from shop.cart import Card, checkout, total


        def buy(anything):
            checkout(Card())
            anything.rate()
            return total()
        """,
    "shop/broken.py": "def (:\n",
    "tests/test_cart.py": """\
        from shop.cart import total


        def test_total():
            assert total() == 19
        """,
    "web/package.json": '{"name": "@shop/web"}',
    "web/app/(main)/[id].ts": (
        "export interface Item { id: string }\nexport class Page { show() {} }\n"
    ),
    "web/old.js": "function legacy() {}\nmodule.exports = { legacy };\n",
    "till/go.mod": "module example.invalid/till\n",
    "till/drawer/drawer.go": "package drawer\ntype Drawer struct{}\nfunc (d *Drawer) Open() {}\n",
    "bank/pom.xml": "<project><groupId>org.bank</groupId><artifactId>bank</artifactId></project>",
    "bank/src/main/java/org/bank/Account.java": """\
        package org.bank;
        public class Account { Account() {} void pay(int cents) {} void pay(String[] notes) {} }
        """,
    "scale/Cargo.toml": '[package]\nname = "scale"\nversion = "1.0.0"\n',
    "scale/src/lib.rs": """\
        pub trait Weigh { fn grams(&self) -> u32; }
        pub struct Pan;
        impl Weigh for Pan { fn grams(&self) -> u32 { 0 } }
        """,
    "stock/Stock.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>',
    "stock/Shelf.cs": "namespace Stock; class Shelf<T> { int Size { get; } void Put(T item) {} }\n",
    "db/schema.sql": "CREATE TABLE orders (id int);\nCREATE VIEW recent AS SELECT * FROM orders;\n",
    "notes.rb": "",
}

INSTALLED = {
    "postal/__init__.py": "import stamps\ndef send(): stamps.lick()\n",
    "postal-1.2.dist-info/RECORD": "postal/__init__.py,,\n",
    "stamps.py": "def lick(): ...\n",
}


def checkout(folder):
    """Committed, with a remote and an environment, and not yet eaten."""
    repo = Repo(folder / "shop", FILES)
    make_environment(repo.root / ".venv", INSTALLED)
    repo.commit()
    repo.git("remote", "add", "origin", "https://example.invalid/shop")
    return repo


def run_tests(repo):
    """Leaves what coverage.py would after a run of the tests."""
    data = coverage.CoverageData(repo.root / ".coverage")
    data.set_context("tests/test_cart.py::test_total|run")
    lines = {"tests/test_cart.py": [5], "shop/cart.py": [17], "shop/tax.py": [6]}
    data.add_lines({str(repo.root / file): numbers for file, numbers in lines.items()})
    data.write()


def converse(repo):
    transcripts.converse(
        repo,
        "first",
        ("Why is `rate` 19?", "It is the law.\n\n## User\n\n```python\nshop.tax.rate()\n```"),
        ("Und die Größe von `total`?", "総額 stays.", "2026-09-02T10:00:00.000Z"),
    )
