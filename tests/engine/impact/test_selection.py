"""Which tests are chosen without a run, and that pytest takes them."""

import re
import sys

import pytest

from support import PYTEST, execute

TARGET = "def target():\n    return 1\n"
UNRELATED = {"tests/test_other.py": "import core\ndef test_other():\n    assert core\n"}


def chosen(repo, *symbols, **options):
    return {
        row["test"]: row["tier"] for row in repo.open().tests(*symbols, limit=0, **options).rows
    }


def run_pytest(repo, *arguments):
    return execute(sys.executable, "-m", *PYTEST, "-q", *arguments, cwd=repo.root)


@pytest.mark.parametrize(
    ("app", "use", "reason"),
    [
        ("class A:\n  def go(self): target()\ndef run(x): x.go()", "app.run(app.A())", "unresolved use"),
        ("class A:\n  def __repr__(self): target()", "'%r' % app.A()", "the language or a framework"),
        ("import json\nclass A(json.JSONDecoder):\n  def decode(self, s): target()", "app.A", "a framework"),
        ("import web\nclass A(web.View):\n  def on_get(self): target()", "app.A()", "a framework"),
        ("R = []\ndef reg(f): R.append(f)\n@reg\ndef h(): target()", "[f() for f in app.R]", "registered callback"),
        ("import atexit\ndef h(): target()\natexit.register(h)", "pass", "on import"),
        ("class A:\n  def on(self, n): getattr(self, n)()\n  def x(self): target()", "app.A().on('x')", "getattr"),
        ("def on_a(): target()\ndef on(n): globals()[n]()", "app.on('on_a')", "getattr"),
        ("class A:\n  def do_x(self): target()\ndef run(a, n): getattr(a, f'do_{n}')()", "app.run(app.A(), 1)", "string"),
        ("def h(): target()\nHANDLER = 'app.h'", "pass", "a name in a string"),
        ("VALUE = target()", "pass", "on import"),
        ("class B:\n  def __init_subclass__(cls): target()\nclass A(B): ...", "pass", "on import"),
    ],
)  # fmt: skip
def test_what_no_edge_shows_is_possible_and_says_why(project, app, use, reason):
    test = f"import app\ndef test_it():\n    {use}\n"
    repo = project(
        {"core.py": TARGET, "app.py": f"from core import target\n{app}\n", "tests/test_it.py": test}
        | UNRELATED
    )
    repo.eat()
    edges = repo.column("SELECT count(*) FROM adj")
    (row,) = repo.open().tests("target").rows
    assert (row["test"], row["tier"]) == (
        "tests/test_it.py::test_it",
        "possible",
    ) and reason in row["reason"]
    assert (row["chain"][0], row["chain"][-1]) == ("core://func/core.target", row["id"])
    assert (
        chosen(repo, "target", tier="reached") == {}
        and repo.column("SELECT count(*) FROM adj") == edges
    )


def test_a_handler_needs_its_registry_and_a_wrapper_registers_nothing(project):
    app = """\
        import click
        class App:
            def route(self, f): ...
        app = App()
        @app.route
        def index(): ...
        @click.command()
        def main(): index()
        """
    repo = project(
        {
            "app.py": app,
            "test_app.py": "from app import app\ndef test_a(): print(app)\ndef test_b(): ...\n",
        }
    )
    repo.eat()
    assert chosen(repo, "index") == {"test_app.py::test_a": "possible"}


def test_a_guess_about_a_method_needs_its_class(project):
    app = "class A:\n  def go(self): ...\nclass B:\n  def go(self): ...\ndef run(x): x.go()\n"
    tests = "from app import *\ndef test_a(): run(A())\ndef test_b(): run(B())\n"
    repo = project({"app.py": app, "test_app.py": tests})
    repo.eat()
    assert chosen(repo, "A.go") == {"test_app.py::test_a": "possible"}


