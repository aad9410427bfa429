"""The documented recipe, through real runners: it fails if and only if a plain run does.

Each project has a function that returns 1 and a test that says so. `harmless` edits it and keeps
the result, and `harmful` makes it return 2. A test that must not run fails if it does.
"""

import json
from typing import NamedTuple

import pytest

from runners import CARGO, DJANGO, GO, JEST, PYTEST_RUNNER, UNITTEST, VITEST, recipe
from support import Repo


class Edited(NamedTuple):
    repo: Repo
    file: str
    original: str

    def harmless(self):
        self.repo.write(self.file, self.original.replace("1", "2 - 1", 1))
        return self.repo

    def harmful(self):
        self.repo.write(self.file, self.original.replace("1", "1 + 0 + 1", 1))
        return self.repo


@pytest.fixture
def edited(project):
    def prepare(runner, file, files):
        runner.require()
        repo = project({".gitignore": "Cargo.lock\nnode_modules\n__pycache__\n"} | files)
        repo.commit()
        repo.eat(ring="none")
        return Edited(repo, file, files[file])

    return prepare


def assert_passes(ran):
    assert not ran.has_failed, (ran.arguments, ran.output)


def assert_fails(ran, *words):
    assert ran.has_failed, (ran.arguments, ran.output)
    assert [word for word in words if word not in ran.output] == [], (ran.arguments, ran.output)


CORE = {"core.py": "def one():\n    return 1\n"}
GOOD = "import core\ndef test_good():\n    assert core.one() == 1\n"
NEVER = "import core\ndef test_never():\n    assert core.one() == 'never'\n"
APART = {"tests/test_apart.py": "def test_apart(): ...\n"}
SLOW = "import core, pytest\n@pytest.mark.slow\ndef test_slow():\n    assert not core.one()\n"


def test_pytest_is_given_no_name_that_it_cannot_collect(edited):
    files = {
        "tests/test_good.py": GOOD,
        "tests/test_skipped.py": f"import pytest\npytest.importorskip('absent')\n{NEVER}",
        "needs.py": "import pytest\nabsent = pytest.importorskip('absent')\n",
        "tests/test_skipped_by_import.py": f"import needs\n{NEVER}",
        "tests/test_hidden.py": f"__test__ = False\n{NEVER}",
        "tests/test_abstract.py": """\
            import abc, core
            class TestBase(abc.ABC):
                @abc.abstractmethod
                def make(self): ...
                def test_made(self): core.one()
            class TestReal(TestBase):
                def make(self): ...
            """,
        "tests/test_platform.py": """\
            import sys, core
            if sys.platform == "none":
                def test_there(): core.one()
            class TestSome:
                if sys.platform == "none":
                    def test_there(self): core.one()
            """,
        "tests/with space/test_spaced.py": GOOD,
        "tests/[id]/test_bracketed.py": GOOD,
    }
    plain = {name: text for name, text in files.items() if name.count("/") < 2}
    change = edited(PYTEST_RUNNER, "core.py", CORE | APART | plain)
    ran = recipe(PYTEST_RUNNER, change.harmless())
    assert_passes(ran)
    assert "2 passed" in ran.output and "tests/test_good.py::test_good" in ran.arguments
    for name in files.keys() - plain.keys():
        change.repo.write(name, files[name])
    change.repo.git("add", "tests")
    assert_fails(recipe(PYTEST_RUNNER, change.harmful()), "3 failed")


