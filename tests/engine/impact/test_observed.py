"""Choosing tests from a real run under coverage.py."""

import os
import shutil
import sys

import pytest
from coverage import CoverageData

from support import PYTEST, Repo, execute

FILES = {
    ".gitignore": ".coverage\n__pycache__\n",
    "app.py": """\
        import functools
        LIMIT = 5

        def route(name):
            return HANDLERS[name]()

        def left():
            return 1

        def right():
            return LIMIT

        def prepare(): return 2

        def connect():
            return 3

        @functools.cache
        def settings():
            return parse()

        def parse():
            return 4

        HANDLERS = {"left": left, "right": right}
        READY = prepare()
        """,
    "test_app.py": """\
        import pytest, app

        @pytest.fixture(scope="module")
        def database():
            return app.connect()

        @pytest.mark.parametrize("case", ["a|b", "c"])
        def test_left(case, database):
            assert app.route("left")

        class TestMore:
            def test_right(self, database):
                assert app.route("right") and app.settings()

        def test_settings():
            assert app.settings() and app.prepare()
        """,
}
TRACING = os.environ | {"COVERAGE_CORE": "ctrace"}
LEFT, RIGHT, SETTINGS = (
    "test_app.py::test_left",
    "test_app.py::TestMore::test_right",
    "test_app.py::test_settings",
)


def measure(repo, *flags):
    done = execute(
        sys.executable,
        "-m",
        *PYTEST,
        "-ppytest_cov",
        "--cov=app",
        *flags,
        cwd=repo.root,
        env=TRACING,
    )
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("measured"), FILES)
    repo.commit()
    measure(repo, "--cov-context=test")
    return repo


@pytest.fixture
def repo(measured, project):
    """A checkout in another place than the one that was measured."""
    repo = project()
    shutil.copytree(measured.root, repo.root, dirs_exist_ok=True)
    repo.eat()
    assert repo.open().observe(repo.root / ".coverage").total == 3
    return repo


def after(repo, old, new, file="app.py"):
    text = (repo.root / file).read_text()
    assert old in text
    repo.write(file, text.replace(old, new))
    return {row["test"]: row["tier"] for row in repo.open().tests(diff="HEAD").rows}


def test_the_observed_set_alone_is_chosen_where_it_is_current(repo):
    assert after(repo, "return 1", "return 11") == {LEFT: "observed"}
    assert repo.run("observe", "--forget").returncode == 0
    assert after(repo, "return 11", "return 12") == {LEFT: "reached", RIGHT: "reached"}


def test_links_hold_the_run_and_outlive_eats(repo):
    repo.write("new.py", "")
    repo.eat()
    rows = repo.select(
        "SELECT src, link_type, attrs ->> 'test' FROM links WHERE dst = 'app://func/app.left' AND src LIKE 'test%'"
    )
    assert rows == [("test_app://func/test_app.test_left", "executes", LEFT)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("LIMIT = 5", "LIMIT = 6", {RIGHT}),
        ("return 2", "return 22", {LEFT, RIGHT, SETTINGS}),
        ("return 3", "return 33", {LEFT, RIGHT}),
        ("return 4", "return 44", {RIGHT, SETTINGS}),
        (
            "def left():\n    return 1",
            "def left():\n    return one()\ndef one():\n    return 1",
            {LEFT},
        ),
    ],
    ids=["a constant", "run on import", "a shared fixture", "behind a cache", "a new helper"],
)
def test_what_a_run_does_not_show_is_still_safe(repo, old, new, expected):
    assert after(repo, old, new).keys() == expected


def test_a_new_test_and_one_whose_code_has_changed_fall_back(repo):
    after(
        repo,
        "def test_settings",
        "def test_new():\n    app.left()\n\ndef test_settings",
        "test_app.py",
    )
    after(repo, "return LIMIT", "return left()")
    repo.commit()
    assert after(repo, "return 1", "return 11") == {
        LEFT: "observed",
        RIGHT: "reached",
        "test_app.py::test_new": "reached",
    }


def test_a_partial_run_adds_to_the_records_and_a_file_edited_since_the_run_is_not_trusted(repo):
    measure(repo, "--cov-context=test", "-k", "left")
    assert repo.json("observe")["total"] == 1 and repo.open().tests("left").observed == 3
    os.utime(repo.root / "app.py", (2**31, 2**31))
    assert (
        "Edited after the run" in repo.run("observe").stdout
        and repo.open().tests("left").observed == 2
    )


def test_coverages_own_contexts_are_understood(project):
    repo = project(FILES | {".coveragerc": "[run]\ndynamic_context = test_function\n"})
    execute(sys.executable, "-m", "coverage", "run", "-m", *PYTEST, cwd=repo.root)
    repo.eat()
    assert repo.json("observe")["total"] == 3
    assert [row["test"] for row in repo.open().tests("right").rows] == [RIGHT]


def test_data_with_each_line_for_its_first_test_alone_is_refused(repo):
    first_hits = CoverageData(repo.root / "sysmon")
    for context, lines in (
        (f"{LEFT}[c]|run", [5, 8]),
        (f"{RIGHT}|run", [11]),
    ):  # the second ran line 5 too
        first_hits.set_context(context)
        first_hits.add_lines({str(repo.root / "app.py"): lines})
    first_hits.close()
    done = repo.run("observe", "sysmon")
    assert (
        done.returncode == 2
        and "only the first test" in done.stderr
        and "COVERAGE_CORE" in done.stderr
    )
    assert repo.open().tests("left").observed == 3


def test_data_that_cannot_serve_gets_one_line_and_nothing_is_lost(repo):
    measure(repo)
    repo.write("coverage.xml", "<coverage/>")
    repo.eat()
    for file, said in (
        (".coverage", "no per-test contexts"),
        ("coverage.xml", "not a data file"),
        ("x", "no coverage"),
    ):
        done = repo.run("observe", file)
        assert done.returncode == 2 and done.stderr.count("\n") == 1
        assert said in done.stderr and "--cov-context=test" in done.stderr
    assert (
        repo.open().tests("left").observed == 3
        and (repo.root / "coverage.xml").read_text() == "<coverage/>"
    )
    os.truncate(repo.root / ".graphy/observed.parquet", 100)
    assert "observe --forget" in repo.run("blast", "left", "--tests").stderr