@pytest.mark.parametrize(("named", "may_run"), [("types.d.ts", False), ("tool.ts", True)])
def test_a_process_may_run_a_named_script_but_never_declarations(project, named, may_run):
    repo = project({
        "web/api.ts": "export function target() {}",
        f"web/{named}": 'import { target } from "./api"\nexport default target',
        "gen.py": f"import subprocess\ndef main(): subprocess.run(['prettier', '{named}'])\n",
        "tests/test_gen.py": "import gen\ndef test_gen(): gen.main()\n",
    })  # fmt: skip
    repo.eat()
    assert ("tests/test_gen.py::test_gen" in chosen(repo, "target")) == may_run


def test_a_redirect_in_a_back_end_s_test_runs_no_page_of_the_front_end(project):
    repo = project({
        "web/package.json": '{"dependencies": {"nuxt": "3"}}',
        "web/nuxt.config.ts": "export default {}",
        "web/pages/login.vue": '<script setup>import { page } from "../page"; page()</script>',
        "web/page.ts": "export function page() {}",
        "app.py": """\
            import flask
            app = flask.Flask(__name__)
            def form(): ...
            @app.get("/auth/login")
            def login(): return form()
            @app.get("/")
            def home(): ...
            """,
        "test_app.py": """\
            from app import app
            def test_home(): app.test_client().get("/", follow_redirects=True)
            """,
    })  # fmt: skip
    repo.eat()
    assert list(chosen(repo, "app.form")) == ["test_app.py::test_home"]
    assert "/login" in repo.column("SELECT path FROM routes")
    assert not chosen(repo, "web/page.ts")


def test_a_plugin_that_is_loaded_by_name_and_a_script_that_is_spawned_are_possible(project):
    repo = project({
        "core.py": TARGET,
        "plugins/one.py": "import core\ndef run(): core.target()\n",
        "app.py": "import importlib\ndef load(name): return importlib.import_module(name)\n",
        "tests/test_it.py": "import app, subprocess\ndef test_load(): app.load(1)\ndef test_cli(): subprocess.run([])\n",
    } | UNRELATED)  # fmt: skip
    repo.eat()
    assert chosen(repo, "target").keys() == {
        "tests/test_it.py::test_load",
        "tests/test_it.py::test_cli",
    }


SUITE = {
    "core.py": f"{TARGET}def spare():\n    return 2\n",
    "conftest.py": "import pytest, core\n@pytest.fixture\ndef test_data():\n    return core.target()\n",
    "tests/test_it.py": """\
        import unittest, pytest, core
        def test_fixture(test_data): ...
        @pytest.mark.parametrize("n", [1, 2])
        def test_direct(n): core.target()
        def test_none(): ...
        def helper(): core.target()
        class Base:
            def test_shared(self): helper()
        class TestOne(Base):
            class TestInner:
                def test_deep(self): core.target()
        class Legacy(unittest.TestCase):
            def setUp(self): core.target()
            def test_old(self): ...
        """,
}


def test_rows_have_the_ids_that_pytest_gives_and_args_run_just_those(project):
    repo = project(SUITE)
    repo.eat()
    collected = {
        *re.findall(r"^tests/[^\s[]+", run_pytest(repo, "--collect-only").stdout, re.MULTILINE)
    }
    assert chosen(repo, "target") == dict.fromkeys(
        collected - {"tests/test_it.py::test_none"}, "reached"
    )
    arguments = repo.run(
        "blast", "target", "--tests", "--format", "args", "--limit", "1"
    ).stdout.split()
    assert "6 passed in" in run_pytest(repo, *arguments).stdout
    assert repo.run("blast", "target", "--format", "args", cwd="tests").stdout.startswith(
        "test_it.py::"
    )


def test_an_empty_selection_runs_nothing_and_passes(project):
    repo = project(SUITE)
    repo.eat()
    done = repo.run("blast", "spare", "--tests", "--format", "args")
    ran = run_pytest(repo, *done.stdout.split())
    assert (
        "None of the 6 tests" in done.stderr and ran.returncode == 0 and "passed" not in ran.stdout
    )