def test_pytest_leaves_out_what_a_plain_run_does(edited):
    files = {
        "pytest.ini": "[pytest]\naddopts = --ignore tests/old --ignore-glob=*_wip.py\nnorecursedirs = data\n",
        "tests/conftest.py": "collect_ignore = ['test_listed.py']\n",
        "tests/test_good.py": GOOD,
        "tests/old/test_old.py": NEVER,
        "tests/test_a_wip.py": NEVER,
        "tests/data/test_data.py": NEVER,
        "tests/test_listed.py": NEVER,
        "app/tests.py": NEVER,
    }  # fmt: skip
    change = edited(PYTEST_RUNNER, "core.py", CORE | APART | files)
    ran = recipe(PYTEST_RUNNER, change.harmless())
    assert_passes(ran)
    assert "1 passed" in ran.output
    assert_fails(recipe(PYTEST_RUNNER, change.harmful()), "1 failed")


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "[pytest]\naddopts = -m 'not slow'\n", "tests/test_slow.py": SLOW},
        {"pytest.ini": "[pytest]\naddopts = -k apart\n", "tests/test_never.py": NEVER},
        {"tests/test_skipped.py": f"import pytest\npytest.importorskip('absent')\n{NEVER}"},
    ],
    ids=["marks", "keywords", "skips"],
)
def test_pytest_passes_where_no_chosen_test_is_left_to_run(edited, files):
    change = edited(PYTEST_RUNNER, "core.py", CORE | APART | files)
    assert_passes(recipe(PYTEST_RUNNER, change.harmless()))


def test_pytests_settings_count_in_a_subfolder(edited):
    files = {
        "backend/pytest.ini": "[pytest]\npython_files = check_*.py\npythonpath = .\n",
        "backend/core.py": CORE["core.py"],
        "backend/qa/check_core.py": GOOD,
    }
    repo = edited(PYTEST_RUNNER, "backend/core.py", files).harmful()
    assert_fails(recipe(PYTEST_RUNNER, repo, cwd="backend"), "1 failed")
    repo.write("backend/data.bin", "")
    assert_fails(recipe(PYTEST_RUNNER, repo), "1 failed")


def test_doctests_run_for_a_change_to_code_to_data_or_to_their_page(edited):
    files = {
        "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.md\n",
        "guide.py": '"""\n>>> import core\n>>> core.one()\n1\n"""\n',
    }
    change = edited(PYTEST_RUNNER, "core.py", CORE | APART | files)
    assert_fails(recipe(PYTEST_RUNNER, change.harmful()), "guide.py")
    change.repo.write("data.bin", "")
    ran = recipe(PYTEST_RUNNER, change.repo)
    assert ran.arguments == [] and ran.has_failed
    change.repo.git("checkout", "core.py")
    change.repo.remove("data.bin")
    change.repo.write("README.md", ">>> 1\n2\n")
    assert_fails(recipe(PYTEST_RUNNER, change.repo), "README.md")


def test_pytest_runs_the_tests_that_no_edge_leads_from(edited):
    files = {
        "lib/deep/core.py": "def one():\n    return 1\nclass Cart:\n    def total(self): return one()\ndef pay(): return Cart().total()\n",
        "tests/test_path.py": "import sys\nsys.path[:0] = ['/'.join(['lib', 'deep'])]\nimport core\ndef test_path(): assert core.one() == 1\n",
        "tests/test_made.py": "from lib.deep import core\ndef make():\n    def check(): assert core.one() == 1\n    return check\ntest_made = make()\n",
        "tests/test_spawned.py": "import subprocess, sys\ndef test_spawned(): subprocess.run([sys.executable, '-c', 'from lib.deep.core import *; assert one() == 1'], check=True)\n",
        "page.html": "{{ cart.total() }}",
        "tests/test_page.py": "import jinja2\nfrom lib.deep.core import Cart\ndef test_page(): assert jinja2.Template(open('page.html').read()).render(cart=Cart()) == '1'\n",
        "jobs.yaml": "lib.deep.core:one",
        "tests/test_job.py": "import pkgutil\ndef test_job(): assert pkgutil.resolve_name(open('jobs.yaml').read())() == 1\n",
    }  # fmt: skip
    ran = recipe(PYTEST_RUNNER, edited(PYTEST_RUNNER, "lib/deep/core.py", APART | files).harmful())
    assert_fails(ran, "5 failed")
    assert "passed" not in ran.output


def test_pytest_is_given_the_tests_that_a_class_inherits_from_a_dependency(project, install):
    install({"kit.py": "class Contract:\n    def test_it(self): ...\n"})
    test = "import core, kit\nclass TestOne(kit.Contract):\n    def make(self): core.one()\n"
    repo = project(CORE | APART | {"tests/test_one.py": test + "    def test_own(self): ...\n"})
    repo.eat()
    assert "tests/test_one.py" in repo.run("blast", "one", "--format", "args").stdout.split()


