"""`--provision` for npm, against a stand-in for npm that records how it was run."""

import json
import os
import sys

import pytest

from graphy.errors import GraphyError
from lock_samples import SAMPLES, npm_lock

FAKE_NPM = """
import json, pathlib, sys
wanted = json.loads(pathlib.Path("package.json").read_text())["dependencies"]
with open({log!r}, "a") as log:
    print(json.dumps([sys.argv[1:], wanted]), file=log)
if "absent" in wanted:
    sys.exit("npm error code E404")
for name in wanted if "--dry-run" not in sys.argv else ():
    folder = pathlib.Path("node_modules", name)
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({{"name": name, "version": "1.0.0"}}))
    (folder / "index.js").write_text("exports.f = () => {{}};")
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """Gives each run's arguments and the packages that it was to install."""
    log, program = tmp_path / "npm.log", tmp_path / "bin/npm"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}\n{FAKE_NPM.format(log=str(log))}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def app(**dependencies):
    return {
        "package.json": json.dumps({"dependencies": dependencies}),
        "a.js": 'require("dep").f();',
    }


def test_declared_packages_join_the_ring_and_nothing_is_run(project, runs):
    lock = json.dumps({"packages": {"node_modules/dep": {"version": "1.0.0"}}})
    repo = project(app(dep="^1") | {"package-lock.json": lock})
    assert repo.eat(provision=True).dependencies == ["npm+dep"]
    ((arguments, wanted),) = runs()
    assert "--ignore-scripts" in arguments
    assert wanted == {"dep": "1.0.0"}
    assert not (repo.root / "node_modules").exists()
    assert repo.eat().dependencies == ["npm+dep"]


@pytest.mark.parametrize(
    "source", ["file:../x", "../x", "user/repo", "git+ssh://example.invalid/x", "x.tgz", "."]
)
def test_what_npm_would_build_is_left_out(project, runs, source):
    problems = project(app(dep="1", built=source)).eat(provision=True).problems
    assert problems == [f"not installed, because it is a path or a URL: built@{source}"]
    assert [wanted for _, wanted in runs()] == [{"dep": "1"}]


def test_one_package_that_cannot_be_had_does_not_cost_the_others(project, runs):
    result = project(app(absent="1", dep="1")).eat(provision=True)
    assert result.dependencies == ["npm+dep"]
    assert result.problems == ["absent@1 was not installed: code E404"]


def test_without_npm(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GraphyError, match="needs npm"):
        project(app(dep="1")).eat(provision=True)


@pytest.mark.parametrize("tool", ["npm-1", "pnpm-9", "yarn-berry"])
def test_npm_is_given_the_locked_versions_and_a_difference_is_named(project, runs, tool):
    repo = project(SAMPLES[tool] | {"a.js": ""})
    (problem,) = repo.eat(provision=True).problems
    assert problem.endswith("has it: web 1.0.0 (locked: 1.2.0)")
    assert json.loads((repo.root / ".graphy/env/npm/package.json").read_text()) == {
        "private": True,
        "dependencies": {"web": "1.2.0"},
        "overrides": {"web@1.2.0": "1.2.0", "wire@3.0.0": "3.0.0"},
    }


@pytest.mark.parametrize("version", ["https://example.invalid/x", "file:../x", "1.0.0-x.tgz"])
def test_an_address_in_a_lock_file_never_reaches_npm(project, runs, version):
    lock = npm_lock(app="0 dep", dep=f"{version} inner", inner=version)
    repo = project(app(dep="^1") | {"package-lock.json": lock})
    assert "dep 1.0.0 (locked: " in repo.eat(provision=True).problems[0]
    given = json.loads((repo.root / ".graphy/env/npm/package.json").read_text())
    assert (given["dependencies"], given["overrides"]) == ({"dep": "^1"}, {})
