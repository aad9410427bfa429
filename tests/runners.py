"""Real test runners, and the recipe of docs/impact.md as a shell runs it."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from support import PYTEST, execute

# Tests get an empty home folder, so these are settled before any of them runs.
_TOOLCHAINS = {
    "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    "GOTOOLCHAIN": "local",
    "GOPROXY": "off",
    "CARGO_NET_OFFLINE": "true",
    "CARGO_PROFILE_TEST_DEBUG": "0",
    "NO_COLOR": "1",
}


class Runner(NamedTuple):
    name: str  # as `--runner` takes it
    command: tuple[str, ...]
    module: str = ""  # that it needs

    def require(self):
        if not shutil.which(self.command[0]):
            pytest.skip(f"{self.command[0]} is not on the PATH")
        if self.module and not importlib.util.find_spec(self.module):
            pytest.skip(f"{self.module} is not installed")


PYTEST_RUNNER = Runner("pytest", (sys.executable, "-m", *PYTEST, "-q", "--tb=line"))
UNITTEST = Runner("unittest", (sys.executable, "-m", "unittest"))
DJANGO = Runner("django", (sys.executable, "manage.py", "test"), module="django")
JEST = Runner("js", ("jest", "--runInBand"))
VITEST = Runner("js", ("vitest", "run", "--pool=threads", "--no-isolate", "--maxWorkers=1"))
GO = Runner("go", ("go", "test"))
CARGO = Runner("cargo", ("cargo", "test"))


class Ran(NamedTuple):
    has_failed: bool
    output: str
    arguments: list[str]


def run(runner, repo, arguments, cwd=""):
    """The arguments are split and globbed by a shell, as those of `$(graphy ...)` are."""
    scratch = repo.root.parent
    caches = {
        "GOCACHE": os.environ.get("GOCACHE") or str(scratch.parent / "go-build"),
        "CARGO_TARGET_DIR": str(scratch / "target"),
        "TMPDIR": str(scratch),
        "PYTHONPATH": str(repo.root / cwd),
    }
    env = os.environ | _TOOLCHAINS | caches | {"CHOSEN": arguments}
    done = execute("sh", "-c", '"$@" $CHOSEN', "sh", *runner.command, cwd=repo.root / cwd, env=env)
    return Ran(done.returncode != 0, done.stdout + done.stderr, arguments.split())


def recipe(runner, repo, cwd=""):
    asked = ("blast", "--diff", "--tests", "--format", "args", "--runner", runner.name)
    done = repo.run(*asked, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return run(runner, repo, done.stdout, cwd)