def test_a_suite_that_graphy_does_not_know_runs_whole(edited):
    files = {".graphyignore": "tests/test_good.py\n", "tests/test_good.py": GOOD}
    repo = edited(PYTEST_RUNNER, "core.py", CORE | APART | files).harmful()
    assert_fails(recipe(PYTEST_RUNNER, repo), "1 failed")
    assert repo.json("blast", "--diff", "--tests")["run_all"]


def test_a_page_that_a_test_reads_is_no_mere_prose(edited):
    files = {
        "README.md": "1",
        "tests/test_page.py": "def test_page(): assert open('README.md').read() == '1'\n",
    }
    change = edited(PYTEST_RUNNER, "README.md", files)
    change.repo.write("CHANGELOG.md", "")
    assert recipe(PYTEST_RUNNER, change.repo).arguments == ["--version"]
    assert_fails(recipe(PYTEST_RUNNER, change.harmful()), "1 failed")


def test_an_edit_in_a_submodule_that_git_is_told_to_ignore_runs_the_suite(edited):
    test = "from inner import core\ndef test_it(): assert core.one() == 1\n"
    repo = edited(PYTEST_RUNNER, "test_it.py", {"test_it.py": test}).repo
    repo.write("inner/core.py", CORE["core.py"])
    repo.commit(cwd="inner")
    repo.write(".gitmodules", '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = all\n')
    repo.commit()
    repo.write("inner/core.py", "def one(): ...\n")
    repo.commit(cwd="inner")
    assert_fails(recipe(PYTEST_RUNNER, repo), "1 failed")


def test_unittest(edited):
    case = "import sys, unittest, core\nclass Case(unittest.TestCase):\n"
    files = {
        "tests/__init__.py": "",
        "tests/test_good.py": f"{case}    def test_good(self): assert core.one() == 1\n    def test_apart(self): ...\n",
        "tests/testing_more.py": f"{case}    def test_more(self): assert core.one() == 1\n",
        "tests/test_skipped.py": f"{case}    def test_never(self): assert not core.one()\nraise unittest.SkipTest\n",
        "tests/test_platform.py": f"{case}    if sys.platform == 'none':\n        def test_there(self): core.one()\n",
        "tests/loose/test_never.py": f"{case}    def test_never(self): assert not core.one()\n",
        "tests/test_docs.py": "import doctest, guide\ndef load_tests(loader, tests, pattern): return doctest.DocTestSuite(guide)\n",
        "guide.py": '"""\n>>> import core\n>>> core.one()\n1\n"""\n',
    }  # fmt: skip
    change = edited(UNITTEST, "core.py", CORE | files)
    ran = recipe(UNITTEST, change.repo)
    assert not ran.has_failed and "Ran " not in ran.output
    assert_passes(recipe(UNITTEST, change.harmless()))
    assert_fails(recipe(UNITTEST, change.harmful()), "failures=3", "Ran 4 tests")


def test_django_follows_a_request_into_a_template(edited):
    files = {
        "site/manage.py": """\
            import os, sys
            from django.core.management import execute_from_command_line
            os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
            execute_from_command_line(sys.argv)
            """,
        "site/settings.py": """\
            SECRET_KEY, ROOT_URLCONF, INSTALLED_APPS = "k", "shop.urls", ["shop"]
            TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
            """,
        "site/shop/__init__.py": "",
        "site/shop/cart.py": "class Cart:\n    def total(self): return 1\ndef pay(): return Cart().total()\n",
        "site/shop/templates/cart.html": "{{ cart.total }}",
        "site/shop/urls.py": """\
            from django.shortcuts import render
            from django.urls import path
            from shop.cart import Cart
            urlpatterns = [path("cart", lambda request: render(request, "cart.html", {"cart": Cart()}))]
            """,
        "site/shop/tests.py": """\
            from django.test import SimpleTestCase
            class Pages(SimpleTestCase):
                def test_cart(self): assert self.client.get("/cart").content == b"1"
            """,
    }  # fmt: skip
    change = edited(DJANGO, "site/shop/cart.py", files)
    ran = recipe(DJANGO, change.repo, cwd="site")
    assert not ran.has_failed and "Ran " not in ran.output
    ran = recipe(DJANGO, change.harmful(), cwd="site")
    assert_fails(ran, "failures=1")
    assert ran.arguments == ["-k", "tests.Pages.test_cart"]
    change.repo.write("site/shop/cart.py", change.original.replace("total", "sum"))
    assert_fails(recipe(DJANGO, change.repo, cwd="site"), "failures=1")