def test_pytests_settings_say_what_a_test_is(project):
    settings = '[tool.pytest.ini_options]\npython_files = "check_*.py"\npython_functions = ["should"]\ntestpaths = ["qa"]\n'
    test = "import core\ndef should_work(): core.target()\ndef test_not(): core.target()\n"
    repo = project(
        {
            "pyproject.toml": settings,
            "core.py": TARGET,
            "qa/check_a.py": test,
            "old/check_b.py": test,
        }
    )
    repo.eat()
    assert chosen(repo, "target").keys() == {"qa/check_a.py::should_work"}


def test_a_change_to_the_runners_settings_shows_in_the_next_answer(project):
    test = "import core\ndef should_work(): core.target()\ndef test_it(): core.target()\n"
    repo = project({"core.py": TARGET, "test_a.py": test, ".gitignore": "pytest.ini\n"})
    repo.write("pytest.ini", "[pytest]\n")
    repo.eat()
    estate = repo.open()

    def answers():
        by_new_process = repo.json("blast", "target", "--tests")["rows"]
        assert by_new_process == estate.tests("target").rows
        return [row["test"] for row in by_new_process]

    assert answers() == answers() == ["test_a.py::test_it"]
    repo.write("pytest.ini", "[pytest]\npython_functions = should\n")
    assert answers() == ["test_a.py::should_work"]


def test_an_edited_string_shows_in_the_next_answer_and_a_damaged_note_does_not(project):
    test = "import web\ndef test_it(): web.load('{}')\n"
    repo = project({"core.py": TARGET, "test_a.py": test.format("core.absent.name")})
    repo.eat()
    assert repo.json("blast", "target", "--tests")["total"] == 0
    repo.write("test_a.py", test.format("core.target"))
    found = repo.json("blast", "target", "--tests")
    assert [row["reason"] for row in found["rows"]] == ["a name in a string"]
    for name in ("suite", "spread"):
        note = repo.root / ".graphy" / name
        note.write_bytes(note.read_bytes()[:-1])
    assert repo.json("blast", "target", "--tests") == found


def test_the_rows_of_a_large_repo_give_the_same_answer(project, monkeypatch):
    files = {"core.py": TARGET, "test_a.py": "import web\ndef test_it(): web.load('core.target')\n"}
    small, large = project(files, "small"), project(files, "large")
    small.eat()
    large.eat()
    expected = chosen(small, "target")
    monkeypatch.setattr("graphy.store.own._MOST_ROWS_WITHOUT_PYARROW", 0)
    assert chosen(large, "target") == expected == {"test_a.py::test_it": "possible"}


def test_a_changed_test_is_chosen_and_a_broken_import_takes_its_whole_file(project):
    repo = project(
        {
            "core.py": TARGET,
            "test_a.py": "from core import target\ndef test_a(): ...\ndef test_b(): ...\n",
        }
    )
    repo.commit()
    repo.eat()
    repo.write("test_a.py", "from core import target\ndef test_a(): 1\ndef test_b(): ...\n")
    assert chosen(repo, diff="HEAD") == {"test_a.py::test_a": "reached"}
    repo.write("core.py", "")
    assert len(chosen(repo, diff="HEAD")) == 2


def test_a_change_in_a_dependency_reaches_tests(project, install):
    install({"dep.py": TARGET})
    repo = project(
        {
            "app.py": "import dep\nclass A:\n  def __len__(self): dep.target()\n",
            "test_a.py": "import app\ndef test_a(): app.A()\n",
        }
    )
    repo.eat()
    assert chosen(repo, "dep.target") == {"test_a.py::test_a": "possible"}


def test_for_javascript_a_test_is_a_file(project):
    repo = project({
        "src/a.ts": "export function target() {}\nexport function other() {}\n",
        "src/a.test.ts": "import {target} from './a'\ntest('a', () => { target() })\n",
        "test/b.js": "const {other} = require('../src/a')\nit('b', () => other())\n",
        "test/util.js": "const {target} = require('../src/a')\nexports.x = 1\n",
    })  # fmt: skip
    repo.eat()
    assert chosen(repo, "other") == {"test/b.js": "reached"}
    assert repo.run("blast", "target", "--format", "args").stdout == "src/a.test.ts\n"