def manifest(tool, **more):
    return json.dumps({"devDependencies": {tool: "*", "@playwright/test": "*"}, **more})


def test_jest(edited):
    settings = {
        "moduleNameMapper": {"^@lib/(.*)$": "<rootDir>/lib/$1"},
        "testPathIgnorePatterns": ["/e2e/", "/old/"],
        "transform": {},
    }
    check = "test('it', () => expect({}).toBe(1))\n".format
    direct = "const {one} = require('../../lib/core')\n" + check("one()")
    files = {
        "package.json": manifest("jest", jest=settings),
        "lib/core.js": "exports.one = () => 1\n",
        "app/(auth)/a.test.js": direct,
        "app/[id]/b.test.js": direct,
        "app/old/never.test.js": f"{direct}throw new Error()\n",
        "app/mapped.test.js": "const {one} = require('@lib/core')\n" + check("one()"),
        "app/computed.test.js": "const name = ['..', 'lib', 'core'].join('/')\n"
        + check("Object.values(require(name))[0]()"),
        "app/apart.test.js": check("1"),
        "e2e/page.spec.js": "const {test} = require('@playwright/test')\ntest('it', () => {})\n",
        "cypress/e2e/page.cy.js": "it('opens', () => cy.visit('/'))\n",
    }
    change = edited(JEST, "lib/core.js", files)
    ran = recipe(JEST, change.harmless())
    assert_passes(ran)
    assert "4 passed, 4 total" in ran.output
    assert_fails(recipe(JEST, change.harmful()), "4 failed, 4 total")
    rows = change.repo.open().tests(diff="HEAD").rows
    assert {row["test"]: row["runner"] for row in rows if row["runner"] != "js"} == {
        "e2e/page.spec.js": "playwright",
        "cypress/e2e/page.cy.js": "cypress",
    }


def test_jest_runs_what_a_set_up_file_concerns(edited):
    files = {
        "package.json": manifest("jest"),
        "jest.config.js": "module.exports = {transform: {}, setupFiles: ['<rootDir>/tools/boot']}\n",
        "tools/boot.js": "globalThis.first = require('../core').one\n",
        "core.js": "exports.one = () => 1\n",
        "a.test.js": "test('it', () => expect(first()).toBe(1))\n",
    }
    assert_fails(recipe(JEST, edited(JEST, "core.js", files).harmful()), "1 failed")


def test_vitest(edited):
    check = "test('it', async () => expect({}).toBe(1))\n".format
    files = {
        "package.json": manifest("vitest", type="module"),
        "vitest.config.js": """\
            const vue = {name: 'vue', transform: (code, id) => id.endsWith('.vue') ? code.replace(/<.?script>/g, '') : null}
            const alias = Object.fromEntries([['shared', process.cwd() + '/l' + 'ib']])
            export default {plugins: [vue], resolve: {alias}, test: {globals: true, exclude: ['**/old/**']}}
            """,
        "lib/core.js": "export function one() { return 1 }\n",
        "lib/Card.vue": "<script>\nimport {one} from './core.js'\nexport default one\n</script>\n",
        "lib/sheet.js": "import {one} from './core.js'\nexport default function Sheet() { return one() }\n",
        "lib/desk.js": "const lazy = (load) => async () => Object.values(await load())[0]()\nexport const Desk = lazy(() => import('./sheet.js'))\n",
        "app/(auth)/a.test.js": "import {one} from 'shared/core.js'\n" + check("one()"),
        "app/card.test.js": "import Card from '../lib/Card.vue'\n" + check("Card()"),
        "app/desk.test.js": "import {Desk} from '../lib/desk.js'\n" + check("await Desk()"),
        "app/old/never.test.js": "import {one} from '../../lib/core.js'\n" + check("-one()"),
        "app/apart.test.js": check("'not to be run'"),
    }  # fmt: skip
    change = edited(VITEST, "lib/core.js", files)
    assert_passes(recipe(VITEST, change.repo))
    assert_fails(recipe(VITEST, change.harmful()), "3 failed (3)")


def go_test(package, call, first_line=""):
    body = f"func TestIt(t *testing.T) {{ if {call} != 1 {{ t.Fail() }} }}\n"
    return f'{first_line}\n\npackage {package}\nimport "testing"\n{body}'


def test_go(edited):
    one = "func One() int { return 1 }\n"
    files = {
        "go.mod": "module example.com/shop\ngo 1.19\n",
        "core/core.go": f"package core\n{one}",
        "core/core_test.go": go_test("core", "One()"),
        "tagged/a_test.go": go_test("tagged", "core.One()", "//go:build slow").replace(
            '"testing"', '("testing"; "example.com/shop/core")'
        ),
        "cmd/main.go": 'package main\nimport "example.com/shop/bare"\nfunc main() { bare.Run() }\n',
        "bare/bare.go": "package bare\nfunc Run() {}\n",
        "tool/go.mod": "module example.com/tool\ngo 1.19\n",
        "tool/tool.go": f"package tool\n{one}",
        "tool/tool_test.go": go_test("tool", "One()"),
    }
    change = edited(GO, "core/core.go", files)
    repo = change.repo
    assert_passes(recipe(GO, change.harmless()))
    assert_fails(recipe(GO, change.harmful()), "FAIL: TestIt")
    repo.write("data.bin", "")
    assert recipe(GO, repo).arguments == ["./..."]
    repo.remove("data.bin")
    change.harmless().write("bare/bare.go", "package bare\nfunc Run(n int) {}\n")
    assert_fails(recipe(GO, repo), "not enough arguments")
    repo.git("checkout", ".")
    nested = Edited(repo, "tool/tool.go", files["tool/tool.go"])
    assert_fails(recipe(GO, nested.harmful()), "FAIL: TestIt")


def test_cargo(edited):
    package = '[package]\nname = "{}"\nversion = "0.0.0"\nedition = "2021"\n'.format
    files = {
        "Cargo.toml": package("shop") + '[lib]\ntest = false\ndoctest = false\n[workspace]\nmembers = ["tax"]\n',
        "src/lib.rs": "",
        "tax/Cargo.toml": package("tax"),
        "tax/src/lib.rs": """\
pub fn one() -> u8 { 1 }
pub fn two() -> u8 { 20 }
pub fn three() -> u8 { 30 }
#[cfg(test)]
mod tests {
    use super::*;
    macro_rules! first { () => { one() }; }
    #[test] fn by_macro() { assert_eq!(first!(), 1); }
    #[test] fn apart() {}
}
""",
    }  # fmt: skip
    change = edited(CARGO, "tax/src/lib.rs", files)
    assert_fails(recipe(CARGO, change.harmful()), "0 passed; 1 failed")
    unseen = """\
/// ```
/// assert_eq!(tax::two(), 20);
/// ```
pub struct Guide;
macro_rules! case { ($name:ident, $value:expr) => { #[test] fn $name() { assert_eq!($value, 30); } }; }
case!(made, three());
"""
    repo, text = change.repo, change.original + unseen
    repo.write(change.file, text)
    repo.commit()
    repo.write(change.file, text.replace("{ 20 }", "{ 21 }"))
    assert_fails(recipe(CARGO, repo), "Doc-tests tax", "1 failed")
    repo.write(change.file, text.replace("{ 30 }", "{ 31 }"))
    assert_fails(recipe(CARGO, repo), "made ... FAILED")
